package records

import (
	"cmp"
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/identity/people"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/postgres"
)

// RecordOrder stores an approved or refunded order. An approved one makes its buyer enrolled.
//
// An order that names only a person is tied to one of their submissions, and published again with it. Only identity can
// do that, since the id may be of somebody who has been merged. From then on the order follows that submission, as a
// checkout's does.
func (r Recorder) RecordOrder(ctx context.Context, event broker.Event[facts.Order]) error {
	order := event.Data
	order.At = cmp.Or(order.At, event.Time)
	isRefund := event.Type == string(facts.OrderRefunded)
	namesSubmission := order.SubmissionID != uuid.Nil
	if isRefund && namesSubmission {
		return nil
	}
	ref := orderReference(order)
	return r.editReference(ctx, event.Tenant, event.ID, ref, func(e *people.Editor) error {
		if namesSubmission {
			return addReferenceAndPresence(ctx, e, ref)
		}
		return announceOrder(ctx, e, order, isRefund)
	})
}

func orderReference(order facts.Order) reference {
	return reference{
		service:    facts.OrderExchange.Name,
		namespace:  order.System,
		externalID: order.OrderID,
		system:     order.System,
		subject:    cmp.Or(order.SubmissionID, order.PersonID),
		at:         order.At,
	}
}

// announceOrder stores an order that the other services have not been told of, and publishes it with its submission.
func announceOrder(ctx context.Context, e *people.Editor, order facts.Order, isRefund bool) (err error) {
	if order.SubmissionID == uuid.Nil {
		order.SubmissionID, err = chooseOrderSubmission(ctx, e, order)
		if err != nil {
			return err
		}
	}
	if isRefund {
		// The reference lets an approval that comes later find the same submission.
		if err := addReference(ctx, e, orderReference(order)); err != nil {
			return err
		}
		return e.Store.Outbox.Add(ctx, e.Tx, facts.PersonOrderRefunded.With(order))
	}
	if err := addReferenceAndPresence(ctx, e, orderReference(order)); err != nil {
		return err
	}
	return e.Store.Outbox.Add(ctx, e.Tx, facts.PersonOrderApproved.With(order))
}

// orderSubmissionQuery returns the submission that an order is already tied to. Failing that, it picks one of the
// person's, preferring in turn:
//
//  1. one that was made under the very id that the order names, so that an unmerge leaves the order with that id;
//  2. one that is certainly theirs, because a guess may yet go to a sibling, and would take the order with it;
//  3. one from before the order;
//  4. the nearest in time.
const orderSubmissionQuery = `
	SELECT coalesce(
		(
			SELECT s.id
			FROM external_refs ref
			JOIN submissions s ON s.id = ref.subject_id
			WHERE ref.namespace = ?system AND ref.external_id = ?order_id AND s.person_id = survivor(?person_id)
		),
		(
			SELECT id
			FROM submissions
			WHERE person_id = survivor(?person_id)
			ORDER BY home_id = ?person_id DESC,
				id = ANY (?certain) DESC,
				submitted_at <= ?ordered_at DESC,
				abs(extract(epoch FROM submitted_at - ?ordered_at::timestamptz)),
				id
			LIMIT 1
		))`

func chooseOrderSubmission(ctx context.Context, e *people.Editor, order facts.Order) (uuid.UUID, error) {
	certain, err := loadCertainSubmissions(ctx, e, order.PersonID)
	if err != nil {
		return uuid.Nil, err
	}
	var submissionID uuid.UUID
	err = e.NewRaw(orderSubmissionQuery, postgres.Args{
		"system":     order.System,
		"order_id":   order.OrderID,
		"person_id":  order.PersonID,
		"ordered_at": order.At,
		"certain":    postgres.IDs(certain),
	}).Scan(ctx, &submissionID)
	if err != nil {
		return uuid.Nil, fmt.Errorf("find the order's submission: %w", err)
	}
	if submissionID == uuid.Nil {
		return uuid.Nil, fault.BadInput.Errorf("the order names %s, who is no person here", order.PersonID)
	}
	return submissionID, nil
}

// loadCertainSubmissions returns those of a person's submissions that can never be sent to review as guesses.
func loadCertainSubmissions(ctx context.Context, e *people.Editor, personID uuid.UUID) ([]uuid.UUID, error) {
	person, err := e.SurvivorOf(ctx, personID)
	if err != nil {
		return nil, err
	}
	rows, submissions, err := e.LoadSubmissionsForMatcher(ctx, person)
	if err != nil {
		return nil, err
	}
	var certain []uuid.UUID
	for i, row := range rows {
		if submissions[i].IsCertain() {
			certain = append(certain, row.ID)
		}
	}
	return certain, nil
}
