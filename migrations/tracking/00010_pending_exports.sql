-- An export waits here until its job has listed its people.

-- +goose Up

CREATE TABLE pending_exports (
    id           uuid NOT NULL,
    tenant_id    uuid NOT NULL,
    filter       jsonb NOT NULL,
    purpose      text NOT NULL,
    time_zone    text NOT NULL,
    requested_at timestamptz NOT NULL,
    CONSTRAINT pk_pending_exports PRIMARY KEY (tenant_id, id)
);
CALL grant_by_tenant('pending_exports', 'SELECT, INSERT, DELETE');
