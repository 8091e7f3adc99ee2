-- The services that whoever runs the installation has admitted. They belong to no tenant.

-- +goose Up

CREATE TABLE outside_services (
    name                text CONSTRAINT pk_outside_services PRIMARY KEY,
    subscriptions       text[] NOT NULL,
    publications        text[] NOT NULL,
    holds_personal_data boolean NOT NULL,
    subgraph_url        text NOT NULL,
    subgraph_sdl        text NOT NULL,
    subgraph_problem    text NOT NULL,
    created_at          timestamptz NOT NULL DEFAULT now(),
    updated_at          timestamptz NOT NULL DEFAULT now()
);
COMMENT ON COLUMN outside_services.subscriptions IS 'Topic patterns as they were given, so that they take in a later release''s facts.';
COMMENT ON COLUMN outside_services.subgraph_problem IS 'Why an upgrade had to leave its subgraph out of the graph. Empty otherwise.';
GRANT SELECT ON outside_services TO cortex_institutional;
GRANT SELECT, INSERT, UPDATE, DELETE ON outside_services TO cortex_institutional_all;

-- Cortex's subgraphs composed with the outside ones. During an upgrade, each release's gateways have their own row.
CREATE TABLE composed_graphs (
    digest text CONSTRAINT pk_composed_graphs PRIMARY KEY,
    id     uuid NOT NULL,
    graph  text NOT NULL
);
COMMENT ON COLUMN composed_graphs.digest IS 'Of the release''s own schemas.';
GRANT SELECT, INSERT, DELETE ON composed_graphs TO cortex_institutional_all;

-- The area "outside" has no path and no children, so it is in nobody's menu.
INSERT INTO areas (key, parent, position, path, enabled) VALUES
    ('services', 'platform', 79, '/services', true),
    ('outside', NULL, 90, NULL, true);

ALTER TABLE permissions
    ADD service text CONSTRAINT fk_permissions__service REFERENCES outside_services ON DELETE CASCADE,
    ADD description text NOT NULL DEFAULT '',
    DROP CONSTRAINT ck_permissions__code,
    ADD CONSTRAINT ck_permissions__code CHECK (code ~ '^[a-z0-9_]+(\.[a-z0-9_]+){2,}$');
INSERT INTO permissions (code, area) VALUES ('platform.services.read', 'services');
GRANT SELECT, INSERT, DELETE ON permissions TO cortex_institutional_all;

ALTER TABLE erasures ADD outside_holders text[] NOT NULL DEFAULT '{}';
COMMENT ON COLUMN erasures.outside_holders IS 'The outside services that held personal data when it began.';

-- Each batch of an erasure that an outside service has yet to report on, kept to be sent again.
CREATE TABLE unreported_batches (
    tenant_id  uuid NOT NULL,
    erasure_id uuid NOT NULL,
    batch_id   uuid NOT NULL,
    holder     text NOT NULL,
    event      jsonb NOT NULL,
    sent_at    timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT pk_unreported_batches PRIMARY KEY (tenant_id, erasure_id, batch_id, holder),
    CONSTRAINT fk_unreported_batches__erasure FOREIGN KEY (tenant_id, erasure_id) REFERENCES erasures
);
CALL grant_by_tenant('unreported_batches', 'SELECT, INSERT, DELETE');
CALL grant_across_tenants('unreported_batches', 'SELECT, UPDATE (sent_at)');
