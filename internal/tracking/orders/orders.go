// Package orders records what a checkout says of a submission's order, for the journey to show.
package orders

import (
	"cmp"
	"context"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/words"
	"cortex/internal/shared/erasure"
)

// Handler applies the facts of [facts.OrdersQueue], and identity's about orders.
// An order has one purchase and one refund, however often it is told.
func Handler(db *postgres.DB) broker.Handler {
	return broker.Handle(func(ctx context.Context, event broker.Event[facts.Order]) error {
		order, eventType := event.Data, facts.PurchaseEvent
		if order.SubmissionID == uuid.Nil {
			return nil // it names only a person, and identity announces it again with a submission
		}
		if event.Type == string(facts.OrderRefunded) || event.Type == string(facts.PersonOrderRefunded) {
			eventType = facts.RefundEvent
		}
		order.OrderID, order.Product = words.Clean(order.OrderID), words.Clean(order.Product)
		return erasure.SkipIfErased(
			ctx,
			db,
			event.Tenant,
			[]uuid.UUID{order.SubmissionID},
			func(tx *postgres.Tx) error {
				_, err := tx.ExecContext(ctx, `
				INSERT INTO orders (tenant_id, id, submission_id, event_type, system, sale, occurred_at)
				VALUES (current_tenant(), ?0, ?1, ?2, ?3, ?4, ?5) ON CONFLICT DO NOTHING;
				INSERT INTO recounts VALUES (current_tenant(), ?1)`,
					event.ID, order.SubmissionID, eventType, order.System, order.Sale, cmp.Or(order.At, event.Time))
				return err
			},
		)
	}, facts.OrderApproved, facts.OrderRefunded, facts.PersonOrderApproved, facts.PersonOrderRefunded)
}
