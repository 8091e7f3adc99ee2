-- Enrolments: what each source has reported, and what a person's reports add up to.

-- +goose Up

-- A report may arrive before its submission, so it has no foreign key.
CREATE TABLE enrolment_reports (
    tenant_id       uuid NOT NULL,
    id              uuid NOT NULL,
    submission_id   uuid NOT NULL,
    source          text NOT NULL CONSTRAINT ck_enrolment_reports__source
        CHECK (source IN ('order', 'crm', 'operator', 'spreadsheet', 'service')),
    system          text NOT NULL,
    occurred_at     timestamptz NOT NULL,
    reported_at     timestamptz NOT NULL,
    product         text NOT NULL DEFAULT '',
    cents           bigint NOT NULL DEFAULT 0,
    currency        text NOT NULL DEFAULT '',
    external_id     text NOT NULL DEFAULT '',
    discount_id     uuid,
    is_cancellation boolean NOT NULL DEFAULT false,
    cancels_id      uuid,
    withdrawn_at    timestamptz,
    version         integer NOT NULL DEFAULT 0,
    created_at      timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT pk_enrolment_reports PRIMARY KEY (tenant_id, id)
);
COMMENT ON COLUMN enrolment_reports.id IS 'A hash of the source and its own id for the report.';
COMMENT ON COLUMN enrolment_reports.discount_id IS 'A discount in institutional.';
CREATE INDEX ix_enrolment_reports__submission ON enrolment_reports (submission_id);
CREATE INDEX ix_enrolment_reports__cancels ON enrolment_reports (cancels_id) WHERE cancels_id IS NOT NULL;

ALTER TABLE people ADD enrolments jsonb;
COMMENT ON COLUMN people.enrolments IS 'As last published, cancelled ones too. Null for somebody who has never enrolled.';
CREATE INDEX ix_people__old_students ON people (tenant_id) WHERE status = 'enrolled' AND enrolments IS NULL;

-- How far each tenant that was here before enrolments has come.
CREATE TABLE enrolment_upgrades (
    tenant_id        uuid CONSTRAINT pk_enrolment_upgrades PRIMARY KEY,
    has_old_students boolean NOT NULL DEFAULT true,
    card_parts       integer[] NOT NULL DEFAULT '{}',
    last_card_part   integer
);
COMMENT ON COLUMN enrolment_upgrades.card_parts IS 'The batches of old cards that tracking has sent. Retention waits for all.';

-- Row-level security binds the table's owner too, who would otherwise see none of the rows.
ALTER TABLE people NO FORCE ROW LEVEL SECURITY;
ALTER TABLE submissions NO FORCE ROW LEVEL SECURITY;
ALTER TABLE presences NO FORCE ROW LEVEL SECURITY;
ALTER TABLE external_refs NO FORCE ROW LEVEL SECURITY;

INSERT INTO enrolment_upgrades (tenant_id) SELECT DISTINCT tenant_id FROM people;

-- Each approved order left a presence, and an outside id of the same time. Tracking replays their products, amounts
-- and refunds. An order that named only a person goes to that person's last submission.
INSERT INTO enrolment_reports (tenant_id, id, submission_id, source, system, occurred_at, reported_at)
SELECT paid.tenant_id,
    encode(substr(sha256(convert_to(
        concat_ws(E'\n', 'order', coalesce(ref.system, ''), coalesce(ref.external_id, paid.subject_id::text)),
        'UTF8')), 1, 16), 'hex')::uuid,
    coalesce((
        SELECT s.id FROM people p
        JOIN submissions s ON (s.tenant_id, s.person_id) = (p.tenant_id, coalesce(p.alias_of, p.id))
        WHERE (p.id, p.tenant_id) = (paid.subject_id, paid.tenant_id)
        ORDER BY s.home_id = p.id DESC, s.submitted_at <= paid.first_seen_at DESC, s.submitted_at DESC
        LIMIT 1
    ), paid.subject_id),
    'order', coalesce(ref.system, ''),
    coalesce(ref.linked_at, paid.first_seen_at), coalesce(ref.linked_at, paid.first_seen_at)
FROM presences paid
LEFT JOIN external_refs ref ON (ref.tenant_id, ref.subject_id) = (paid.tenant_id, paid.subject_id)
    AND ref.namespace = ref.system AND ref.linked_at IN (paid.first_seen_at, paid.last_seen_at)
WHERE paid.service = 'order'
ON CONFLICT DO NOTHING;

ALTER TABLE people FORCE ROW LEVEL SECURITY;
ALTER TABLE submissions FORCE ROW LEVEL SECURITY;
ALTER TABLE presences FORCE ROW LEVEL SECURITY;
ALTER TABLE external_refs FORCE ROW LEVEL SECURITY;

CALL grant_by_tenant('enrolment_reports', 'SELECT, INSERT, UPDATE, DELETE');
CALL grant_across_tenants('enrolment_reports', 'SELECT (submission_id, cancels_id, created_at), DELETE');
CALL grant_by_tenant('enrolment_upgrades', 'SELECT, UPDATE');
CALL grant_across_tenants('enrolment_upgrades', 'SELECT (tenant_id, has_old_students)');
