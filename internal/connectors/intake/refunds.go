package intake

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/platform/postgres"
)

// OrderKey identifies an order. A checkout's order also has it as the id of its buyer's submission.
func (s Store) OrderKey(tenant uuid.UUID, system, orderID string) uuid.UUID {
	return s.ID(tenant, system, orderID)
}

// RefundOf is the id of the item in which a checkout refunds an order.
func RefundOf(orderKey uuid.UUID) uuid.UUID { return uuid.NewSHA1(orderKey, []byte("refund")) }

// publishedRefundOf differs from [RefundOf], so that the checkout's own notice is not taken for a repeat.
func publishedRefundOf(orderKey uuid.UUID) uuid.UUID {
	return uuid.NewSHA1(orderKey, []byte("published refund"))
}

// RecordRefund remembers a refund that came as a fact, unless a checkout has reported it. The submission may be zero.
func RecordRefund(ctx context.Context, tx *postgres.Tx, orderKey, submission uuid.UUID) error {
	_, err := tx.ExecContext(ctx, `
		INSERT INTO arrivals (tenant_id, source_id, id, submission_id)
		SELECT current_tenant(), ?nil_id, ?published_id, nullif(?submission_id::uuid, ?nil_id)
		WHERE NOT EXISTS (SELECT FROM arrivals WHERE id = ?checkout_id)
		ON CONFLICT DO NOTHING`,
		postgres.Args{
			"nil_id":        uuid.Nil,
			"published_id":  publishedRefundOf(orderKey),
			"checkout_id":   RefundOf(orderKey),
			"submission_id": submission,
		})
	if err != nil {
		return fmt.Errorf("record the refund: %w", err)
	}
	return nil
}

// IsRefunded reports whether anybody has reported a refund of the order.
func IsRefunded(ctx context.Context, db *postgres.DB, tenant, orderKey uuid.UUID) (bool, error) {
	return postgres.Get(ctx, db, tenant, func(tx *postgres.Tx) (bool, error) {
		return tx.NewSelect().Table("arrivals").
			Where("id IN (?, ?)", RefundOf(orderKey), publishedRefundOf(orderKey)).
			Exists(ctx)
	})
}
