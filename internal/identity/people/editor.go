// Package people makes every change to who is who. Package matching decides; this package loads what a decision needs,
// stores the decision with its grounds, and publishes it.
//
// Every change is made through an [Editor]. Begin with [Editor.Identify], which gives a submission its person.
// The files are grouped by the first word of their names:
//
//	identify   a submission finds its person: load, decide, write
//	correct    an operator merges, unmerges, detaches, resolves a candidate or removes a value
//	erase      a person is erased, and stays erased when a late submission or a backup brings them back
//	settings   a tenant's weights and placeholders
//	record     what other services report: leads, refusals of consent, CRM cards and orders
//
// The other files hold what those groups share, such as commands, profiles, merges and the merge queue.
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

	store    Store
	settings Settings
	// eventID is the fact that is being applied.
	eventID uuid.UUID
	// commandID is the operator's command that is being applied, or zero if the change is automatic.
	commandID uuid.UUID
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
		return fn(&Editor{Tx: tx, store: s, settings: settings, eventID: eventID})
	})
}

// automatic returns the same transaction, for steps that follow from a command but are the matcher's own. They are
// then not recorded as the operator's.
func (e *Editor) automatic() *Editor {
	automatic := *e
	automatic.commandID = uuid.Nil
	return &automatic
}

// newMatcher returns a matcher with the tenant's weights, which knows nothing yet of who else holds a contact.
func (e *Editor) newMatcher() matching.Matcher {
	return matching.Matcher{Weights: e.settings.Weights, Now: time.Now()}
}

// grounds returns evidence in the form in which it is stored and published.
func (e *Editor) grounds(evidence matching.Evidence) facts.Grounds {
	return facts.Grounds{
		Signal:         string(evidence.Signal),
		Confidence:     evidence.Confidence,
		WeightsVersion: e.settings.Version,
	}
}

// isErased reports whether a person, a submission or a lead has a tombstone.
func (e *Editor) isErased(ctx context.Context, id uuid.UUID) (bool, error) {
	erasureID, err := erasure.Find(ctx, e.Tx, id)
	return erasureID != uuid.Nil, err
}

var (
	// manualEvidence is for what an operator decided.
	manualEvidence = matching.Evidence{Signal: matching.Manual, Confidence: 1}
	// noEvidence is for people whom the matcher separates because what joined them no longer holds.
	noEvidence = matching.Evidence{Signal: matching.NoSignal}
)
