package links

import (
	"context"
	"fmt"
	"maps"
	"slices"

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

// storedLead is a lead as it was before a batch.
type storedLead struct {
	ID              uuid.UUID
	IdentityVersion int64
	SharingState    SharingState
}

// leadState is what a lead is to become.
type leadState struct {
	Version      int64         `json:"version"`
	SharingState SharingState  `json:"sharing_state"`
	PersonID     uuid.NullUUID `json:"person_id"`

	people []facts.Binding
}

// journalEntry is a row of lead_identity_journal.
type journalEntry struct {
	LeadID   uuid.UUID `json:"lead_id"`
	EventID  uuid.UUID `json:"event_id"`
	FactType string    `json:"fact_type"`
	Version  int64     `json:"version"`
	People   int       `json:"people"`
}

// newerLeads applies the changes in order. It returns the last state of each lead that they changed, and an entry for
// each time that they did. A lead that is not stored has been erased, and nothing is newer than an erasure.
func newerLeads(stored map[uuid.UUID]storedLead, changes []change) (map[uuid.UUID]leadState, []journalEntry) {
	states := map[uuid.UUID]leadState{}
	var journal []journalEntry
	for _, c := range changes {
		for _, link := range c.Leads {
			before, isStored := stored[link.LeadID]
			if !isStored || c.Version <= max(before.IdentityVersion, states[link.LeadID].Version) {
				continue
			}
			sharing, person := ownerOf(link)
			states[link.LeadID] = leadState{
				Version: c.Version, SharingState: sharing, PersonID: person, people: link.People,
			}
			journal = append(journal, journalEntry{
				LeadID:   link.LeadID,
				EventID:  c.eventID,
				FactType: c.factType,
				Version:  c.Version,
				People:   len(link.People),
			})
		}
	}
	return states, journal
}

func linkLeads(ctx context.Context, tx *postgres.Tx, changes []change) error {
	stored, err := lockLeads(ctx, tx, changes)
	if err != nil {
		return err
	}
	states, journal := newerLeads(stored, changes)
	if len(states) == 0 {
		return nil
	}
	if err := storeLeads(ctx, tx, states, journal); err != nil {
		return err
	}

	// A shared browser's visits credit no campaign, so a change in its sharing changes what its submissions count as.
	var sharingChanged []uuid.UUID
	for id, state := range states {
		if state.SharingState != stored[id].SharingState {
			sharingChanged = append(sharingChanged, id)
		}
	}
	if len(sharingChanged) == 0 {
		return nil
	}
	if _, err := tx.ExecContext(ctx, totals.Recount+`lead_id = ANY (?)`, postgres.Keys(sharingChanged)); err != nil {
		return fmt.Errorf("queue the leads' recounts: %w", err)
	}
	return nil
}

// lockLeads locks and returns the leads that the changes name, except those that have been erased.
func lockLeads(ctx context.Context, tx *postgres.Tx, changes []change) (map[uuid.UUID]storedLead, error) {
	var named []uuid.UUID
	for _, c := range changes {
		for _, link := range c.Leads {
			named = append(named, link.LeadID)
		}
	}
	var rows []storedLead
	err := tx.NewRaw(`
		SELECT id, identity_version, sharing_state
		FROM leads
		WHERE tenant_id = ? AND id = ANY (?)
		ORDER BY id
		FOR NO KEY UPDATE`,
		tx.Tenant, postgres.Keys(named)).Scan(ctx, &rows)
	if err != nil {
		return nil, fmt.Errorf("lock the leads: %w", err)
	}
	stored := make(map[uuid.UUID]storedLead, len(rows))
	for _, row := range rows {
		stored[row.ID] = row
	}
	return stored, requireErased(ctx, tx, "leads", named, stored)
}

// The statements of [storeLeads], which sends them in one round trip.
const (
	// updateLeads takes ?states as an object, with each lead's id for a key. That needs no join, so no plan is slow.
	updateLeads = `
		UPDATE leads
		SET updated_at = now(), (sharing_state, person_id, identity_version) = (
			SELECT * FROM jsonb_to_record(?states::jsonb -> id::text)
				AS (sharing_state text, person_id uuid, version bigint))
		WHERE tenant_id = ?tenant_id AND id = ANY (?lead_ids);`

	// replaceIdentities leaves each lead with one row for each person who has used it.
	replaceIdentities = `
		WITH bindings AS (
			SELECT * FROM jsonb_to_recordset(?bindings)
				AS (lead_id uuid, person_id uuid, submission_id uuid, bound_at timestamptz)
		), removed AS (
			DELETE FROM lead_identities
			WHERE tenant_id = ?tenant_id AND lead_id = ANY (?lead_ids)
				AND (lead_id, person_id) NOT IN (SELECT lead_id, person_id FROM bindings)
		)
		INSERT INTO lead_identities AS i (tenant_id, lead_id, person_id, bound_at, bound_session_id)
		SELECT ?tenant_id, b.lead_id, b.person_id, b.bound_at,
			(SELECT session_id FROM submissions WHERE tenant_id = ?tenant_id AND id = b.submission_id)
		FROM bindings b
		ON CONFLICT (tenant_id, lead_id, person_id) DO UPDATE
		SET bound_at = excluded.bound_at, bound_session_id = excluded.bound_session_id
		WHERE i.bound_at <> excluded.bound_at;`

	appendToJournal = `
		INSERT INTO lead_identity_journal (tenant_id, lead_id, source_event_id, fact_type, version, people)
		SELECT ?tenant_id, *
		FROM jsonb_to_recordset(?journal)
			AS (lead_id uuid, event_id uuid, fact_type text, version bigint, people integer)`
)

func storeLeads(ctx context.Context, tx *postgres.Tx, states map[uuid.UUID]leadState, journal []journalEntry) error {
	type leadBinding struct {
		facts.Binding

		LeadID uuid.UUID `json:"lead_id"`
	}
	bindings := []leadBinding{} // A nil slice would not be a JSON array.
	for id, state := range states {
		for _, binding := range state.people {
			bindings = append(bindings, leadBinding{Binding: binding, LeadID: id})
		}
	}
	_, err := tx.ExecContext(ctx, updateLeads+replaceIdentities+appendToJournal, postgres.Args{
		"tenant_id": tx.Tenant,
		"lead_ids":  postgres.Keys(slices.Collect(maps.Keys(states))),
		"states":    states,
		"bindings":  bindings,
		"journal":   journal,
	})
	if err != nil {
		return fmt.Errorf("link the leads: %w", err)
	}
	return nil
}
