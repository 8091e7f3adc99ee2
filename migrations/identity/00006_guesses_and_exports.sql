-- A submission without a full name goes to review when its contact gets a second holder, and an export for
-- advertising leaves out whoever has not consented.

-- +goose Up

ALTER TABLE submissions ADD COLUMN has_full_name boolean NOT NULL DEFAULT false;
COMMENT ON COLUMN submissions.has_full_name IS
    'It only spares identity from decrypting names to look for guesses. It is false in rows older than the column.';

ALTER TABLE export_parts ADD COLUMN left_out integer NOT NULL DEFAULT 0;
COMMENT ON COLUMN export_parts.left_out IS 'How many people were not listed, because they had not consented to ads.';
