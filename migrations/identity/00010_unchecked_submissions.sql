-- Version 0.1.0 let a form without a full name pick between the holders of a contact. Only identity can read the names,
-- so the submissions that are stored now are marked for it to check once it has started.

-- +goose Up
ALTER TABLE submissions ADD COLUMN is_unchecked boolean NOT NULL DEFAULT true;
ALTER TABLE submissions ALTER COLUMN is_unchecked SET DEFAULT false;
COMMENT ON COLUMN submissions.is_unchecked IS 'It may have been joined on a guess, and has_full_name is only an estimate.';
GRANT SELECT (is_unchecked) ON submissions TO cortex_identity_all;

-- Consent reads has_full_name from the start, so until the check any name of two words counts as full.
-- The owner sees every tenant's rows only while the policy is not forced.
ALTER TABLE submissions NO FORCE ROW LEVEL SECURITY;
ALTER TABLE attributes NO FORCE ROW LEVEL SECURITY;
UPDATE submissions SET has_full_name = true WHERE NOT has_full_name AND id IN (
    SELECT submission_id FROM attributes WHERE kind = 'name' AND is_claim AND NOT is_one_word);
ALTER TABLE submissions FORCE ROW LEVEL SECURITY;
ALTER TABLE attributes FORCE ROW LEVEL SECURITY;
COMMENT ON COLUMN submissions.has_full_name IS 'It spares identity from decrypting names to look for guesses, or to read consent.';

CREATE INDEX ix_submissions__unchecked ON submissions (tenant_id, id) WHERE is_unchecked;
