-- A job reviews each waiting draft, and knows when it is next due.

-- +goose Up

-- Row-level security binds the table's owner too, who would otherwise see none of the rows.
ALTER TABLE prompt_drafts NO FORCE ROW LEVEL SECURITY;
INSERT INTO river_job (kind, queue, args, max_attempts, scheduled_at)
SELECT 'prompt_review', 'prompt_review', jsonb_build_object('tenant_id', tenant_id, 'draft_id', id), 32767,
    next_attempt_at
FROM prompt_drafts WHERE status = 'waiting';
ALTER TABLE prompt_drafts FORCE ROW LEVEL SECURITY;

DROP POLICY any_tenant ON prompt_drafts;
REVOKE ALL ON prompt_drafts FROM cortex_institutional_all;
ALTER TABLE prompt_drafts DROP COLUMN next_attempt_at;
