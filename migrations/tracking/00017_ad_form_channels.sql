-- A lead may be born in an ad platform's own form.

-- +goose Up
-- Every stored row meets the narrower rule that this replaces, so none is read again.
ALTER TABLE leads
    DROP CONSTRAINT ck_leads__birth_source,
    ADD CONSTRAINT ck_leads__birth_source CHECK (birth_source IN (
        'web', 'webhook', 'whatsapp', 'checkout', 'import', 'desk', 'crm', 'meta_form', 'google_form'
    )) NOT VALID;
