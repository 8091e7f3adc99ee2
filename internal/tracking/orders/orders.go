// Package orders records what a checkout says of a submission's order. Package journey shows it as an event.
// Identity decides whether it is an enrolment.
package orders

import (
	"cmp"
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/words"
	"cortex/internal/shared/erasure"
)

// Handler applies the facts of [facts.OrdersQueue], and identity's about orders.
// An order has one purchase and one refund, however often it is reported.
func Handler(db *postgres.DB) broker.Handler {
	return broker.Handle(
		func(ctx context.Context, event broker.Event[facts.Order]) error { return store(ctx, db, event) },
		facts.OrderApproved, facts.OrderRefunded, facts.PersonOrderApproved, facts.PersonOrderRefunded,
	)
}

const insertOrder = `
	INSERT INTO orders (tenant_id, id, submission_id, event_type, system, sale, occurred_at)
	VALUES (current_tenant(), ?id, ?submission_id, ?event_type, ?system, ?sale, ?occurred_at)
	ON CONFLICT DO NOTHING`

func store(ctx context.Context, db *postgres.DB, event broker.Event[facts.Order]) error {
	order := event.Data
	if order.SubmissionID == uuid.Nil {
		return nil // It names only a person, and identity will publish it again with a submission.
	}
	order.OrderID = words.Clean(order.OrderID)
	order.Product = words.Clean(order.Product)

	return erasure.SkipIfErased(ctx, db, event.Tenant, []uuid.UUID{order.SubmissionID}, func(tx *postgres.Tx) error {
		_, err := tx.ExecContext(ctx, insertOrder, postgres.Args{
			"id":            event.ID,
			"submission_id": order.SubmissionID,
			"event_type":    eventTypeOf(event.Type),
			"system":        order.System,
			"sale":          order.Sale,
			"occurred_at":   cmp.Or(order.At, event.Time),
		})
		if err != nil {
			return fmt.Errorf("store the order: %w", err)
		}
		return nil
	})
}

func eventTypeOf(factType string) string {
	if factType == string(facts.OrderRefunded) || factType == string(facts.PersonOrderRefunded) {
		return facts.RefundEvent
	}
	return facts.PurchaseEvent
}
