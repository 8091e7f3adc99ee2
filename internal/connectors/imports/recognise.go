package imports

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/connectors/leadfile"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/formfields"
)

// outcome is what becomes of a row.
type outcome int

const (
	// repeated is a row that says nothing new, or whose person has been erased.
	repeated outcome = iota
	// accepted is a new submission. Each is a lead of its own, because identity
	// takes two submissions of one lead to come from one browser, and would join namesakes.
	accepted
	// completed is a row that was imported before, of which more has been read.
	completed
)

// verdict is an outcome, with the submission that the row is and the keys that are to lead to it from now on.
type verdict struct {
	outcome    outcome
	submission uuid.UUID
	keys       []uuid.UUID
}

// history is what is known of some keys.
type history struct {
	submissions map[uuid.UUID]uuid.UUID
	erased      map[uuid.UUID]bool
	// taken holds the submissions that a row of this import has turned out to be.
	taken map[uuid.UUID]bool
}

// load replaces what is known with what is stored under the keys.
func (h *history) load(ctx context.Context, tx *postgres.Tx, keys []uuid.UUID) error {
	var found []struct{ ID, SubmissionID uuid.UUID }
	// Rows are looked up one key at a time, since the planner would scan a table whose statistics predate the import.
	err := tx.NewRaw(`
		SELECT found.* FROM unnest(?::uuid[]) AS key, LATERAL (
			SELECT id, submission_id FROM arrivals WHERE id = key
			UNION ALL SELECT id, NULL FROM tombstones WHERE id = key
			LIMIT 1
		) found`, pgdialect.Array(keys)).Scan(ctx, &found)
	if err != nil {
		return fmt.Errorf("look for earlier rows: %w", err)
	}
	h.submissions, h.erased = map[uuid.UUID]uuid.UUID{}, map[uuid.UUID]bool{}
	for _, row := range found {
		if row.SubmissionID == uuid.Nil {
			h.erased[row.ID] = true
		} else {
			h.submissions[row.ID] = row.SubmissionID
		}
	}
	return nil
}

func (h *history) has(key uuid.UUID) bool { return h.submissions[key] != uuid.Nil }

// recognise decides what becomes of a row, and remembers that for the rows that follow.
func (h *history) recognise(row leadfile.Row, keys rowKeys) verdict {
	v := h.decide(row, keys)
	for _, key := range v.keys {
		h.submissions[key] = v.submission
	}
	h.taken[v.submission] = true
	return v
}

// decide lets only one row of a file stand for a submission. If two could, a
// later mapping that told them apart would put two people's values on it.
func (h *history) decide(row leadfile.Row, keys rowKeys) verdict {
	for _, key := range keys.all() {
		if h.erased[key] {
			return verdict{outcome: repeated}
		}
	}

	byCells, byReading := h.submissions[keys.cells], h.submissions[keys.reading]
	switch {
	case byCells != uuid.Nil && byReading != uuid.Nil:
		return verdict{outcome: repeated, submission: byCells}
	case byCells != uuid.Nil:
		return verdict{outcome: completed, submission: byCells, keys: []uuid.UUID{keys.reading}}
	case byReading != uuid.Nil && !h.taken[byReading] && !h.has(keys.twin()) && isDistinct(row):
		return verdict{outcome: repeated, submission: byReading, keys: []uuid.UUID{keys.cells}}
	case byReading != uuid.Nil:
		return verdict{outcome: repeated, submission: byReading, keys: []uuid.UUID{keys.twin()}}
	}

	for _, id := range keys.released {
		if h.has(id) && keys.ordinal > 0 { // that version took the rows that read alike for one
			return verdict{outcome: repeated, submission: id, keys: []uuid.UUID{keys.twin()}}
		}
		if !h.has(id) || h.has(adoption(id)) {
			continue
		}
		v := verdict{outcome: completed, submission: id, keys: []uuid.UUID{keys.cells, keys.reading, adoption(id)}}
		if id == keys.content && row.ClickIDs == nil && row.Consent == (formfields.Consent{}) {
			v.outcome = repeated
		}
		return v
	}
	return verdict{outcome: accepted, submission: keys.cells, keys: []uuid.UUID{keys.cells, keys.reading}}
}
