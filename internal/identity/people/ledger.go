// Package people makes every change to who is who: it gives submissions their
// person, merges and parts people, and keeps the review queue. The matcher
// decides; this stores the decision with its grounds, and announces it.
package people

import (
	"context"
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

// Ledger is a transaction that holds its tenant's lock. A tenant's decisions are
// made one at a time, so two replicas can never mint two people for one.
type Ledger struct {
	*postgres.Tx

	store    Store
	settings Settings
	// cause is the fact being applied, and command the operator's request, if it is one.
	cause, command uuid.UUID
}

// Change commits what fn does on account of one fact.
func (s Store) Change(ctx context.Context, tenant, cause uuid.UUID, fn func(*Ledger) error) error {
	return s.DB.InTenant(ctx, tenant, func(tx *postgres.Tx) (err error) {
		ledger := &Ledger{Tx: tx, store: s, cause: cause}
		if err := tx.Lock(ctx, "identity decisions"); err != nil {
			return err
		}
		if err := ledger.loadSettings(ctx); err != nil {
			return err
		}
		return fn(ledger)
	})
}

// asMatcher returns the same transaction for steps that follow from a command but are the matcher's own, and so must
// not read as the operator's.
func (l *Ledger) asMatcher() *Ledger {
	automatic := *l
	automatic.command = uuid.Nil
	return &automatic
}

func (l *Ledger) exec(ctx context.Context, statement string, args ...any) error {
	_, err := l.ExecContext(ctx, statement, args...)
	return err
}

func (l *Ledger) matcher(reach map[string]matching.Reach) matching.Matcher {
	return matching.Matcher{Weights: l.settings.Weights, Now: time.Now(), Reach: reach}
}

func (l *Ledger) grounds(evidence matching.Evidence) facts.Grounds {
	return facts.Grounds{
		Signal:         string(evidence.Signal),
		Confidence:     evidence.Confidence,
		WeightsVersion: l.settings.Version,
	}
}

// byHand is the evidence of what an operator decided.
var byHand = matching.Evidence{Signal: matching.Manual, Confidence: 1}
