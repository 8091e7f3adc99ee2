-- The service may use River's tables, which River's own migrations have made by now. They hold ids only, and so
-- have no row-level security.

-- +goose Up

-- +goose StatementBegin
DO $$ BEGIN
    EXECUTE format(
        'GRANT SELECT, INSERT, UPDATE, DELETE ON river_job, river_leader, river_queue, river_notification TO %I',
        'cortex_' || current_schema());
    EXECUTE format('GRANT USAGE ON SEQUENCE river_job_id_seq TO %I', 'cortex_' || current_schema());
END $$;
-- +goose StatementEnd
