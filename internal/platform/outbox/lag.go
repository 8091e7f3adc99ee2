package outbox

import (
	"context"
	"time"

	"cortex/internal/platform/postgres"
)

// Lag is how long the fact next in line has waited, or zero if none does.
func Lag(ctx context.Context, db *postgres.DB) (lag time.Duration, err error) {
	err = db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		return tx.NewRaw(`
			SELECT coalesce(
				(SELECT extract(epoch FROM now() - created_at) * 1e9 FROM outbox ORDER BY id LIMIT 1),
				0)::bigint AS nanoseconds`).Scan(ctx, &lag)
	})
	return lag, err
}
