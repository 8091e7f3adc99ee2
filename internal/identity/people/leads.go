package people

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/lists"
	"cortex/internal/platform/postgres"
)

// LeadIsGone is an SQL condition. It is true if the lead ?lead_id was erased, and nobody else had used it.
const LeadIsGone = `(
	EXISTS (SELECT FROM tombstones WHERE id = ?lead_id)
	AND NOT EXISTS (SELECT FROM lead_registry WHERE lead_id = ?lead_id))`

// Lead is what a fact says of a lead.
type Lead struct {
	ID              uuid.UUID `bun:"type:uuid"`
	ConsentState    facts.ConsentState
	SeenAt          time.Time
	MatchingKeyHash []byte
}

// LeadOf returns the lead that a fact is about.
func LeadOf(subject facts.Subject) Lead {
	return Lead{ID: subject.LeadID, ConsentState: subject.ConsentState, SeenAt: subject.OccurredAt}
}

// givenLeads has one row for each lead of ?leads, with the consent of the earliest fact about it.
const givenLeads = `
	SELECT id,
		(array_agg(consent_state ORDER BY seen_at))[1] AS consent_state,
		min(seen_at) AS seen_at,
		(array_remove(array_agg(matching_key_hash), NULL))[1] AS matching_key_hash
	FROM (?leads) AS facts (id, consent_state, seen_at, matching_key_hash)
	GROUP BY id`

// insertLeads goes in order of id, so that two transactions with the same new leads cannot deadlock.
const insertLeads = `
	INSERT INTO lead_registry (tenant_id, lead_id, consent_state, first_seen_at, matching_key_hash)
	SELECT current_tenant(), * FROM (` + givenLeads + `) given ORDER BY id
	ON CONFLICT DO NOTHING
	RETURNING lead_id`

// updateLeads writes only the rows that learn something, or whose expiry has not been put off for a day. It returns the
// leads that this tenant cannot see.
const updateLeads = `
	WITH given AS (` + givenLeads + `), updated AS (
		UPDATE lead_registry stored
		SET matching_key_hash = coalesce(stored.matching_key_hash, given.matching_key_hash),
			consent_state = CASE WHEN seen_at < first_seen_at THEN given.consent_state ELSE stored.consent_state END,
			first_seen_at = least(first_seen_at, seen_at),
			updated_at = now()
		FROM given
		WHERE lead_id = given.id AND (
			seen_at < first_seen_at
			OR (stored.matching_key_hash IS NULL AND given.matching_key_hash IS NOT NULL)
			OR updated_at < now() - interval '1 day')
	)
	SELECT id FROM given WHERE NOT EXISTS (SELECT FROM lead_registry WHERE lead_id = given.id)`

// RegisterLeads stores leads, whichever fact about each comes first. It creates no person. It fails with
// [broker.ErrCrossTenant] if one of them is another tenant's.
func RegisterLeads(ctx context.Context, tx *postgres.Tx, leads ...Lead) error {
	if len(leads) == 0 {
		return nil
	}
	var inserted []uuid.UUID
	if err := tx.NewRaw(insertLeads, postgres.Args{"leads": tx.NewValues(&leads)}).Scan(ctx, &inserted); err != nil {
		return fmt.Errorf("insert leads: %w", err)
	}
	_, known := lists.Partition(leads, func(lead Lead) bool { return slices.Contains(inserted, lead.ID) })
	if len(known) == 0 {
		return nil
	}

	var unseen []uuid.UUID
	if err := tx.NewRaw(updateLeads, postgres.Args{"leads": tx.NewValues(&known)}).Scan(ctx, &unseen); err != nil {
		return fmt.Errorf("update leads: %w", err)
	}
	if len(unseen) > 0 {
		return fmt.Errorf("%w: it names the lead %s", broker.ErrCrossTenant, unseen[0])
	}
	return nil
}
