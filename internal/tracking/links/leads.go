package links

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
	"cortex/internal/tracking/totals"
)

// SharingState says whether a lead's browsing can be put down to one person.
type SharingState string

// The sharing states.
const (
	Single SharingState = "single"
	Shared SharingState = "shared"
)

// ownerOf returns the person whom a lead's browsing belongs to. A browser that several people have used has none.
func ownerOf(link facts.LeadLink) (SharingState, uuid.NullUUID) {
	switch {
	case link.Shared || len(link.People) > 1:
		return Shared, uuid.NullUUID{}
	case len(link.People) == 1:
		return Single, uuid.NullUUID{UUID: link.People[0].PersonID, Valid: true}
	default:
		return Single, uuid.NullUUID{}
	}
}

// The statements of [change.linkLead], which sends them in one round trip.
const (
	// recountIfSharingChanges queues the lead's submissions, since a shared browser's visits credit no campaign.
	recountIfSharingChanges = totals.Recount + `
		lead_id = (SELECT id FROM leads WHERE id = ?lead_id AND sharing_state <> ?sharing_state);`

	updateLead = `
		UPDATE leads
		SET sharing_state = ?sharing_state, person_id = ?person_id, identity_version = ?version, updated_at = now()
		WHERE id = ?lead_id;`

	// replaceIdentities leaves the lead with one row for each person who has used it.
	replaceIdentities = `
		WITH bindings AS (
			SELECT * FROM jsonb_to_recordset(?people) AS (person_id uuid, submission_id uuid, bound_at timestamptz)
		), removed AS (
			DELETE FROM lead_identities
			WHERE lead_id = ?lead_id AND person_id NOT IN (SELECT person_id FROM bindings)
		)
		INSERT INTO lead_identities AS i (tenant_id, lead_id, person_id, bound_at, bound_session_id)
		SELECT current_tenant(), ?lead_id, b.person_id, b.bound_at,
			(SELECT session_id FROM submissions WHERE id = b.submission_id)
		FROM bindings b
		ON CONFLICT (tenant_id, lead_id, person_id) DO UPDATE
		SET bound_at = excluded.bound_at, bound_session_id = excluded.bound_session_id
		WHERE i.bound_at <> excluded.bound_at;`

	appendToJournal = `
		INSERT INTO lead_identity_journal (tenant_id, lead_id, source_event_id, fact_type, version, people)
		VALUES (current_tenant(), ?lead_id, ?event_id, ?fact_type, ?version, jsonb_array_length(?people))`
)

func (c change) linkLead(ctx context.Context, link facts.LeadLink) error {
	isNewer, err := c.lockIfNewer(ctx, "leads", link.LeadID)
	if err != nil {
		return err
	}
	if !isNewer {
		return nil
	}

	state, person := ownerOf(link)
	_, err = c.tx.ExecContext(ctx, recountIfSharingChanges+updateLead+replaceIdentities+appendToJournal, postgres.Args{
		"lead_id":       link.LeadID,
		"sharing_state": state,
		"person_id":     person,
		"version":       c.Version,
		"people":        append([]facts.Binding{}, link.People...), // A nil slice would not be a JSON array.
		"event_id":      c.eventID,
		"fact_type":     c.factType,
	})
	if err != nil {
		return fmt.Errorf("link the lead: %w", err)
	}
	return nil
}
