-- A refused field is shown by its label. A form may answer for consent itself.

-- +goose Up
ALTER TABLE sightings
    ADD label       text NOT NULL DEFAULT '',
    ADD is_personal boolean NOT NULL DEFAULT false,
    ADD field_key   text NOT NULL DEFAULT '';
COMMENT ON COLUMN sightings.label IS 'Of a refused field: what its visitors read, without personal data.';
COMMENT ON COLUMN sightings.is_personal IS 'Of a refused field: whether it may be mapped, but not catalogued.';
COMMENT ON COLUMN sightings.field_key IS 'Of the refusal of a form''s field: the key by which to map or catalogue it.';

-- The owner sees every tenant's rows only while the policy is not forced.
ALTER TABLE sightings NO FORCE ROW LEVEL SECURITY;
-- These repeated a field's own refusal, and blamed the page's code for what the SDK had sent.
DELETE FROM sightings WHERE kind = 'refusal' AND starts_with(name, 'unknown_field metadata.form_fields.');
UPDATE sightings SET field_key = split_part(name, ' ', 2)
WHERE kind = 'refusal' AND name ~ '^(uncatalogued_key|personal_data|secret_field) [a-z0-9_]+$';
ALTER TABLE sightings FORCE ROW LEVEL SECURITY;

-- A consent without the parts that nobody answered, so that it can be laid over another.
CREATE FUNCTION answered(consent jsonb) RETURNS jsonb LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (SELECT coalesce(jsonb_object_agg(key, value), '{}') FROM jsonb_each(consent) WHERE value <> '"absent"');
