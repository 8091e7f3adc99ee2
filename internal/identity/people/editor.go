// Package people stores who is who, and holds what every change to that has in common. Package matching decides; this
// package loads what a decision needs into an [Index], and has the steps that store one: merges, moves, the merge queue
// and the lineage.
//
// Every change is made through an [Editor], by one of these packages:
//
//	identify      a submission finds its person: load, decide, write
//	corrections   an operator merges, unmerges, detaches, resolves a candidate, or removes or corrects a value
//	erase         a person is erased, and stays erased when a late submission or a backup brings them back
//	settings      an operator changes a tenant's weights and placeholders
//	records       other services report leads, refusals of consent, CRM cards and orders
//	enrolments    a source reports an enrolment or its cancellation
package people

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/identity/matching"
	"cortex/internal/identity/vault"
	"cortex/internal/platform/outbox"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/erasure"
)

// Store is where people are kept.
type Store struct {
	DB     *postgres.DB
	Outbox *outbox.Outbox
	Vault  vault.Vault
	Holder *erasure.Holder
}

// Editor is a transaction that holds its tenant's lock. A tenant's decisions are made one at a time, so two replicas
// can never create two people for one.
type Editor struct {
	*postgres.Tx

	Store    Store
	Settings Settings
	// eventID is the fact that is being applied.
	eventID uuid.UUID
	// CommandID is the operator's command that is being applied, or zero if the change is automatic.
	CommandID uuid.UUID
}

// Edit commits what fn changes, unless fn fails. eventID is the fact that causes the change.
func (s Store) Edit(ctx context.Context, tenant, eventID uuid.UUID, fn func(*Editor) error) error {
	return s.DB.InTenant(ctx, tenant, func(tx *postgres.Tx) error {
		if err := tx.Lock(ctx, "identity decisions"); err != nil {
			return fmt.Errorf("take the tenant's lock: %w", err)
		}
		settings, err := settingsInForce(ctx, tx)
		if err != nil {
			return err
		}
		return fn(&Editor{Tx: tx, Store: s, Settings: settings, eventID: eventID})
	})
}

// ForEvent returns the same transaction, for changes that another fact causes.
func (e *Editor) ForEvent(eventID uuid.UUID) *Editor {
	other := *e
	other.eventID = eventID
	return &other
}

// Automatic returns the same transaction, for steps that follow from a command but are the matcher's own. They are
// then not recorded as the operator's.
func (e *Editor) Automatic() *Editor {
	automatic := *e
	automatic.CommandID = uuid.Nil
	return &automatic
}

// NewMatcher returns a matcher with the tenant's weights, which knows nothing yet of who else holds a contact.
func (e *Editor) NewMatcher() matching.Matcher {
	return matching.Matcher{Weights: e.Settings.Weights, Now: time.Now()}
}

// Grounds returns evidence in the form in which it is stored and published.
func (e *Editor) Grounds(evidence matching.Evidence) facts.Grounds {
	return facts.Grounds{
		Signal:         string(evidence.Signal),
		Confidence:     evidence.Confidence,
		WeightsVersion: e.Settings.Version,
	}
}

// IsErased reports whether a person, a submission or a lead has a tombstone.
func (e *Editor) IsErased(ctx context.Context, id uuid.UUID) (bool, error) {
	erasureID, err := erasure.Find(ctx, e.Tx, id)
	return erasureID != uuid.Nil, err
}

var (
	// ManualEvidence is for what an operator decided.
	ManualEvidence = matching.Evidence{Signal: matching.Manual, Confidence: 1}
	// NoEvidence is for people whom the matcher separates because what joined them no longer holds.
	NoEvidence = matching.Evidence{Signal: matching.NoSignal}
)
