// Package retention deletes behaviour that has outlived its period: 24 months with
// consent to analytics, and 6 without. A period ends with its calendar month, in
// UTC, so that nearly all of it goes by dropping a partition.
package retention

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/platform/postgres"
	"cortex/internal/tracking/labels"
	"cortex/internal/tracking/partitions"
	"cortex/internal/tracking/privacy"
	"cortex/internal/tracking/sightings"
)

const (
	baseMonths      = 6
	consentedMonths = 24
	// dedupDays is longer than the 30 days by which an event may be late.
	dedupDays = 35
	// keptKeys is how many visitor keys a lead keeps past the base period. A browser has one for each site.
	keptKeys = 20
)

// cutoffs are the instants before which each tier has expired.
type cutoffs struct {
	Base, Consented time.Time
	// Reached is how far a step has come, so that no batch looks again at the older rows that stay.
	Reached time.Time
}

// steps are run in this order for each tenant. Each returns how many rows it changed.
var steps = []func(context.Context, *postgres.Tx, *cutoffs) (int64, error){
	expireSessions, expireLeads, expireSpareKeys, expireStrayMoves, expireStrayOrders, expireContributors,
}

// Expire applies every period as of now. Two runs may overlap safely.
func Expire(ctx context.Context, db *postgres.DB, now time.Time) error {
	year, month, _ := now.UTC().Date()
	before := &cutoffs{
		Base:      time.Date(year, month-baseMonths, 1, 0, 0, 0, 0, time.UTC),
		Consented: time.Date(year, month-consentedMonths, 1, 0, 0, 0, 0, time.UTC),
	}
	// Events go before their sessions, so nothing else is done until the partitions have been dropped.
	err := errors.Join(
		partitions.Drop(ctx, db, partitions.Base, before.Base),
		partitions.Drop(ctx, db, partitions.Consented, before.Consented),
		db.Drain(
			ctx,
			`DELETE FROM event_dedup WHERE ctid = ANY (ARRAY(SELECT ctid FROM event_dedup WHERE created_at < ? LIMIT 20000))`,
			now.AddDate(0, 0, -dedupDays),
		),
	)
	if err != nil {
		return err
	}
	tenants, err := tenantsWithLeads(ctx, db)
	for _, tenant := range tenants {
		for _, step := range steps {
			own := *before
			err = errors.Join(
				err,
				repeat(ctx, db, tenant, func(tx *postgres.Tx) (int64, error) { return step(ctx, tx, &own) }),
			)
		}
	}
	return err
}

// expireSessions also takes, at 6 months, the consented sessions of a browser that has since refused, with their events.
// The session in which it refused is the proof, so the oldest go first.
func expireSessions(ctx context.Context, tx *postgres.Tx, before *cutoffs) (expired int64, err error) {
	var leads []uuid.UUID
	err = tx.NewRaw(`
		WITH expired AS (
			DELETE FROM sessions WHERE id = ANY (ARRAY(
				SELECT id FROM sessions s WHERE started_at >= ?reached AND started_at < ?base AND last_seen_at < ?base AND (
					consent_state <> 'granted' OR last_seen_at < ?consented
					OR EXISTS (SELECT FROM leads WHERE id = s.lead_id AND consent->>'analytics' = 'denied')
					OR EXISTS (SELECT FROM sessions WHERE lead_id = s.lead_id AND started_at > s.started_at AND consent_state = 'denied'))
				ORDER BY started_at LIMIT 1000))
			RETURNING id, lead_id, started_at, consent_state
		), events AS (
			DELETE FROM events e USING expired s
			WHERE s.consent_state = 'granted' AND e.consented AND e.occurred_at < ?base AND e.lead_id = s.lead_id AND e.session_id = s.id
		)
		SELECT array_agg(lead_id), max(started_at) FROM expired`, before).Scan(ctx, pgdialect.Array(&leads), &before.Reached)
	if err != nil || len(leads) == 0 {
		return 0, err
	}
	_, err = tx.ExecContext(ctx, `
		DELETE FROM pseudonyms p WHERE lead_id IN (?) AND NOT EXISTS (SELECT FROM sessions WHERE lead_id = p.lead_id AND consent_state = 'granted')`,
		bun.List(leads))
	return int64(len(leads)), err
}

