package versioned

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/platform/postgres"
)

// List returns a tenant's entities of one kind. The order is an SQL expression, and must never come from a caller.
func List[T any](ctx context.Context, store Store, tenant uuid.UUID, order string) ([]*T, error) {
	var entities []*T
	err := store.DB.InTenant(ctx, tenant, func(tx *postgres.Tx) error {
		return tx.NewSelect().Model(&entities).OrderExpr(order).Scan(ctx)
	})
	if err != nil {
		return nil, fmt.Errorf("load %T: %w", entities, err)
	}
	return entities, nil
}

// ByID returns the tenant's entities that have one of the ids. It leaves out an id that it does not find.
func ByID[E Entity](ctx context.Context, store Store, tenant uuid.UUID, ids ...uuid.UUID) ([]E, error) {
	var entities []E
	err := store.DB.InTenant(ctx, tenant, func(tx *postgres.Tx) error {
		return tx.NewSelect().Model(&entities).Where("id IN (?)", bun.List(ids)).Scan(ctx)
	})
	if err != nil {
		return nil, fmt.Errorf("load %T by id: %w", entities, err)
	}
	return entities, nil
}
