package postgres

import (
	"context"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/uptrace/bun"
)

// Tx is a transaction that sees and writes the rows of one tenant.
type Tx struct {
	bun.Tx

	// Tenant is zero in a transaction across tenants.
	Tenant uuid.UUID

	afterCommit []func()
}

// AfterCommit runs fn if the transaction commits.
func (tx *Tx) AfterCommit(fn func()) { tx.afterCommit = append(tx.afterCommit, fn) }

// Lock waits until no other transaction of this tenant holds the named lock,
// and holds it to the end of this one.
func (tx *Tx) Lock(ctx context.Context, name string) error {
	_, err := tx.ExecContext(ctx, `SELECT pg_advisory_xact_lock(hashtextextended(?, 0))`, name+tx.Tenant.String())
	return err
}

// LockShared is [Tx.Lock] for transactions that may run beside each other, but not beside one that holds it alone.
func (tx *Tx) LockShared(ctx context.Context, name string) error {
	_, err := tx.ExecContext(
		ctx,
		`SELECT pg_advisory_xact_lock_shared(hashtextextended(?, 0))`,
		name+tx.Tenant.String(),
	)
	return err
}

// Affected runs a statement, and returns how many rows it changed.
func (tx *Tx) Affected(ctx context.Context, statement string, args ...any) (int64, error) {
	result, err := tx.ExecContext(ctx, statement, args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// InTenant commits what fn does to one tenant's rows, unless fn fails.
func (db *DB) InTenant(ctx context.Context, tenant uuid.UUID, fn func(*Tx) error) error {
	return db.run(ctx, &Tx{Tenant: tenant}, "cortex.tenant_id", tenant.String(), fn)
}

// AcrossTenants is for work that comes before a tenant is known, such as
// sign-in, or that serves them all, such as the relay. It takes a role that can
// use only the few tables whose migration opens them to it.
func (db *DB) AcrossTenants(ctx context.Context, fn func(*Tx) error) error {
	return db.run(ctx, &Tx{}, "role", group(db.schema)+allTenants, fn)
}

// Get is [DB.InTenant] for a function with a result, which is returned only after the commit.
func Get[T any](ctx context.Context, db *DB, tenant uuid.UUID, fn func(*Tx) (T, error)) (T, error) {
	var result, none T
	err := db.InTenant(ctx, tenant, func(tx *Tx) (err error) {
		result, err = fn(tx)
		return err
	})
	if err != nil {
		return none, err
	}
	return result, nil
}

// Drain repeats a statement across tenants, in a transaction each time, until it changes no row. Give it a limit, so
// that none is long.
func (db *DB) Drain(ctx context.Context, statement string, args ...any) error {
	for {
		var rows int64
		err := db.AcrossTenants(ctx, func(tx *Tx) (err error) {
			rows, err = tx.Affected(ctx, statement, args...)
			return err
		})
		if err != nil || rows == 0 {
			return err
		}
	}
}

// QueueTenant confines the rest of a plain pgx transaction to one tenant.
func QueueTenant(batch *pgx.Batch, tenant uuid.UUID) {
	batch.Queue(`SELECT set_config('cortex.tenant_id', $1, true)`, tenant.String())
}

// QueueLock is [Tx.Lock] for a plain pgx transaction.
func QueueLock(batch *pgx.Batch, tenant uuid.UUID, name string) {
	batch.Queue(`SELECT pg_advisory_xact_lock(hashtextextended($1, 0))`, name+tenant.String())
}

func (db *DB) run(ctx context.Context, tx *Tx, setting, value string, fn func(*Tx) error) error {
	if db.turns != nil {
		if err := db.turns.Acquire(ctx, tx.Tenant, 1); err != nil {
			return markEnded(ctx, ctx.Err())
		}
		defer db.turns.Release(tx.Tenant, 1)
	}
	err := db.bun.RunInTx(ctx, nil, func(ctx context.Context, begun bun.Tx) error {
		tx.Tx = begun
		if _, err := tx.ExecContext(ctx, `SELECT set_config(?, ?, true)`, setting, value); err != nil {
			return err
		}
		return fn(tx)
	})
	if err != nil {
		return markEnded(ctx, err)
	}
	for _, fn := range tx.afterCommit {
		fn()
	}
	return nil
}
