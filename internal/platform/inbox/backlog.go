package inbox

import (
	"cmp"
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/platform/postgres"
)

// unanswered is spelled so that it uses the two partial indexes.
const unanswered = `(status = 'pending' OR status = 'dlq_retained')`

// Backlog is the rows of every tenant that have not been answered.
type Backlog struct {
	Live, Imported, Retained int64
	// OldestLive is how long the oldest live row has waited. Imported rows wait their turn, which can take hours.
	OldestLive time.Duration
}

// Measure returns the backlog.
func Measure(ctx context.Context, db *postgres.DB) (backlog Backlog, err error) {
	err = db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		return tx.NewRaw(`
			SELECT count(*) FILTER (WHERE is_live) AS live,
				count(*) FILTER (WHERE status = 'pending' AND is_imported) AS imported,
				count(*) FILTER (WHERE status = 'dlq_retained') AS retained,
				coalesce(extract(epoch FROM now() - min(created_at) FILTER (WHERE is_live)) * 1e9, 0)::bigint
					AS oldest_live
			FROM capture_inbox, LATERAL (SELECT status = 'pending' AND NOT is_imported AS is_live) AS kind
			WHERE `+unanswered).Scan(ctx, &backlog)
	})
	return backlog, err
}

// Reference is what an operator knows a row by: its submission, or its own id if it is about none.
func (e Entry) Reference() uuid.UUID { return cmp.Or(e.SubmissionID, e.ID) }

// reference is [Entry.Reference] in SQL.
const reference = `coalesce(submission_id, id)`

// List returns the retained rows and then the pending ones, oldest first.
func List(ctx context.Context, db *postgres.DB, limit int64) (entries []Entry, err error) {
	err = db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		return tx.NewSelect().Model(&entries).Where(unanswered).
			OrderExpr("status = ?, is_imported, created_at, id LIMIT ?", Pending, limit).
			Scan(ctx)
	})
	return entries, err
}

// Retry makes the unanswered rows with these references due now, or all if none is
// named, each with a new day of attempts. It returns the references that it found.
func Retry(ctx context.Context, db *postgres.DB, references ...uuid.UUID) (found []uuid.UUID, err error) {
	err = db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		update := tx.NewUpdate().Table(table).Where(unanswered).
			Set("status = ?, first_attempt_at = NULL, next_attempt_at = now(), updated_at = now()", Pending)
		if len(references) > 0 {
			update.Where(reference+" IN (?)", bun.List(references))
		}
		return update.Returning(reference).Scan(ctx, &found)
	})
	return found, err
}
