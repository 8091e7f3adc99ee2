-- +goose Up
ALTER TABLE cards ADD contact_key uuid;
COMMENT ON COLUMN cards.contact_key IS 'A keyed hash of the connector and the card''s contact. An erasure leaves it as a tombstone.';
