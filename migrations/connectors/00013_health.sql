-- What says whether a connector is working.

-- +goose Up

ALTER TABLE pauses ADD stopped_version integer;
COMMENT ON COLUMN pauses.stopped_version IS
    'The version of the connector whose address answered 410. Nothing is sent until it is resumed, or has a later one.';

-- The last time that a connector's webhook refused a call, or that its poll failed.
CREATE TABLE inbound_failures (
    tenant_id    uuid NOT NULL,
    connector_id uuid NOT NULL,
    route        text NOT NULL CONSTRAINT ck_inbound_failures__route CHECK (route IN ('webhook', 'poll')),
    version      integer NOT NULL,
    reason       text NOT NULL,
    detail       text NOT NULL,
    failed_at    timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT pk_inbound_failures PRIMARY KEY (tenant_id, connector_id, route)
);
COMMENT ON COLUMN inbound_failures.version IS 'The connector''s. A failure says nothing of a later version.';
CALL grant_by_tenant('inbound_failures', 'SELECT, INSERT, UPDATE, DELETE');
