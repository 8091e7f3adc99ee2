-- Lists no longer read through the newer rows that their filter leaves out.

-- +goose Up

-- As for ix_sessions__campaign, each condition also keeps its index from queries that have no use for it.
CREATE INDEX ix_sessions__source ON sessions (tenant_id, utm_source, started_at) WHERE utm_source <> '';
CREATE INDEX ix_sessions__property ON sessions (tenant_id, property_id, started_at)
WHERE property_id <> '00000000-0000-0000-0000-000000000000';

ALTER TABLE crm_cards ADD stage text, ADD submitted_at timestamptz;
COMMENT ON COLUMN crm_cards.stage IS 'Where it stands: at its last move, or where it was made.';
COMMENT ON COLUMN crm_cards.submitted_at IS 'A copy of its submission''s, by which the cards at a stage are listed.';
GRANT UPDATE (stage) ON crm_cards TO cortex_tracking;

-- Row-level security binds the table's owner too, who would otherwise see none of the rows.
ALTER TABLE crm_cards NO FORCE ROW LEVEL SECURITY;
ALTER TABLE crm_moves NO FORCE ROW LEVEL SECURITY;
ALTER TABLE submissions NO FORCE ROW LEVEL SECURITY;
UPDATE crm_cards c SET
    stage = coalesce((
        SELECT stage FROM crm_moves m
        WHERE (m.tenant_id, m.namespace, m.card) = (c.tenant_id, c.namespace, c.card)
        ORDER BY moved_at DESC, id DESC
        LIMIT 1
    ), first_stage),
    submitted_at = (SELECT submitted_at FROM submissions s WHERE (s.tenant_id, s.id) = (c.tenant_id, c.submission_id));
ALTER TABLE crm_cards FORCE ROW LEVEL SECURITY;
ALTER TABLE crm_moves FORCE ROW LEVEL SECURITY;
ALTER TABLE submissions FORCE ROW LEVEL SECURITY;

-- A stage is the CRM's own text, which may be too long for an index.
ALTER TABLE crm_cards ADD stage_mark uuid GENERATED ALWAYS AS (mark('crm_cards', 'stage', stage)) STORED;
CREATE INDEX ix_crm_cards__stage ON crm_cards (tenant_id, stage_mark, submitted_at, submission_id)
WHERE stage_mark IS NOT NULL;
