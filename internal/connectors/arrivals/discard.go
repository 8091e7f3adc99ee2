package arrivals

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/facts"
	"cortex/internal/platform/inbox"
	"cortex/internal/platform/postgres"
)

// Discard deletes the retained rows of the inbox that have these references, and returns the reference of each.
// It never deletes a contact, which may be the only copy of a lead.
func Discard(ctx context.Context, db *postgres.DB, references []uuid.UUID) (discarded []uuid.UUID, err error) {
	err = db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		return tx.NewRaw(
			`
			DELETE FROM capture_inbox
			WHERE status = ? AND type NOT IN (?, ?) AND coalesce(submission_id, id) = ANY (?)
			RETURNING coalesce(submission_id, id)`,
			inbox.Retained,
			facts.ContactReceived,
			facts.ContactImported,
			pgdialect.Array(references),
		).Scan(ctx, &discarded)
	})
	if err != nil {
		return nil, fmt.Errorf("discard retained rows: %w", err)
	}
	return discarded, nil
}
