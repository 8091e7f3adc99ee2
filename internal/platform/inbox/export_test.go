package inbox

import (
	"context"

	"cortex/internal/platform/postgres"
)

// Claim is a worker's step without the broker: it claims rows, and records them as sent.
func Claim[R Row](ctx context.Context, tx *postgres.Tx, policy Policy) ([]R, error) {
	rows, err := claim[R](ctx, tx, policy)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	return rows, (&Worker[R]{policy: policy}).reschedule(ctx, tx, rows, true)
}
