package people

import (
	"context"
	"errors"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
)

// EditInTurns does some long work for each tenant that a query lists. Tenants take turns, a batch each, and one that
// fails is left for the next run. A run that is stopped loses none of the batches that it has finished.
func (s Store) EditInTurns(
	ctx context.Context, tenantsQuery string, batch func(context.Context, *Editor) (hasMore bool, err error),
) error {
	var waiting []uuid.UUID
	err := s.DB.AcrossTenants(ctx, func(tx *postgres.Tx) error { return tx.NewRaw(tenantsQuery).Scan(ctx, &waiting) })
	if err != nil {
		return fmt.Errorf("find the tenants with work to do: %w", err)
	}

	var failures []error
	for len(waiting) > 0 {
		tenant := waiting[0]
		waiting = waiting[1:]
		var hasMore bool
		err := s.Edit(ctx, tenant, ids.New(), func(e *Editor) (err error) {
			hasMore, err = batch(ctx, e)
			return err
		})
		if err != nil {
			failures = append(failures, fmt.Errorf("tenant %s: %w", tenant, err))
			continue
		}
		if hasMore {
			waiting = append(waiting, tenant)
		}
	}
	return errors.Join(failures...)
}
