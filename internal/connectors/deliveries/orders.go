package deliveries

import (
	"cmp"
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/connectors/intake"
	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/words"
	"cortex/internal/shared/erasure"
)

// Sales handles [facts.SalesQueue], and the orders that identity has tied to a submission.
func (q Queue) Sales() broker.Handler {
	apply := func(ctx context.Context, event broker.Event[facts.Order]) error {
		if event.Type == string(facts.OrderRefunded) || event.Type == string(facts.PersonOrderRefunded) {
			return q.applyRefund(ctx, event)
		}
		return q.applyApproval(ctx, event)
	}
	return broker.Handle(apply, facts.OrderApproved, facts.OrderRefunded,
		facts.PersonOrderApproved, facts.PersonOrderRefunded)
}

// orderKey is the same for every report of one order, whether it names a submission or a person.
func (q Queue) orderKey(tenant uuid.UUID, order facts.Order) uuid.UUID {
	if order.OrderID == "" {
		return order.SubmissionID
	}
	return intake.Store{Hasher: q.Hasher}.OrderKey(tenant, order.System, order.OrderID)
}

func (q Queue) applyApproval(ctx context.Context, event broker.Event[facts.Order]) error {
	order := event.Data
	if order.SubmissionID == uuid.Nil {
		return nil // It names only a person. Identity will announce it again with a submission.
	}
	orderKey := q.orderKey(event.Tenant, order)
	purchase := trigger{
		ID:           q.triggerID(event.Tenant, "order "+orderKey.String()),
		IsPurchase:   true,
		SubmissionID: order.SubmissionID,
		OrderKey:     orderKey,
		ReportID:     facts.ReportID(facts.FromOrder, order.System, words.Clean(order.OrderID)),
		Sale:         order.Sale,
		OccurredAt:   cmp.Or(order.At, event.Time),
		PublishedAt:  event.Time,
	}
	return erasure.SkipIfErased(ctx, q.DB, event.Tenant, []uuid.UUID{order.SubmissionID}, func(tx *postgres.Tx) error {
		// A purchase that was stored before orders had keys is known only by its submission.
		isKnown, err := tx.NewSelect().Table("occasions").
			Where("submission_id = ? AND is_purchase AND order_key IS NULL", order.SubmissionID).
			Where("sale ->> 'order_id' = ?", order.OrderID).
			Exists(ctx)
		if err != nil {
			return fmt.Errorf("look for the purchase: %w", err)
		}
		if isKnown {
			return nil
		}
		return q.addTriggers(ctx, tx, purchase)
	})
}

// applyRefund does not wait for identity, since a refund finds its purchase by the order's key.
func (q Queue) applyRefund(ctx context.Context, event broker.Event[facts.Order]) error {
	order := event.Data
	buyer := cmp.Or(order.SubmissionID, order.PersonID)
	return erasure.SkipIfErased(ctx, q.DB, event.Tenant, []uuid.UUID{buyer}, func(tx *postgres.Tx) error {
		return intake.RecordRefund(ctx, tx, q.orderKey(event.Tenant, order), order.SubmissionID)
	})
}
