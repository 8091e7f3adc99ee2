package people

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/erasure"
)

// NoteConsent keeps only refusals. A banner cannot grant anything for a person,
// since somebody else may be at the keyboard.
func (s Store) NoteConsent(ctx context.Context, event broker.Event[facts.ConsentChange]) error {
	now, before := event.Data.Consent, event.Data.Previous
	return erasure.WithSharedLock(ctx, s.DB, event.Tenant, func(tx *postgres.Tx) error {
		// An erased browser that stays for somebody else still has their refusals.
		var gone bool
		if err := tx.NewRaw(`SELECT `+LeadIsGone, event.Data.LeadID).Scan(ctx, &gone); err != nil || gone {
			return err
		}
		if err := register(ctx, tx, event.Data.Subject, nil); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `
			INSERT INTO consent_withdrawals (tenant_id, lead_id, withdrawn_at, received_at, part)
			SELECT current_tenant(), ?, ?, ?, part FROM (VALUES ('analytics', ?, ?), ('ads', ?, ?)) AS parts (part, now, before)
			WHERE now = 'denied' AND before <> 'denied'
			ON CONFLICT DO NOTHING`, event.Data.LeadID, event.Data.OccurredAt, event.Time, now.Analytics, before.Analytics, now.Ads, before.Ads)
		return err
	})
}

// LeadIsGone is true if the lead ?0 was erased, and nobody else had used it.
const LeadIsGone = `EXISTS (SELECT FROM tombstones WHERE id = ?0) AND NOT EXISTS (SELECT FROM lead_registry WHERE lead_id = ?0)`

// register works whichever fact about the lead comes first. It keeps the consent of the earliest.
func register(ctx context.Context, tx *postgres.Tx, lead facts.Subject, keyHash []byte) error {
	added, err := tx.Affected(ctx, `
		INSERT INTO lead_registry (tenant_id, lead_id, consent_state, first_seen_at, matching_key_hash) VALUES (current_tenant(), ?, ?, ?, ?)
		ON CONFLICT DO NOTHING`, lead.LeadID, lead.ConsentState, lead.OccurredAt, keyHash)
	if err != nil || added == 1 {
		return err
	}
	err = tx.NewRaw(`
		UPDATE lead_registry SET matching_key_hash = coalesce(matching_key_hash, ?3), first_seen_at = least(first_seen_at, ?2),
			consent_state = CASE WHEN ?2 < first_seen_at THEN ?1 ELSE consent_state END, updated_at = now()
		WHERE lead_id = ?0 RETURNING true`, lead.LeadID, lead.ConsentState, lead.OccurredAt, keyHash).Scan(ctx, new(bool))
	if errors.Is(err, sql.ErrNoRows) { // the row is there, and this tenant cannot see it
		return fmt.Errorf("%w: it names the lead %s", broker.ErrCrossTenant, lead.LeadID)
	}
	return err
}