// expireLeads takes those that never said who they were, and have no session or card left.
func expireLeads(ctx context.Context, tx *postgres.Tx, before *cutoffs) (int64, error) {
	subject := &privacy.Subject{}
	err := tx.NewRaw(`
		SELECT array_agg(id), max(last_seen_at) FROM (
			SELECT id, last_seen_at FROM leads l WHERE last_seen_at >= ?reached AND last_seen_at < ?base AND person_id IS NULL
				AND NOT EXISTS (SELECT FROM sessions WHERE lead_id = l.id) AND NOT EXISTS (SELECT FROM crm_cards WHERE lead_id = l.id)
				AND NOT EXISTS (SELECT FROM submissions WHERE lead_id = l.id AND (person_id IS NOT NULL OR NOT processed))
			ORDER BY last_seen_at LIMIT 500 FOR UPDATE SKIP LOCKED
		) due`, before).Scan(ctx, pgdialect.Array(&subject.Leads), &before.Reached)
	if err != nil || len(subject.Leads) == 0 {
		return 0, err
	}
	if err := subject.Complete(ctx, tx); err != nil {
		return 0, err
	}
	counts, err := privacy.Holdings.Clear(ctx, tx, subject)
	return counts["leads"], err
}

// expireSpareKeys takes all but the newest of a lead's old visitor keys. A lead that has a person never expires,
// and each request with its cookie can add a key to it.
func expireSpareKeys(ctx context.Context, tx *postgres.Tx, before *cutoffs) (int64, error) {
	return tx.Affected(ctx, `
		DELETE FROM lead_keys WHERE matching_key_hash = ANY (ARRAY(
			SELECT matching_key_hash FROM (
				SELECT matching_key_hash, row_number() OVER (PARTITION BY lead_id ORDER BY created_at DESC) AS nth
				FROM lead_keys WHERE created_at < ?
			) AS old WHERE nth > ? LIMIT 20000))`, before.Base, keptKeys)
}

// expireContributors takes the ids of expired leads and submissions off the texts that they sent.
func expireContributors(ctx context.Context, tx *postgres.Tx, _ *cutoffs) (int64, error) {
	if err := labels.Lock(ctx, tx); err != nil {
		return 0, err
	}
	ofLabels, err := labels.ExpireContributors(ctx, tx)
	if err != nil {
		return 0, err
	}
	ofSightings, err := sightings.ExpireContributors(ctx, tx)
	return ofLabels + ofSightings, err
}

// expireStrayMoves takes those whose card never became known.
func expireStrayMoves(ctx context.Context, tx *postgres.Tx, before *cutoffs) (int64, error) {
	return tx.Affected(ctx, `
		DELETE FROM crm_moves m WHERE created_at < ?base AND NOT EXISTS (SELECT FROM crm_cards c WHERE (c.namespace, c.card) = (m.namespace, m.card))`, before)
}

// expireStrayOrders takes the refunds of sales that Cortex never had, such as renewals. They are nobody's, so no erasure finds them.
func expireStrayOrders(ctx context.Context, tx *postgres.Tx, before *cutoffs) (int64, error) {
	return tx.Affected(
		ctx,
		`DELETE FROM orders o WHERE created_at < ?base AND NOT EXISTS (SELECT FROM submissions WHERE id = o.submission_id)`,
		before,
	)
}

// repeat runs a step, in a transaction each time and in one replica at a time, until it finds nothing.
func repeat(ctx context.Context, db *postgres.DB, tenant uuid.UUID, step func(*postgres.Tx) (int64, error)) error {
	for {
		found, err := postgres.Get(ctx, db, tenant, func(tx *postgres.Tx) (int64, error) {
			if err := tx.Lock(ctx, "retention"); err != nil {
				return 0, err
			}
			return step(tx)
		})
		if err != nil || found == 0 {
			return err
		}
	}
}

// tenantsWithLeads hops along the primary key, from each tenant to the next.
func tenantsWithLeads(ctx context.Context, db *postgres.DB) (tenants []uuid.UUID, err error) {
	err = db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		return tx.NewRaw(`
			WITH RECURSIVE found (id) AS (
				SELECT ?0::uuid
				UNION ALL
				SELECT (SELECT tenant_id FROM leads WHERE tenant_id > found.id ORDER BY 1 LIMIT 1) FROM found WHERE id IS NOT NULL
			) SELECT id FROM found WHERE id > ?0`, uuid.Nil).Scan(ctx, &tenants)
	})
	return tenants, err
}
