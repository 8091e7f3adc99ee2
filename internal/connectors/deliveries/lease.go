package deliveries

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/platform/postgres"
	"cortex/internal/platform/worker"
)

const (
	// leaseSeconds is how long a delivery is left to a replica that has fallen silent.
	leaseSeconds = 30
	// renewInterval leaves time for a renewal to fail, and for the sending to stop, before the lease ends.
	renewInterval = 10 * time.Second
)

// isNotLeased is true of a delivery that no replica is sending.
const isNotLeased = `(leased_until IS NULL OR leased_until <= now())`

// lease is some deliveries of one tenant that this replica alone may send.
// Each claim counts an attempt, so a delivery's attempts tell whose lease it is under.
type lease struct {
	db         *postgres.DB
	tenant     uuid.UUID
	deliveries []*Delivery
}

// claim leases up to limit of a connector's due deliveries, live ones before imported ones.
func claim(ctx context.Context, db *postgres.DB, tenant, connector uuid.UUID, limit int) (lease, error) {
	claimed := lease{db: db, tenant: tenant}
	err := db.InTenant(ctx, tenant, func(tx *postgres.Tx) error {
		return tx.NewRaw(`
			UPDATE deliveries
			SET attempts = attempts + 1, trying_since = coalesce(trying_since, now()),
				leased_until = now() + make_interval(secs => ?)
			WHERE id = ANY (ARRAY(
				SELECT id FROM deliveries WHERE connector_id = ? AND `+isDue+`
				ORDER BY is_imported, next_attempt_at LIMIT ? FOR UPDATE SKIP LOCKED))
			RETURNING *`, leaseSeconds, connector, limit).Scan(ctx, &claimed.deliveries)
	})
	if err != nil {
		return lease{}, fmt.Errorf("claim deliveries: %w", err)
	}
	return claimed, nil
}

// hold renews the lease for as long as send runs. If a renewal fails, it ends send's
// context, because another replica may soon take the deliveries over.
func (l lease) hold(ctx context.Context, send func(context.Context, []*Delivery) []error) []error {
	ctx, stop := context.WithCancel(ctx)
	attempts := make([]any, len(l.deliveries))
	for i, delivery := range l.deliveries {
		attempts[i] = bun.SafeQuery("(?, ?)", delivery.ID, delivery.Attempts)
	}

	renewing := make(chan struct{})
	go func() {
		defer close(renewing)
		for worker.Sleep(ctx, renewInterval) {
			if l.renew(ctx, attempts) != nil {
				stop()
			}
		}
	}()
	results := send(ctx, l.deliveries)
	stop()
	<-renewing
	return results
}

func (l lease) renew(ctx context.Context, attempts []any) error {
	ctx, cancel := context.WithTimeout(ctx, renewInterval)
	defer cancel()
	return l.db.InTenant(ctx, l.tenant, func(tx *postgres.Tx) error {
		_, err := tx.ExecContext(ctx, `
			UPDATE deliveries SET leased_until = now() + make_interval(secs => ?) WHERE (id, attempts) IN (?)`,
			leaseSeconds, bun.List(attempts))
		return err
	})
}

// release stores what became of a delivery, and ends its lease. It changes nothing if another replica has taken over.
func release(ctx context.Context, tx *postgres.Tx, delivery *Delivery) error {
	if delivery.Reason == string(errNoConsent) {
		// If it was made due again during this attempt, the consent that the attempt read may be out of date.
		var due time.Time
		err := tx.NewRaw(`SELECT next_attempt_at FROM deliveries WHERE id = ? FOR NO KEY UPDATE`, delivery.ID).
			Scan(ctx, &due)
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return fmt.Errorf("lock delivery %s: %w", delivery.ID, err)
		}
		if due.After(delivery.NextAttemptAt) {
			delivery.Status, delivery.Reason, delivery.NextAttemptAt = Pending, "", due
		}
	}
	delivery.LeasedUntil = time.Time{}
	_, err := tx.NewUpdate().Model(delivery).
		Column("status", "reason", "detail", "was_sent", "next_attempt_at", "leased_until", "updated_at").
		WherePK().Where("attempts = ?", delivery.Attempts).
		Exec(ctx)
	if err != nil {
		return fmt.Errorf("record delivery %s: %w", delivery.ID, err)
	}
	return nil
}
