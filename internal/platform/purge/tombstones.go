package purge

import (
	"context"

	"github.com/google/uuid"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/platform/postgres"
)

// Buried returns the erasure that took any one of the ids, or zero if none has been erased.
func Buried(ctx context.Context, tx *postgres.Tx, ids ...uuid.UUID) (erasure uuid.UUID, err error) {
	err = tx.NewRaw(`SELECT (SELECT erasure_id FROM tombstones WHERE id = ANY (?::uuid[]) LIMIT 1)`, pgdialect.Array(ids)).Scan(ctx, &erasure)
	return erasure, err
}

// AllBuried reports whether every one of the ids has been erased.
func AllBuried(ctx context.Context, tx *postgres.Tx, ids []uuid.UUID) (all bool, err error) {
	err = tx.NewRaw(`
		SELECT NOT EXISTS (SELECT FROM unnest(?::uuid[]) AS named WHERE NOT EXISTS (SELECT FROM tombstones WHERE id = named))`,
		pgdialect.Array(ids)).Scan(ctx, &all)
	return all, err
}

// Unless runs fn in one of the tenant's transactions, unless one of the ids has been
// erased. No erasure commits meanwhile, so whatever fn stores is there for it to find.
func Unless(ctx context.Context, db *postgres.DB, tenant uuid.UUID, ids []uuid.UUID, fn func(*postgres.Tx) error) error {
	return db.InTenant(ctx, tenant, func(tx *postgres.Tx) error {
		if err := tx.LockShared(ctx, lockName); err != nil {
			return err
		}
		if erasure, err := Buried(ctx, tx, ids...); err != nil || erasure != uuid.Nil {
			return err
		}
		return fn(tx)
	})
}

// Begin waits for the transactions of [Unless], and holds off new ones. Call it before looking for what to erase.
func Begin(ctx context.Context, tx *postgres.Tx) error { return tx.Lock(ctx, lockName) }

const lockName = "erasure"

// Bury leaves a tombstone for each id, under an erasure.
func Bury(ctx context.Context, tx *postgres.Tx, erasure uuid.UUID, ids []uuid.UUID) error {
	_, err := tx.ExecContext(ctx, `
		INSERT INTO tombstones (tenant_id, id, erasure_id) SELECT current_tenant(), unnest(?::uuid[]), ? ON CONFLICT DO NOTHING`,
		pgdialect.Array(ids), erasure)
	return err
}
