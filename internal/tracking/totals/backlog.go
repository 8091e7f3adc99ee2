package totals

import (
	"context"
	"fmt"

	"cortex/internal/platform/postgres"
)

// selectHasBacklog reads one batch of the index, from the end at which the counter has left no dead rows.
const selectHasBacklog = `
	SELECT count(*) > 0 FROM (SELECT FROM recounts ORDER BY submission_id OFFSET ? LIMIT 1) beyond`

// HasBacklog reports whether more submissions wait to be counted than the next batch takes.
func HasBacklog(ctx context.Context, tx *postgres.Tx) (bool, error) {
	var hasBacklog bool
	if err := tx.NewRaw(selectHasBacklog, batchSize).Scan(ctx, &hasBacklog); err != nil {
		return false, fmt.Errorf("look for a backlog of recounts: %w", err)
	}
	return hasBacklog, nil
}
