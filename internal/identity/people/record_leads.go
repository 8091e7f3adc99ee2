package people

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/erasure"
)

// LeadIsGone is an SQL condition. It is true if the lead ?lead_id was erased, and nobody else had used it.
const LeadIsGone = `(
	EXISTS (SELECT FROM tombstones WHERE id = ?lead_id)
	AND NOT EXISTS (SELECT FROM lead_registry WHERE lead_id = ?lead_id))`

// RegisterLeads stores a batch of anonymous leads. It creates no person.
func (s Store) RegisterLeads(ctx context.Context, tenant uuid.UUID, events []broker.Event[facts.NewLead]) error {
	inserted, err := s.insertNewLeads(ctx, tenant, events)
	if err != nil {
		return err
	}

	// The rest are erased, or known from another fact. Each has a transaction of its own, since locking several of them
	// could deadlock with a merge.
	for _, event := range events {
		lead := event.Data
		if slices.Contains(inserted, lead.LeadID) {
			continue
		}
		err := erasure.SkipIfErased(ctx, s.DB, tenant, []uuid.UUID{lead.LeadID}, func(tx *postgres.Tx) error {
			return registerLead(ctx, tx, lead.Subject, lead.MatchingKeyHash)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// insertNewLeads stores, with one statement, the leads that are neither known nor erased. It returns their ids.
func (s Store) insertNewLeads(
	ctx context.Context, tenant uuid.UUID, events []broker.Event[facts.NewLead],
) ([]uuid.UUID, error) {
	// The fields are in the order of the statement's columns.
	type row struct {
		LeadID          uuid.UUID `bun:"type:uuid"`
		ConsentState    facts.ConsentState
		FirstSeenAt     time.Time
		MatchingKeyHash []byte
	}
	rows := make([]row, len(events))
	for i, event := range events {
		rows[i] = row{
			LeadID:          event.Data.LeadID,
			ConsentState:    event.Data.ConsentState,
			FirstSeenAt:     event.Data.OccurredAt,
			MatchingKeyHash: event.Data.MatchingKeyHash,
		}
	}

	var inserted []uuid.UUID
	err := erasure.WithSharedLock(ctx, s.DB, tenant, func(tx *postgres.Tx) error {
		return tx.NewRaw(`
			INSERT INTO lead_registry (tenant_id, lead_id, consent_state, first_seen_at, matching_key_hash)
			SELECT current_tenant(), *
			FROM (?) AS new_leads (lead_id)
			WHERE NOT EXISTS (SELECT FROM tombstones WHERE id = lead_id)
			ORDER BY lead_id
			ON CONFLICT DO NOTHING
			RETURNING lead_id`,
			tx.NewValues(&rows)).Scan(ctx, &inserted)
	})
	if err != nil {
		return nil, fmt.Errorf("insert new leads: %w", err)
	}
	return inserted, nil
}

// registerLead stores a lead, whichever fact about it comes first. It keeps the consent of the earliest.
func registerLead(ctx context.Context, tx *postgres.Tx, lead facts.Subject, matchingKeyHash []byte) error {
	args := postgres.Args{
		"lead_id":           lead.LeadID,
		"consent_state":     lead.ConsentState,
		"seen_at":           lead.OccurredAt,
		"matching_key_hash": matchingKeyHash,
	}
	inserted, err := tx.Affected(ctx, `
		INSERT INTO lead_registry (tenant_id, lead_id, consent_state, first_seen_at, matching_key_hash)
		VALUES (current_tenant(), ?lead_id, ?consent_state, ?seen_at, ?matching_key_hash)
		ON CONFLICT DO NOTHING`,
		args)
	if err != nil {
		return fmt.Errorf("insert the lead: %w", err)
	}
	if inserted == 1 {
		return nil
	}

	updated, err := tx.Affected(ctx, `
		UPDATE lead_registry
		SET matching_key_hash = coalesce(matching_key_hash, ?matching_key_hash),
			consent_state = CASE WHEN ?seen_at < first_seen_at THEN ?consent_state ELSE consent_state END,
			first_seen_at = least(first_seen_at, ?seen_at),
			updated_at = now()
		WHERE lead_id = ?lead_id`,
		args)
	if err != nil {
		return fmt.Errorf("update the lead: %w", err)
	}
	if updated == 0 { // The row exists, and this tenant cannot see it.
		return fmt.Errorf("%w: it names the lead %s", broker.ErrCrossTenant, lead.LeadID)
	}
	return nil
}
