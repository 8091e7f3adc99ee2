// Package retention deletes behaviour that has outlived its period: 24 months with consent to analytics, and 6
// without. tiers.go has the periods, [Expire] applies them, and steps.go has what is deleted row by row.
package retention

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"

	"cortex/internal/platform/postgres"
	"cortex/internal/tracking/partitions"
)

// Expire applies every period as of now. Two runs may overlap safely.
func Expire(ctx context.Context, db *postgres.DB, now time.Time) error {
	cutoffs := cutoffsAt(now)

	// Events go before their sessions, so nothing else is done until the partitions have been dropped.
	if err := expireEvents(ctx, db, cutoffs); err != nil {
		return err
	}
	tenants, err := tenantsWithLeads(ctx, db)
	if err != nil {
		return err
	}

	// A step that fails holds up neither the other steps nor the other tenants.
	var failures []error
	for _, tenant := range tenants {
		for _, step := range steps {
			if err := step.runToEnd(ctx, db, tenant, cutoffs); err != nil {
				failures = append(failures, fmt.Errorf("expire %s: %w", step.name, err))
			}
		}
	}
	return errors.Join(failures...)
}

const deleteOldClientIDs = `
	DELETE FROM event_dedup
	WHERE ctid = ANY (ARRAY(SELECT ctid FROM event_dedup WHERE created_at < ? LIMIT 20000))`

// expireEvents removes every tenant's old events and client ids. It tries each table even if another has failed.
func expireEvents(ctx context.Context, db *postgres.DB, cutoffs cutoffs) error {
	var failures []error
	if err := partitions.Drop(ctx, db, partitions.Base, cutoffs.base); err != nil {
		failures = append(failures, err)
	}
	if err := partitions.Drop(ctx, db, partitions.Consented, cutoffs.consented); err != nil {
		failures = append(failures, err)
	}
	if err := db.Drain(ctx, deleteOldClientIDs, cutoffs.dedup); err != nil {
		failures = append(failures, fmt.Errorf("delete old client ids: %w", err))
	}
	return errors.Join(failures...)
}

// step is one kind of row that expires.
type step struct {
	name string
	// expireBatch returns how many rows it changed.
	expireBatch func(context.Context, *postgres.Tx, *progress) (int64, error)
}

// progress is one step's run for one tenant.
type progress struct {
	cutoffs

	// reached is how far the step has come, so that no batch looks again at the older rows that stay.
	reached time.Time
}

// runToEnd runs batches, in a transaction each and in one replica at a time, until one changes nothing.
func (s step) runToEnd(ctx context.Context, db *postgres.DB, tenant uuid.UUID, cutoffs cutoffs) error {
	run := &progress{cutoffs: cutoffs}
	for {
		changed, err := postgres.Get(ctx, db, tenant, func(tx *postgres.Tx) (int64, error) {
			if err := tx.Lock(ctx, "retention"); err != nil {
				return 0, fmt.Errorf("take the lock: %w", err)
			}
			return s.expireBatch(ctx, tx, run)
		})
		if err != nil {
			return err
		}
		if changed == 0 {
			return nil
		}
	}
}

// selectTenantsWithLeads hops along the primary key, from each tenant to the next, so it reads one lead of each.
const selectTenantsWithLeads = `
	WITH RECURSIVE found (id) AS (
		SELECT ?start::uuid
		UNION ALL
		SELECT (SELECT tenant_id FROM leads WHERE tenant_id > found.id ORDER BY tenant_id LIMIT 1)
		FROM found
		WHERE id IS NOT NULL
	)
	SELECT id FROM found WHERE id > ?start`

func tenantsWithLeads(ctx context.Context, db *postgres.DB) ([]uuid.UUID, error) {
	var tenants []uuid.UUID
	err := db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		return tx.NewRaw(selectTenantsWithLeads, postgres.Args{"start": uuid.Nil}).Scan(ctx, &tenants)
	})
	if err != nil {
		return nil, fmt.Errorf("list the tenants: %w", err)
	}
	return tenants, nil
}
