package retention

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/platform/postgres"
	"cortex/internal/tracking/discovery"
	"cortex/internal/tracking/labels"
	"cortex/internal/tracking/privacy"
)

// steps run in this order for each tenant, since a lead expires only after its sessions.
var steps = []step{
	{name: "sessions", expireBatch: expireSessions},
	{name: "leads", expireBatch: expireLeads},
	{name: "spare visitor keys", expireBatch: expireSpareKeys},
	{name: "orphaned moves", expireBatch: expireOrphanedMoves},
	{name: "orphaned orders", expireBatch: expireOrphanedOrders},
	{name: "contributors", expireBatch: expireContributors},
}

// deleteSessions deletes a batch of sessions, and returns their leads and the last one's start.
//
// Past the base period, a session stays only if it had consent to analytics, is within the longer period, and its
// browser has not since refused. The session in which it refused is the proof, so the oldest go first. A consented
// session takes its events with it, since their partition may not be due yet.
const deleteSessions = `
	WITH expired AS (
		DELETE FROM sessions
		WHERE id = ANY (ARRAY(
			SELECT id FROM sessions s
			WHERE started_at >= ?reached AND started_at < ?base AND last_seen_at < ?base
				AND (
					consent_state <> 'granted'
					OR last_seen_at < ?consented
					OR EXISTS (SELECT FROM leads WHERE id = s.lead_id AND consent->>'analytics' = 'denied')
					OR EXISTS (
						SELECT FROM sessions
						WHERE lead_id = s.lead_id AND started_at > s.started_at AND consent_state = 'denied'
					)
				)
			ORDER BY started_at
			LIMIT 1000
		))
		RETURNING id, lead_id, started_at, consent_state
	), events AS (
		DELETE FROM events e
		USING expired s
		WHERE s.consent_state = 'granted' AND e.consented AND e.occurred_at < ?base
			AND e.lead_id = s.lead_id AND e.session_id = s.id
	)
	SELECT array_agg(lead_id), max(started_at) FROM expired`

// deleteUnusedPseudonyms deletes those of some leads that have no consented session left.
const deleteUnusedPseudonyms = `
	DELETE FROM pseudonyms p
	WHERE lead_id IN (?)
		AND NOT EXISTS (SELECT FROM sessions WHERE lead_id = p.lead_id AND consent_state = 'granted')`

func expireSessions(ctx context.Context, tx *postgres.Tx, run *progress) (int64, error) {
	var leads []uuid.UUID // It has one entry for each session.
	args := postgres.Args{"reached": run.reached, "base": run.base, "consented": run.consented}
	if err := tx.NewRaw(deleteSessions, args).Scan(ctx, pgdialect.Array(&leads), &run.reached); err != nil {
		return 0, err
	}
	if len(leads) == 0 {
		return 0, nil
	}
	if _, err := tx.ExecContext(ctx, deleteUnusedPseudonyms, bun.List(leads)); err != nil {
		return 0, fmt.Errorf("delete their pseudonyms: %w", err)
	}
	return int64(len(leads)), nil
}

// lockExpiredLeads returns a batch of the leads that never said who they were, and have no session or card left.
// It also returns when the last of them was seen.
const lockExpiredLeads = `
	SELECT array_agg(id), max(last_seen_at)
	FROM (
		SELECT id, last_seen_at FROM leads l
		WHERE last_seen_at >= ?reached AND last_seen_at < ?base
			AND person_id IS NULL
			AND NOT EXISTS (SELECT FROM sessions WHERE lead_id = l.id)
			AND NOT EXISTS (SELECT FROM crm_cards WHERE lead_id = l.id)
			AND NOT EXISTS (SELECT FROM submissions WHERE lead_id = l.id AND (person_id IS NOT NULL OR NOT processed))
		ORDER BY last_seen_at
		LIMIT 500
		FOR UPDATE SKIP LOCKED
	) due`

// expireLeads deletes from the same tables as an erasure does.
func expireLeads(ctx context.Context, tx *postgres.Tx, run *progress) (int64, error) {
	subject := &privacy.Subject{}
	args := postgres.Args{"reached": run.reached, "base": run.base}
	if err := tx.NewRaw(lockExpiredLeads, args).Scan(ctx, pgdialect.Array(&subject.Leads), &run.reached); err != nil {
		return 0, err
	}
	if len(subject.Leads) == 0 {
		return 0, nil
	}
	if err := subject.Expand(ctx, tx); err != nil {
		return 0, err
	}
	counts, err := privacy.Holdings.Clear(ctx, tx, subject)
	if err != nil {
		return 0, err
	}
	return counts["leads"], nil
}

// keptKeys is how many visitor keys a lead keeps past the base period. A browser has one for each site.
const keptKeys = 20

const deleteSpareKeys = `
	DELETE FROM lead_keys
	WHERE matching_key_hash = ANY (ARRAY(
		SELECT matching_key_hash
		FROM (
			SELECT matching_key_hash, row_number() OVER (PARTITION BY lead_id ORDER BY created_at DESC) AS nth
			FROM lead_keys
			WHERE created_at < ?base
		) AS old
		WHERE nth > ?kept
		LIMIT 20000
	))`

// expireSpareKeys deletes all but the newest of a lead's old visitor keys. A lead that has a person never expires,
// and each request with its cookie can add a key to it.
func expireSpareKeys(ctx context.Context, tx *postgres.Tx, run *progress) (int64, error) {
	return tx.Affected(ctx, deleteSpareKeys, postgres.Args{"base": run.base, "kept": keptKeys})
}

// expireOrphanedMoves deletes a CRM's moves of cards that never became known.
func expireOrphanedMoves(ctx context.Context, tx *postgres.Tx, run *progress) (int64, error) {
	return tx.Affected(ctx, `
		DELETE FROM crm_moves m
		WHERE created_at < ?
			AND NOT EXISTS (SELECT FROM crm_cards c WHERE (c.namespace, c.card) = (m.namespace, m.card))`, run.base)
}

// expireOrphanedOrders deletes the refunds of sales that Cortex never had, such as renewals. They are nobody's, so no
// erasure finds them.
func expireOrphanedOrders(ctx context.Context, tx *postgres.Tx, run *progress) (int64, error) {
	return tx.Affected(ctx, `
		DELETE FROM orders o
		WHERE created_at < ?
			AND NOT EXISTS (SELECT FROM submissions WHERE id = o.submission_id)`, run.base)
}

// expireContributors takes the ids of expired leads and submissions off the texts that they sent.
func expireContributors(ctx context.Context, tx *postgres.Tx, _ *progress) (int64, error) {
	if err := labels.Lock(ctx, tx); err != nil {
		return 0, fmt.Errorf("lock the totals: %w", err)
	}
	ofLabels, err := labels.ExpireContributors(ctx, tx)
	if err != nil {
		return 0, err
	}
	ofSightings, err := discovery.ExpireContributors(ctx, tx)
	if err != nil {
		return 0, err
	}
	return ofLabels + ofSightings, nil
}
