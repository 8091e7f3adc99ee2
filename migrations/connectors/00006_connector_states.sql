-- What a connector must remember between calls, such as a cursor or a refreshed token.

-- +goose Up
CREATE TABLE connector_states (
    tenant_id    uuid NOT NULL,
    connector_id uuid NOT NULL,
    name         text NOT NULL,
    sealed       bytea NOT NULL,
    CONSTRAINT pk_connector_states PRIMARY KEY (tenant_id, connector_id, name)
);
COMMENT ON COLUMN connector_states.sealed IS 'Encrypted to the secrets key. It holds no personal data.';
CALL grant_by_tenant('connector_states', 'SELECT, INSERT, UPDATE, DELETE');
-- Retiring a key looks for values that are still under it.
CALL grant_across_tenants('connector_states', 'SELECT (sealed)');
