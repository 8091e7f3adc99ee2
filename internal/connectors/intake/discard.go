package intake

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
		return tx.NewRaw(`
			DELETE FROM capture_inbox
			WHERE status = ?retained
				AND type NOT IN (?contact_received, ?contact_imported)
				AND coalesce(submission_id, id) = ANY (?references)
			RETURNING coalesce(submission_id, id)`,
			postgres.Args{
				"retained":         inbox.Retained,
				"contact_received": facts.ContactReceived,
				"contact_imported": facts.ContactImported,
				"references":       pgdialect.Array(references),
			},
		).Scan(ctx, &discarded)
	})
	if err != nil {
		return nil, fmt.Errorf("discard retained rows: %w", err)
	}
	return discarded, nil
}
