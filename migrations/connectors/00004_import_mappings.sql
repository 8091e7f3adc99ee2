-- An import keeps its mapping, which is offered for the next file with the same header.

-- +goose Up
ALTER TABLE imports ADD COLUMN header_key uuid, ADD COLUMN mapping jsonb;
COMMENT ON COLUMN imports.header_key IS 'A keyed hash of the headings. Null for an import of version 0.1.0.';
COMMENT ON COLUMN imports.mapping IS 'The targets that were chosen, by column number. Never a heading or a value.';
CREATE INDEX ix_imports__header ON imports (tenant_id, header_key, created_at);
