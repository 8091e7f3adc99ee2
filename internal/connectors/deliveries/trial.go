package deliveries

import (
	"cmp"
	"context"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/replica"
)

// Test makes a delivery that is about nobody.
func (q Queue) Test(ctx context.Context, tenant, connector uuid.UUID) (*Delivery, error) {
	d := &Delivery{
		ID:          ids.New(),
		TenantID:    tenant,
		ConnectorID: connector,
		Kind:        Test,
		OccurredAt:  time.Now(),
		Status:      Pending,
	}
	return d, q.DB.InTenant(ctx, tenant, func(tx *postgres.Tx) error {
		connectors, err := replica.All(ctx, tx, facts.ConnectorConfig)
		for _, c := range connectors {
			if c.ID == connector && c.Config.Enabled && c.Config.Kind.IsDestination() {
				tx.AfterCommit(q.Wake)
				_, err := tx.NewInsert().Model(d).Exec(ctx)
				return err
			}
		}
		return cmp.Or(
			err,
			fault.BadInput.Because("not_a_destination", "that is not a CRM or an ad platform that is turned on"),
		)
	})
}
