-- The merge queue has two ranked lists, and its pairs of relatives are grouped by household. Only identity can read the
-- names, so it assesses the pairs that are waiting now once it has started. Until then they are in the first list.

-- +goose Up
ALTER TABLE merge_candidates
    ADD COLUMN kind text NOT NULL DEFAULT 'same_person'
        CONSTRAINT ck_merge_candidates__kind CHECK (kind IN ('same_person', 'relatives')),
    ADD COLUMN score integer NOT NULL DEFAULT 0,
    ADD COLUMN clues text[],
    ADD COLUMN household_id uuid,
    ADD CONSTRAINT ck_merge_candidates__household CHECK ((kind = 'relatives') = (household_id IS NOT NULL));
COMMENT ON COLUMN merge_candidates.clues IS 'What the kind and the score follow from. Null until the pair has been assessed.';
COMMENT ON COLUMN merge_candidates.household_id IS 'Equal for pairs of relatives that a chain of people connects.';
GRANT SELECT (status, clues) ON merge_candidates TO cortex_identity_all;

CREATE INDEX ix_merge_candidates__ranked ON merge_candidates (tenant_id, kind, score, id) WHERE status = 'pending';
CREATE INDEX ix_merge_candidates__household ON merge_candidates (tenant_id, household_id)
    WHERE status = 'pending' AND household_id IS NOT NULL;
CREATE INDEX ix_merge_candidates__unassessed ON merge_candidates (tenant_id, id)
    WHERE status = 'pending' AND clues IS NULL;
