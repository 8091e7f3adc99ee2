// Package links records what identity has decided: which person each submission belongs to, and which people have
// used each lead. Tracking never decides who somebody is, and never rewrites an event.
//
// Begin at [Handlers]. It is the last step of a form's path through tracking, and publishes the fact that sends the
// form on to a CRM.
package links

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/lists"
	"cortex/internal/platform/outbox"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/telemetry"
	"cortex/internal/shared/erasure"
	"cortex/internal/tracking/sealedforms"
)

// Handlers apply identity's answers, merges and unmerges from [facts.PeopleQueue]. Each batch is one transaction, whose
// number of statements does not depend on its size.
func Handlers(db *postgres.DB, out *outbox.Outbox, forms sealedforms.Inbox) []broker.Handler {
	h := handler{db: db, outbox: out, forms: forms}
	return []broker.Handler{
		broker.HandleBatches(h.applyAnswers, facts.PersonIdentified),
		broker.HandleBatches(h.applyRegroupings, facts.PersonMerged, facts.PersonUnmerged),
		broker.Handle(ignoreCorrection, facts.PersonCorrected),
	}
}

// ignoreCorrection takes a fact that the queue's binding also matches. Tracking holds no value that could be wrong.
func ignoreCorrection(context.Context, broker.Event[facts.Correction]) error { return nil }

type handler struct {
	db     *postgres.DB
	outbox *outbox.Outbox
	forms  sealedforms.Inbox
}

// change is the links of one fact. Each lead and submission keeps the highest version that it is given, so any order,
// repetition and batching of facts ends in the same state.
type change struct {
	facts.Links

	eventID  uuid.UUID
	factType string
	trace    telemetry.TraceParent
}

func changeOf[T any](event broker.Event[T], links facts.Links) change {
	return change{Links: links, eventID: event.ID, factType: event.Type, trace: event.Trace}
}

// answer is identity's answer to one sealed form.
type answer = broker.Event[facts.Identification]

func (h handler) applyAnswers(ctx context.Context, tenant uuid.UUID, answers []answer) error {
	changes := lists.Map(answers, func(a answer) change { return changeOf(a, a.Data.Links) })
	deliveries := lists.Map(answers, func(a answer) uuid.UUID { return a.Data.InboxID })

	return erasure.WithSharedLock(ctx, h.db, tenant, func(tx *postgres.Tx) error {
		// Two replicas may have answers to the same forms, and would lock their rows of the inbox in any order.
		if err := tx.Lock(ctx, "answers"); err != nil {
			return fmt.Errorf("wait for other answers: %w", err)
		}
		// This may wait for the inbox's worker, so it comes before any lock that the edge's writers need.
		if err := h.forms.MarkDelivered(ctx, tx, deliveries); err != nil {
			return err
		}
		if err := h.apply(ctx, tx, changes); err != nil {
			return err
		}
		return h.publishCompleted(ctx, tx, answers)
	})
}

func (h handler) applyRegroupings(
	ctx context.Context, tenant uuid.UUID, events []broker.Event[facts.Regrouping],
) error {
	changes := lists.Map(events, func(e broker.Event[facts.Regrouping]) change { return changeOf(e, e.Data.Links) })
	return h.db.InTenant(ctx, tenant, func(tx *postgres.Tx) error { return h.apply(ctx, tx, changes) })
}

// ApplyToLeads records the state of leads that a fact of another kind carries, such as an erasure.
func ApplyToLeads(ctx context.Context, tx *postgres.Tx, eventID uuid.UUID, factType string, links facts.Links) error {
	return linkLeads(ctx, tx, []change{{Links: links, eventID: eventID, factType: factType}})
}

// apply locks the leads before the submissions, and each in order of id. So do the edge's writers, which rules out a
// deadlock.
func (h handler) apply(ctx context.Context, tx *postgres.Tx, changes []change) error {
	if err := linkLeads(ctx, tx, changes); err != nil {
		return err
	}
	return h.linkSubmissions(ctx, tx, changes)
}

// requireErased fails unless each of the named rows that was not found has a tombstone. Otherwise a fact names another
// tenant's row.
func requireErased[Row any](
	ctx context.Context, tx *postgres.Tx, table string, named []uuid.UUID, found map[uuid.UUID]Row,
) error {
	_, missing := lists.Partition(named, func(id uuid.UUID) bool {
		_, isFound := found[id]
		return isFound
	})
	if len(missing) == 0 {
		return nil
	}
	erased, err := erasure.Among(ctx, tx, missing)
	if err != nil {
		return err
	}
	for _, id := range missing {
		if !erased[id] {
			return fmt.Errorf("%w: %s is not among its %s", broker.ErrCrossTenant, id, table)
		}
	}
	return nil
}
