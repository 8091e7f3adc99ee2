-- A CRM's own pipelines are imported into the map.

-- +goose Up
ALTER TABLE pipelines ADD translates_only boolean NOT NULL DEFAULT false;
COMMENT ON COLUMN pipelines.translates_only IS 'It takes no submissions, and only names the stages that the CRM reports.';
DROP INDEX ux_pipelines__condition;
CREATE UNIQUE INDEX ux_pipelines__condition ON pipelines (tenant_id, field_key, lower(field_value))
    WHERE deleted_at IS NULL AND NOT translates_only;

CREATE TABLE imported_lanes (
    tenant_id    uuid NOT NULL,
    connector_id uuid NOT NULL,
    pipeline     text NOT NULL,
    lane         text NOT NULL,
    CONSTRAINT pk_imported_lanes PRIMARY KEY (tenant_id, connector_id, pipeline, lane),
    CONSTRAINT fk_imported_lanes__tenant FOREIGN KEY (tenant_id) REFERENCES tenants
);
COMMENT ON TABLE imported_lanes IS 'By the CRM''s own ids. Each lane is imported once, so one that an operator deletes stays deleted.';
CALL grant_by_tenant('imported_lanes', 'SELECT, INSERT');
