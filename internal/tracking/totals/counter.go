package totals

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/facts/replica"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/purge"
	"cortex/internal/platform/worker"
)

const batchSize = 1000

// Recount is the start of a statement that queues submissions. Follow it with a condition on them.
const Recount = `INSERT INTO recounts SELECT tenant_id, id FROM submissions WHERE `

// Run keeps the totals up to date until ctx ends. Any number of replicas may run it.
func Run(ctx context.Context, db *postgres.DB, log *slog.Logger) {
	worker.NewLoop(time.Second).Run(ctx, log.With("worker", "totals"), worker.Brief(func(ctx context.Context) (bool, error) { return Step(ctx, db) }))
}

// Step counts one batch of each tenant's, and reports whether any has more.
func Step(ctx context.Context, db *postgres.DB) (more bool, err error) {
	var tenants []uuid.UUID
	err = db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		return tx.NewRaw(`
			SELECT tenant_id FROM replicas r WHERE kind = ? AND (
				EXISTS (SELECT FROM sessions WHERE tenant_id = r.tenant_id AND is_uncounted) OR EXISTS (SELECT FROM recounts WHERE tenant_id = r.tenant_id))`,
			facts.TenantConfig).Scan(ctx, &tenants)
	})
	for _, tenant := range tenants {
		err = errors.Join(err, purge.Unless(ctx, db, tenant, nil, func(tx *postgres.Tx) error {
			full, err := count(ctx, tx)
			more = more || full
			return err
		}))
	}
	return more, err
}

func count(ctx context.Context, tx *postgres.Tx) (full bool, err error) {
	if err := tx.Lock(ctx, "totals"); err != nil {
		return false, err
	}
	zone, err := Zone(ctx, tx)
	if err != nil {
		return false, err
	}
	// The edge's writers may wait for the locks on sessions, so all the submissions' work is done before those are taken.
	for _, batch := range []func(context.Context, *postgres.Tx, *time.Location, delta) (int, error){countSubmissions, countVisits} {
		d := delta{}
		size, err := batch(ctx, tx, zone, d)
		if err != nil {
			return false, err
		}
		if err := d.apply(ctx, tx); err != nil {
			return false, err
		}
		full = full || size == batchSize
	}
	return full, nil
}

// Zone returns the tenant's time zone, or UTC until tracking has been told it.
func Zone(ctx context.Context, tx *postgres.Tx) (*time.Location, error) {
	tenants, err := replica.Configs(ctx, tx, facts.TenantConfig)
	if err != nil || len(tenants) == 0 {
		return time.UTC, err
	}
	return time.LoadLocation(tenants[0].TimeZone)
}
