-- +goose Up
ALTER TABLE pipelines ADD namespace text NOT NULL DEFAULT '';
COMMENT ON COLUMN pipelines.namespace IS 'That of the cards of the CRM that it was imported from. Empty for one made by hand.';
DROP INDEX ux_pipelines__condition;
CREATE UNIQUE INDEX ux_pipelines__condition ON pipelines (tenant_id, namespace, field_key, lower(field_value))
    WHERE deleted_at IS NULL AND NOT translates_only;
