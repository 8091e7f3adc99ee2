package partitions

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"cortex/internal/platform/postgres"
	"cortex/internal/platform/worker"
)

const (
	// lockHolderTimeout is how long a transaction may go on using a tier before [Drop] gives up.
	lockHolderTimeout = 3 * time.Second
	lockHolderPoll    = 20 * time.Millisecond
)

// ErrInUse means that a long transaction, such as a backup, is using the events.
var ErrInUse = errors.New("a long transaction is using the events")

// Drop drops a tier's months that ended by a time. Two runs may overlap safely.
//
// Dropping needs the tier's exclusive lock, and PostgreSQL makes every new event wait behind a request
// for that lock. So Drop asks for it only after the transactions that held the tier have ended, and returns
// [ErrInUse] if one stays. Should a long one begin just then, the request gives up after half a second.
func Drop(ctx context.Context, db *postgres.DB, tier Tier, endedBy time.Time) error {
	months, err := endedMonths(ctx, db, tier, endedBy)
	if err != nil {
		return fmt.Errorf("list the old partitions of %s: %w", tier, err)
	}
	for _, month := range months {
		if err := awaitLockHolders(ctx, db, tier, month); err != nil {
			return fmt.Errorf("wait to drop %s: %w", month, err)
		}
		err := db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
			_, err := tx.ExecContext(ctx, `SELECT drop_event_partition(?, ?)`, tier == Consented, endedBy)
			return err
		})
		if err != nil {
			return fmt.Errorf("drop %s: %w", month, err)
		}
	}
	return nil
}

// endedMonths names the partitions that are due, oldest first, which is the order in which they are dropped.
func endedMonths(ctx context.Context, db *postgres.DB, tier Tier, endedBy time.Time) (names []string, err error) {
	firstKept := string(tier) + endedBy.UTC().Format("_2006_01")
	err = db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		return tx.NewRaw(`
			SELECT relname
			FROM pg_inherits
			JOIN pg_class ON oid = inhrelid
			WHERE inhparent = ?::regclass AND relname < ?
			ORDER BY relname`, tier, firstKept).Scan(ctx, &names)
	})
	return names, err
}

// awaitLockHolders returns once every transaction that now has a lock on the tier or the month has ended.
// It takes no lock on either, and does not wait for transactions that begin meanwhile.
func awaitLockHolders(ctx context.Context, db *postgres.DB, tier Tier, month string) error {
	awaited, err := lockHolders(ctx, db, tier, month)
	if err != nil {
		return err
	}
	deadline := time.Now().Add(lockHolderTimeout)
	for len(awaited) > 0 {
		if time.Now().After(deadline) {
			return ErrInUse
		}
		if !worker.Sleep(ctx, lockHolderPoll) {
			return ctx.Err()
		}
		current, err := lockHolders(ctx, db, tier, month)
		if err != nil {
			return err
		}
		awaited = slices.DeleteFunc(awaited, func(holder string) bool { return !slices.Contains(current, holder) })
	}
	return nil
}

// lockHolders returns the transactions that have a lock on the tier or the month.
func lockHolders(ctx context.Context, db *postgres.DB, tier Tier, month string) (transactions []string, err error) {
	err = db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		return tx.NewRaw(`
			SELECT DISTINCT virtualtransaction FROM pg_locks
			WHERE database = (SELECT oid FROM pg_database WHERE datname = current_database())
				AND relation IN (to_regclass(?), to_regclass(?))`, tier, month).Scan(ctx, &transactions)
	})
	return transactions, err
}
