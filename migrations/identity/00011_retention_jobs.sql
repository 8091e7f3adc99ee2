-- A job carries each retention run to its end.

-- +goose Up

-- Row-level security binds the table's owner too, who would otherwise see none of the rows.
ALTER TABLE retention_runs NO FORCE ROW LEVEL SECURITY;
INSERT INTO river_job (kind, queue, args, max_attempts)
SELECT 'retention_run', 'retention_run', jsonb_build_object('tenant_id', tenant_id, 'run_id', id), 32767
FROM retention_runs;
ALTER TABLE retention_runs FORCE ROW LEVEL SECURITY;

DROP POLICY any_tenant ON retention_runs;
REVOKE ALL ON retention_runs FROM cortex_identity_all;
