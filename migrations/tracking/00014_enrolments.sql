-- Tracking tells identity which cards are in a lane that enrols, and counts the enrolments that identity publishes.

-- +goose Up

CREATE TABLE person_enrolments (
    tenant_id  uuid NOT NULL,
    person_id  uuid NOT NULL,
    version    bigint NOT NULL,
    enrolments jsonb NOT NULL,
    CONSTRAINT pk_person_enrolments PRIMARY KEY (tenant_id, person_id)
);
COMMENT ON TABLE person_enrolments IS 'A copy of the highest version that identity has published.';
CALL grant_by_tenant('person_enrolments', 'SELECT, INSERT, UPDATE, DELETE');

ALTER TABLE crm_cards ADD enrolled_at timestamptz, ADD unenrolled_at timestamptz,
    ADD enrolment_version integer NOT NULL DEFAULT 0, ADD is_for_student boolean NOT NULL DEFAULT false;
COMMENT ON COLUMN crm_cards.is_for_student IS 'Its person was already enrolled when it was made.';
COMMENT ON COLUMN crm_cards.enrolled_at IS 'When it last entered the lanes that enrol, as identity was last told.';
GRANT UPDATE (enrolled_at, unenrolled_at, enrolment_version) ON crm_cards TO cortex_tracking;

-- A pass over a tenant's cards. Its row exists only while it lasts.
CREATE TABLE card_scans (
    tenant_id         uuid CONSTRAINT pk_card_scans PRIMARY KEY,
    reached_namespace text NOT NULL DEFAULT '',
    reached_card      text NOT NULL DEFAULT '',
    upgrade_part      integer NOT NULL DEFAULT 0
);
COMMENT ON COLUMN card_scans.upgrade_part IS 'The number of its next batch, if the pass follows an upgrade.';

-- Row-level security binds the table's owner too, who would otherwise see none of the rows.
ALTER TABLE replicas NO FORCE ROW LEVEL SECURITY;
ALTER TABLE submissions NO FORCE ROW LEVEL SECURITY;
ALTER TABLE orders NO FORCE ROW LEVEL SECURITY;
ALTER TABLE outbox NO FORCE ROW LEVEL SECURITY;
ALTER TABLE catalog_entries NO FORCE ROW LEVEL SECURITY;

-- Identity's retention waits for this pass, so a tenant gets one even if it has no cards.
INSERT INTO card_scans (tenant_id, upgrade_part)
SELECT tenant_id, 1 FROM replicas UNION SELECT tenant_id, 1 FROM submissions;
INSERT INTO river_job (kind, queue, args, max_attempts)
SELECT 'card_scan', 'card_scan', jsonb_build_object('tenant_id', tenant_id, 'request_id', gen_random_uuid()), 32767
FROM card_scans;

-- Identity kept neither the product nor the amount of an order, nor its refund.
INSERT INTO outbox (id, tenant_id, type, body)
SELECT fact_id, tenant_id, 'tracking.order.replayed', jsonb_build_object(
    'specversion', '1.0', 'id', fact_id, 'source', '/cortex/tracking', 'type', 'tracking.order.replayed',
    'time', now(), 'tenantid', tenant_id,
    'data', sale || jsonb_build_object(
        'system', system, 'submission_id', submission_id, 'at', occurred_at, 'refund', event_type = 'refund'))
FROM (SELECT gen_random_uuid() AS fact_id, * FROM orders) AS stored;

INSERT INTO catalog_entries (id, version, catalog, key, through_edge)
SELECT ('01a0c0de-0000-7000-8000-' || left(md5('event_type' || key), 12))::uuid, 1, 'event_type', key, false
FROM unnest(ARRAY['enrolment_recorded', 'enrolment_cancelled']) AS key;

ALTER TABLE replicas FORCE ROW LEVEL SECURITY;
ALTER TABLE submissions FORCE ROW LEVEL SECURITY;
ALTER TABLE orders FORCE ROW LEVEL SECURITY;
ALTER TABLE outbox FORCE ROW LEVEL SECURITY;
ALTER TABLE catalog_entries FORCE ROW LEVEL SECURITY;

CALL grant_by_tenant('card_scans', 'SELECT, INSERT, UPDATE, DELETE');
