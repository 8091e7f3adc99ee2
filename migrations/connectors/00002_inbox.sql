-- What the connectors have acknowledged stays with them until each service that reads it has confirmed it.

-- +goose Up
CREATE TABLE capture_inbox (
    id               uuid NOT NULL,
    tenant_id        uuid NOT NULL,
    submission_id    uuid,
    type             text NOT NULL,
    data             jsonb NOT NULL,
    unconfirmed_by   text[] NOT NULL,
    is_imported      boolean NOT NULL,
    status           text NOT NULL DEFAULT 'pending'
        CONSTRAINT ck_capture_inbox__status CHECK (status IN ('pending', 'dlq_retained')),
    attempts         integer NOT NULL DEFAULT 0,
    first_attempt_at timestamptz,
    next_attempt_at  timestamptz NOT NULL DEFAULT now(),
    created_at       timestamptz NOT NULL,
    updated_at       timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT pk_capture_inbox PRIMARY KEY (tenant_id, id)
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000);
COMMENT ON COLUMN capture_inbox.id IS 'The id of the fact, each time that it is sent.';
COMMENT ON COLUMN capture_inbox.submission_id IS 'A submission in tracking. Null for the move of a card.';
COMMENT ON COLUMN capture_inbox.data IS 'The fact''s data. Its personal data is sealed to identity.';
CREATE INDEX ix_capture_inbox__due ON capture_inbox (is_imported, next_attempt_at, id) WHERE status = 'pending';
CREATE INDEX ix_capture_inbox__retained ON capture_inbox (tenant_id) WHERE status = 'dlq_retained';
CREATE INDEX ix_capture_inbox__submission ON capture_inbox (tenant_id, submission_id);

-- These facts used to wait in the outbox. The owner sees every tenant's rows only while the policy is not forced.
ALTER TABLE outbox NO FORCE ROW LEVEL SECURITY;
WITH readers (type, services) AS (VALUES
    ('connectors.contact.received', ARRAY['tracking']),
    ('connectors.contact.imported', ARRAY['tracking']),
    ('crm.card.created', ARRAY['identity', 'tracking']),
    ('crm.card.moved', ARRAY['tracking']),
    ('order.purchase.approved', ARRAY['connectors', 'identity', 'tracking']),
    ('order.purchase.refunded', ARRAY['identity', 'tracking'])
), waiting AS (
    DELETE FROM outbox USING readers WHERE outbox.type = readers.type RETURNING outbox.*, readers.services
)
INSERT INTO capture_inbox (id, tenant_id, submission_id, type, data, unconfirmed_by, is_imported, created_at)
SELECT id, tenant_id, (body #>> '{data,submission_id}')::uuid, type, body -> 'data', services,
    type = 'connectors.contact.imported', (body ->> 'time')::timestamptz
FROM waiting;
ALTER TABLE outbox FORCE ROW LEVEL SECURITY;

CALL grant_by_tenant('capture_inbox', 'SELECT, INSERT, UPDATE, DELETE');
CALL grant_across_tenants('capture_inbox', 'SELECT, UPDATE');
