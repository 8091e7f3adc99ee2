package people

import (
	"cmp"
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
)

// RecordOrder notes an approved or refunded order. An approved one makes its buyer enrolled.
//
// An order that names only a person is tied to one of their submissions, and announced again with it. Only
// identity can do that, since the id may be of somebody who has been merged. From then on the order follows
// that submission, as a checkout's does.
func (s Store) RecordOrder(ctx context.Context, event broker.Event[facts.Order]) error {
	order := event.Data
	order.At = cmp.Or(order.At, event.Time)
	isRefund := event.Type == string(facts.OrderRefunded)
	if isRefund && order.SubmissionID != uuid.Nil {
		return nil
	}
	ref := reference{
		service:   facts.OrderExchange.Name,
		namespace: order.System,
		system:    order.System,
		id:        order.OrderID,
		subject:   cmp.Or(order.SubmissionID, order.PersonID),
		at:        order.At,
	}

	return s.changeSubject(ctx, event.Tenant, event.ID, ref, func(l *Ledger) (err error) {
		if order.SubmissionID != uuid.Nil {
			return l.addPresence(ctx, ref)
		}
		if order.SubmissionID, err = l.submissionFor(ctx, order); err != nil {
			return err
		}
		ref.subject = order.SubmissionID
		if isRefund {
			// The reference lets an approval that comes later find the same submission.
			if err := l.addReference(ctx, ref); err != nil {
				return err
			}
			return s.Outbox.Add(ctx, l.Tx, facts.PersonOrderRefunded.With(order))
		}
		if err := l.addPresence(ctx, ref); err != nil {
			return err
		}
		return s.Outbox.Add(ctx, l.Tx, facts.PersonOrderApproved.With(order))
	})
}

// submissionFor returns the submission that an order is already tied to, or else its person's last one before it.
// One that was made under the very id that the order names comes first, so that an unmerge leaves the order with that id.
// One that is certainly theirs comes next, because a guess may yet go to a sibling, and would take the order with it.
func (l *Ledger) submissionFor(ctx context.Context, order facts.Order) (submission uuid.UUID, err error) {
	certain, err := l.certainSubmissions(ctx, order.PersonID)
	if err != nil {
		return uuid.Nil, err
	}
	err = l.NewRaw(`
		SELECT coalesce((
			SELECT s.id FROM external_refs r JOIN submissions s ON s.id = r.subject_id
			WHERE r.namespace = ?0 AND r.external_id = ?1 AND s.person_id = survivor(?2)
		), (
			SELECT id FROM submissions WHERE person_id = survivor(?2)
			ORDER BY home_id = ?2 DESC, id = ANY (?4::uuid[]) DESC,
				submitted_at <= ?3 DESC, abs(extract(epoch FROM submitted_at - ?3::timestamptz)), id
			LIMIT 1
		))`, order.System, order.OrderID, order.PersonID, order.At, pgdialect.Array(certain)).Scan(ctx, &submission)
	if err != nil {
		return uuid.Nil, fmt.Errorf("find the order's submission: %w", err)
	}
	if submission == uuid.Nil {
		return uuid.Nil, fault.BadInput.Errorf("the order names %s, who is no person here", order.PersonID)
	}
	return submission, nil
}

// certainSubmissions returns those of a person's submissions that can never be sent to review as guesses.
func (l *Ledger) certainSubmissions(ctx context.Context, id uuid.UUID) ([]uuid.UUID, error) {
	person, err := l.survivor(ctx, id)
	if err != nil {
		return nil, fmt.Errorf("find the order's person: %w", err)
	}
	rows, submissions, err := l.submissionsOf(ctx, person)
	if err != nil {
		return nil, err
	}
	certain := []uuid.UUID{}
	for i, row := range rows {
		if submissions[i].IsCertain() {
			certain = append(certain, row.ID)
		}
	}
	return certain, nil
}
