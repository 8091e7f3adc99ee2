package inbox

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/platform/postgres"
)

// undelivered is spelled so that it uses the two partial indexes.
const undelivered = `(status = 'pending' OR status = 'dlq_retained')`

// Backlog is the submissions of every tenant that identity has not answered.
type Backlog struct {
	Live, Imported, Retained int64
	// OldestLive is how long the oldest pending form has waited. Imported rows wait their turn, for hours if there are many.
	OldestLive time.Duration
}

// Measure returns the backlog.
func Measure(ctx context.Context, db *postgres.DB) (backlog Backlog, err error) {
	err = db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		return tx.NewRaw(`
			SELECT count(*) FILTER (WHERE status = ?0 AND NOT is_imported) AS live,
				count(*) FILTER (WHERE status = ?0 AND is_imported) AS imported,
				count(*) FILTER (WHERE status <> ?0) AS retained,
				coalesce(extract(epoch FROM now() - min(created_at) FILTER (WHERE status = ?0 AND NOT is_imported)) * 1e9, 0)::bigint AS oldest_live
			FROM capture_inbox WHERE `+undelivered, pending).Scan(ctx, &backlog)
	})
	return backlog, err
}

// Row is what an operator may see of an unanswered submission.
type Row struct {
	TenantID, SubmissionID   uuid.UUID
	Status                   status
	IsImported               bool
	Attempts                 int
	CreatedAt, NextAttemptAt time.Time
}

// IsPending is false for a row that will not be sent again by itself.
func (r Row) IsPending() bool { return r.Status == pending }

// List returns the retained rows and then the pending ones, oldest first.
func List(ctx context.Context, db *postgres.DB, limit uint) (rows []Row, err error) {
	err = db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		return tx.NewRaw(`
			SELECT tenant_id, submission_id, status, is_imported, attempts, created_at, next_attempt_at
			FROM capture_inbox WHERE `+undelivered+` ORDER BY status = ?, is_imported, created_at, id LIMIT ?`, pending, limit).Scan(ctx, &rows)
	})
	return rows, err
}

// Retry makes some unanswered submissions due now, or all if none is named, each with
// a new day of attempts. It returns those that it found.
func Retry(ctx context.Context, db *postgres.DB, submissions ...uuid.UUID) (found []uuid.UUID, err error) {
	err = db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		update := tx.NewUpdate().Model((*entry)(nil)).Where(undelivered).
			Set("status = ?, first_attempt_at = NULL, next_attempt_at = now(), updated_at = now()", pending)
		if len(submissions) > 0 {
			update.Where("submission_id IN (?)", bun.List(submissions))
		}
		return update.Returning("submission_id").Scan(ctx, &found)
	})
	return found, err
}
