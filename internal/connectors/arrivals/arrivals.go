// Package arrivals commits what comes from outside, once however often it comes, as facts for the other services.
// Those facts wait in the connectors' inbox until their readers have confirmed them.
package arrivals

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/tink-crypto/tink-go/v2/tink"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/keyring"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/erasure"
	"cortex/internal/shared/pii"
	"cortex/internal/shared/sealing"
)

// Desk takes arrivals in.
type Desk struct {
	DB       *postgres.DB
	Hasher   keyring.Hasher
	Sealer   tink.HybridEncrypt
	Attester tink.Signer
	// WakeInbox is called after new arrivals are committed.
	WakeInbox func()
}

// NewDesk returns one with its keys, and as yet no database. Until it is given
// an inbox to wake, the connectors service finds its arrivals by polling.
func NewDesk(keys keyring.Dir) (desk Desk, err error) {
	desk.WakeInbox = func() {}
	var errs [3]error
	desk.Hasher, errs[0] = keys.ConnectorsHasher()
	desk.Sealer, errs[1] = keys.Sealer()
	desk.Attester, errs[2] = keys.Attester()
	return desk, cmp.Or(errs[:]...)
}

// Arrival is one thing that happened.
type Arrival struct {
	// ID is from [Desk.ID]. SubmissionID is the submission that it is or is about, if any.
	ID, SubmissionID uuid.UUID
	// Facts is called only if the arrival is new. It is nil for one that only gives a submission another id.
	Facts func() ([]broker.Fact, error)
}

// ID is equal for equal parts. They may be personal data, so it is a keyed hash.
func (d Desk) ID(tenant uuid.UUID, parts ...string) uuid.UUID {
	return uuid.UUID(d.Hasher.Hash(tenant, "arrival", fmt.Sprintf("%q", parts)))
}

// Renew is for an id that several events share. It returns another if the id was erased before this
// event happened, so that somebody who comes back is heard, and a retry of what was erased is not.
func (d Desk) Renew(ctx context.Context, tenant, id uuid.UUID, at time.Time) (uuid.UUID, error) {
	return postgres.Get(ctx, d.DB, tenant, func(tx *postgres.Tx) (uuid.UUID, error) {
		for {
			erasureID, err := erasure.Find(ctx, tx, id)
			if err != nil || erasureID == uuid.Nil || !at.After(ids.Time(erasureID)) {
				return id, err
			}
			id = d.ID(tenant, id.String())
		}
	})
}

// Contact returns the fact for somebody's data, sealed to identity under a signed word on how it was acquired.
func (d Desk) Contact(
	tenant uuid.UUID,
	contact facts.Contact,
	mode sealing.Mode,
	person []pii.Field,
) (_ broker.Fact, err error) {
	contact.Consent = cmp.Or(contact.Consent, facts.NoConsent)
	if mode == sealing.Declared { // which needs nobody's word
		contact.Sealed, err = sealing.Seal(d.Sealer, tenant, contact.SubmissionID, person)
	} else {
		contact.Sealed, err = sealing.SealVerified(d.Sealer, d.Attester, tenant, contact.SubmissionID, mode, person)
	}
	if contact.Channel == facts.Import {
		return facts.ContactImported.With(contact), err
	}
	return facts.ContactReceived.With(contact), err
}

// Accept commits the arrivals that are new, and whose person has not been erased.
// If then is not nil, it runs in the same transaction, and is told how many they were.
func (d Desk) Accept(
	ctx context.Context,
	tenant, source uuid.UUID,
	arrivals []Arrival,
	then func(tx *postgres.Tx, fresh int) error,
) error {
	return erasure.WithSharedLock(ctx, d.DB, tenant, func(tx *postgres.Tx) error {
		fresh, err := d.AcceptIn(ctx, tx, source, arrivals)
		if err != nil || then == nil {
			return err
		}
		return then(tx, fresh)
	})
}

// AcceptIn is [Desk.Accept] within a transaction of [erasure.SkipIfErased]. It returns how many arrivals were new.
func (d Desk) AcceptIn(ctx context.Context, tx *postgres.Tx, source uuid.UUID, arrivals []Arrival) (int, error) {
	var (
		keys, submissions, fresh []uuid.UUID
		byID                     = map[uuid.UUID]Arrival{}
	)
	for _, a := range arrivals {
		keys, submissions, byID[a.ID] = append(keys, a.ID), append(submissions, a.SubmissionID), a
	}
	err := tx.NewRaw(`
		INSERT INTO arrivals (tenant_id, source_id, id, submission_id)
		SELECT current_tenant(), ?, id, nullif(submission, ?) FROM unnest(?::uuid[], ?::uuid[]) AS a (id, submission)
		WHERE NOT EXISTS (SELECT FROM tombstones t WHERE t.id = a.submission) ORDER BY id
		ON CONFLICT DO NOTHING RETURNING id`, source, uuid.Nil, pgdialect.Array(keys), pgdialect.Array(submissions)).Scan(ctx, &fresh)
	if err != nil {
		return 0, err
	}
	accepted := make([]Arrival, len(fresh))
	for i, id := range fresh {
		accepted[i] = byID[id]
	}
	return len(fresh), d.hold(ctx, tx, accepted)
}

// hold puts the facts of some new arrivals in the inbox.
func (d Desk) hold(ctx context.Context, tx *postgres.Tx, accepted []Arrival) error {
	var rows []heldFact
	now := time.Now()
	for _, arrival := range accepted {
		if arrival.Facts == nil {
			continue
		}
		own, err := arrival.Facts()
		if err != nil {
			return err
		}
		for _, fact := range own {
			row, err := newHeldFact(tx.Tenant, arrival.SubmissionID, fact, now)
			if err != nil {
				return err
			}
			rows = append(rows, row)
		}
	}
	if len(rows) == 0 {
		return nil
	}
	tx.AfterCommit(d.WakeInbox)
	if _, err := tx.NewInsert().Model(&rows).Returning("NULL").Exec(ctx); err != nil {
		return fmt.Errorf("add to the inbox: %w", err)
	}
	return nil
}
