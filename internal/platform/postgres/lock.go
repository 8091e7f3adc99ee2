package postgres

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"
)

// WithLock runs fn while nobody else holds the named lock, in any replica. It is for work that waits on something
// other than the database, so fn opens transactions of its own.
//
// The holder signals to the server until fn returns. If it falls silent, the server ends its session and frees the
// lock, as it does for any idle transaction. If a signal fails, the lock may be lost, so fn's context is cancelled.
func (db *DB) WithLock(ctx context.Context, name string, fn func(context.Context) error) error {
	return db.AcrossTenants(ctx, func(tx *Tx) error {
		if err := tx.Lock(ctx, name); err != nil {
			return fmt.Errorf("take the lock on %s: %w", name, err)
		}

		group, locked := errgroup.WithContext(ctx)
		finished := make(chan struct{})
		group.Go(func() error {
			defer close(finished)
			return fn(locked)
		})
		group.Go(func() error {
			if err := keepAlive(ctx, tx, db.idleTimeout/4, finished); err != nil {
				return fmt.Errorf("keep the lock on %s: %w", name, err)
			}
			return nil
		})
		return group.Wait()
	})
}

// keepAlive sends a statement at each interval until finished is closed. Each must be answered within one interval.
func keepAlive(ctx context.Context, tx *Tx, interval time.Duration, finished <-chan struct{}) error {
	for {
		select {
		case <-finished:
			return nil
		case <-time.After(interval):
		}

		answered, cancel := context.WithTimeout(ctx, interval)
		_, err := tx.ExecContext(answered, `SELECT`)
		cancel()
		if err != nil {
			return err
		}
	}
}
