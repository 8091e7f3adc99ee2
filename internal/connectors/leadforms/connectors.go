package leadforms

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/connectors/connector"
	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/configcopy"
)

// Connector is one of a tenant's connectors to a platform's lead forms.
type Connector struct {
	Vendor    connector.Vendor
	IsEnabled bool
}

// Find returns nil unless the id is that of such a connector.
func Find(ctx context.Context, tx *postgres.Tx, vendors connector.Table, id uuid.UUID) (*Connector, error) {
	rows, err := configcopy.All(ctx, tx, facts.ConnectorConfig)
	if err != nil {
		return nil, fmt.Errorf("load the connectors: %w", err)
	}
	for _, row := range rows {
		if vendor := vendors.Find(row.Config.Kind); row.ID == id && vendor.LeadForms != nil {
			return &Connector{Vendor: vendor, IsEnabled: row.Config.Enabled}, nil
		}
	}
	return nil, nil
}

// BackfillDays is how far back a backfill can reach. It is zero if the platform gives no old leads.
func (c Connector) BackfillDays() int {
	if c.Vendor.LeadForms.List == nil {
		return 0
	}
	return int(c.Vendor.LeadForms.KeptFor / day)
}
