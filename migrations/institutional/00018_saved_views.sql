-- The filters and columns of the list of leads that an operator has kept under a name.

-- +goose Up

CREATE TABLE saved_views (
    id         uuid NOT NULL,
    tenant_id  uuid NOT NULL CONSTRAINT fk_saved_views__tenant REFERENCES tenants,
    owner_id   uuid NOT NULL,
    name       text NOT NULL,
    settings   text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    updated_at timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT pk_saved_views PRIMARY KEY (tenant_id, id)
);
COMMENT ON COLUMN saved_views.owner_id IS 'A user or a service account. Nobody else sees the view.';
CREATE UNIQUE INDEX ux_saved_views__name ON saved_views (tenant_id, owner_id, lower(name));
CALL grant_by_tenant('saved_views', 'SELECT, INSERT, UPDATE, DELETE');
