package deliveries

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/configcopy"
)

// Test makes a delivery that is about nobody, with which an operator can try a destination.
func (q Queue) Test(ctx context.Context, tenant, connectorID uuid.UUID) (*Delivery, error) {
	isTheDestination := func(row configcopy.Whole[facts.Connector]) bool {
		return row.ID == connectorID && row.Config.Enabled && q.Vendors.Find(row.Config.Kind).IsDestination()
	}
	return postgres.Get(ctx, q.DB, tenant, func(tx *postgres.Tx) (*Delivery, error) {
		connectors, err := configcopy.All(ctx, tx, facts.ConnectorConfig)
		if err != nil {
			return nil, fmt.Errorf("load the connectors: %w", err)
		}
		if !slices.ContainsFunc(connectors, isTheDestination) {
			return nil, fault.BadInput.Because(
				"not_a_destination", "that is not a CRM or an ad platform that is turned on")
		}

		delivery := &Delivery{
			ID:          ids.New(),
			TenantID:    tenant,
			ConnectorID: connectorID,
			Kind:        Test,
			OccurredAt:  time.Now(),
			Status:      Pending,
		}
		if _, err := tx.NewInsert().Model(delivery).Exec(ctx); err != nil {
			return nil, fmt.Errorf("add the test delivery: %w", err)
		}
		tx.AfterCommit(q.Wake)
		return delivery, nil
	})
}
