package erasure

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/platform/postgres"
)

const lockName = "erasure"

// Find returns the erasure that took any one of the ids, or zero if none has been erased.
func Find(ctx context.Context, tx *postgres.Tx, ids ...uuid.UUID) (erasureID uuid.UUID, err error) {
	err = tx.NewRaw(`SELECT (SELECT erasure_id FROM tombstones WHERE id = ANY (?::uuid[]) LIMIT 1)`,
		pgdialect.Array(ids)).Scan(ctx, &erasureID)
	if err != nil {
		return uuid.Nil, fmt.Errorf("look for tombstones: %w", err)
	}
	return erasureID, nil
}

// Among returns those of the ids that have been erased.
func Among(ctx context.Context, tx *postgres.Tx, ids []uuid.UUID) (map[uuid.UUID]bool, error) {
	var found []uuid.UUID
	err := tx.NewRaw(`SELECT id FROM tombstones WHERE id = ANY (?)`, postgres.IDs(ids)).Scan(ctx, &found)
	if err != nil {
		return nil, fmt.Errorf("look for tombstones: %w", err)
	}
	erased := make(map[uuid.UUID]bool, len(found))
	for _, id := range found {
		erased[id] = true
	}
	return erased, nil
}

// AllErased reports whether every one of the ids has been erased.
func AllErased(ctx context.Context, tx *postgres.Tx, ids []uuid.UUID) (all bool, err error) {
	err = tx.NewRaw(`
		SELECT NOT EXISTS (
			SELECT FROM unnest(?::uuid[]) AS named WHERE NOT EXISTS (SELECT FROM tombstones WHERE id = named))`,
		pgdialect.Array(ids)).Scan(ctx, &all)
	if err != nil {
		return false, fmt.Errorf("look for tombstones: %w", err)
	}
	return all, nil
}

// AddTombstones records that an erasure took the ids.
func AddTombstones(ctx context.Context, tx *postgres.Tx, erasureID uuid.UUID, ids []uuid.UUID) error {
	_, err := tx.ExecContext(ctx, `
		INSERT INTO tombstones (tenant_id, id, erasure_id)
		SELECT current_tenant(), unnest(?ids::uuid[]), ?erasure_id
		ON CONFLICT DO NOTHING`,
		postgres.Args{"ids": pgdialect.Array(ids), "erasure_id": erasureID})
	if err != nil {
		return fmt.Errorf("add tombstones: %w", err)
	}
	return nil
}

// Lock waits for the transactions of [WithSharedLock], and holds off new ones.
// Call it before looking for what to erase.
func Lock(ctx context.Context, tx *postgres.Tx) error { return tx.Lock(ctx, lockName) }

// WithSharedLock runs fn in one of the tenant's transactions. No erasure commits meanwhile, so whatever fn stores is
// there for the next erasure to find.
func WithSharedLock(ctx context.Context, db *postgres.DB, tenant uuid.UUID, fn func(*postgres.Tx) error) error {
	return db.InTenant(ctx, tenant, func(tx *postgres.Tx) error {
		if err := tx.LockShared(ctx, lockName); err != nil {
			return fmt.Errorf("wait for erasures: %w", err)
		}
		return fn(tx)
	})
}

// SkipIfErased is [WithSharedLock], but does nothing if one of the ids has been erased.
func SkipIfErased(
	ctx context.Context, db *postgres.DB, tenant uuid.UUID, ids []uuid.UUID, fn func(*postgres.Tx) error,
) error {
	return WithSharedLock(ctx, db, tenant, func(tx *postgres.Tx) error {
		erasureID, err := Find(ctx, tx, ids...)
		if err != nil {
			return err
		}
		if erasureID != uuid.Nil {
			return nil
		}
		return fn(tx)
	})
}
