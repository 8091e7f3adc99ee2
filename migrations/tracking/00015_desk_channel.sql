-- An operator can type a lead in.

-- +goose Up
-- Every stored row passed the narrower check, so none needs to be read.
ALTER TABLE leads DROP CONSTRAINT ck_leads__birth_source, ADD CONSTRAINT ck_leads__birth_source
    CHECK (birth_source IN ('web', 'webhook', 'whatsapp', 'checkout', 'import', 'desk')) NOT VALID;
