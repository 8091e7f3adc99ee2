-- A service account keeps several old secrets, and an approver's limit does not outlive their membership.

-- +goose Up

-- Row-level security binds the tables' owner too, who would otherwise see none of the rows.
ALTER TABLE service_accounts NO FORCE ROW LEVEL SECURITY;
ALTER TABLE memberships NO FORCE ROW LEVEL SECURITY;
ALTER TABLE approval_limits NO FORCE ROW LEVEL SECURITY;
ALTER TABLE approvals NO FORCE ROW LEVEL SECURITY;
ALTER TABLE revisions NO FORCE ROW LEVEL SECURITY;

ALTER TABLE service_accounts ADD COLUMN old_secrets jsonb;
COMMENT ON COLUMN service_accounts.old_secrets IS
    'The secrets that were replaced with a grace, oldest first: each has its "hash", in base64, and its "until".';
UPDATE service_accounts
SET old_secrets = jsonb_build_array(
    jsonb_build_object('hash', encode(previous_secret_hash, 'base64'), 'until', previous_secret_until))
WHERE previous_secret_hash IS NOT NULL;
ALTER TABLE service_accounts DROP COLUMN previous_secret_hash, DROP COLUMN previous_secret_until;

-- Each row is a limit or a request that names a member who was removed after it was last changed, whether or not they
-- have been invited again, with what its fact must now say instead.
CREATE TEMPORARY TABLE mended ON COMMIT DROP AS
WITH removals AS (SELECT tenant_id, user_id, deleted_at FROM memberships WHERE deleted_at IS NOT NULL),
limits AS (
    SELECT l.tenant_id, l.id, l.version,
        EXISTS (SELECT FROM removals r
            WHERE (r.tenant_id, r.user_id) = (l.tenant_id, l.user_id) AND r.deleted_at > l.updated_at) AS own_removed,
        EXISTS (SELECT FROM removals r
            WHERE (r.tenant_id, r.user_id) = (l.tenant_id, l.next_user_id) AND r.deleted_at > l.updated_at) AS next_removed
    FROM approval_limits l WHERE l.deleted_at IS NULL
)
SELECT tenant_id, id, version, own_removed AS deleted,
    CASE WHEN own_removed THEN '{}' ELSE '{"next_user_id": null}' END::jsonb AS config
FROM limits WHERE own_removed OR next_removed
UNION ALL
SELECT a.tenant_id, a.id, a.version, false, '{"waiting_for": null}'
FROM approvals a
WHERE EXISTS (SELECT FROM removals r
    WHERE (r.tenant_id, r.user_id) = (a.tenant_id, a.waiting_for) AND r.deleted_at > a.updated_at);

-- The nil id and the name "cortex" are the author of what the command line changes.
UPDATE approval_limits l
SET version = l.version + 1, updated_at = now(), updated_by = '00000000-0000-0000-0000-000000000000',
    deleted_at = CASE WHEN m.deleted THEN now() END, next_user_id = CASE WHEN m.deleted THEN l.next_user_id END
FROM mended m WHERE (m.tenant_id, m.id) = (l.tenant_id, l.id);

UPDATE approvals a
SET version = a.version + 1, updated_at = now(), updated_by = '00000000-0000-0000-0000-000000000000', waiting_for = NULL
FROM mended m WHERE (m.tenant_id, m.id) = (a.tenant_id, a.id);

INSERT INTO revisions (id, tenant_id, entity_id, version, fact_type, fact_data, author_name, created_by, created_at)
SELECT gen_random_uuid(), m.tenant_id, m.id, m.version + 1, replace(last.fact_type, '.created', '.updated'),
    last.fact_data || jsonb_build_object(
        'version', m.version + 1, 'deleted', m.deleted, 'config', (last.fact_data -> 'config') || m.config),
    'cortex', '00000000-0000-0000-0000-000000000000', now()
FROM mended m JOIN revisions last ON (last.tenant_id, last.entity_id, last.version) = (m.tenant_id, m.id, m.version);

ALTER TABLE service_accounts FORCE ROW LEVEL SECURITY;
ALTER TABLE memberships FORCE ROW LEVEL SECURITY;
ALTER TABLE approval_limits FORCE ROW LEVEL SECURITY;
ALTER TABLE approvals FORCE ROW LEVEL SECURITY;
ALTER TABLE revisions FORCE ROW LEVEL SECURITY;
