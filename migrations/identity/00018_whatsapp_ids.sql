-- A person may be known by the id and the username that WhatsApp gives in place of a phone.

-- +goose Up
-- Every stored row meets the narrower rule that this replaces, so none is read again.
ALTER TABLE attributes DROP CONSTRAINT ck_attributes__kind, ADD CONSTRAINT ck_attributes__kind CHECK (kind IN (
    'name', 'email', 'phone', 'birth_date', 'cpf', 'cnpj', 'rg', 'ssn', 'passport',
    'social_name', 'guardian_name', 'guardian_email', 'guardian_phone', 'whatsapp_id', 'whatsapp_username'
)) NOT VALID;
