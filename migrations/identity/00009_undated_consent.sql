-- An imported grant that has no date lifts no refusal, even one that a later merge brings to its person.

-- +goose Up
ALTER TABLE submissions ADD COLUMN is_consent_undated boolean NOT NULL DEFAULT false;
COMMENT ON COLUMN submissions.is_consent_undated IS 'Its answers were imported, and may be much older than submitted_at.';
