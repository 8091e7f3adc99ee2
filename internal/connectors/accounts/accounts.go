// Package accounts is the service's own copy of each connector's settings, and the one place that opens its secrets
// and its state. Begin with [Store.Find].
package accounts

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/google/uuid"
	"github.com/tink-crypto/tink-go/v2/tink"
	"github.com/uptrace/bun"

	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/outbound"
	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/configcopy"
)

// Account is one tenant's connector, with its secrets open.
type Account struct {
	ID      uuid.UUID
	Tenant  uuid.UUID
	Version int
	Enabled bool
	Deleted bool

	Vendor connector.Vendor
	// ForVendor is the argument of the vendor's functions.
	ForVendor connector.Account

	// ClientSecret is what a destination signs in to Cortex with. It changes whenever another secret does.
	ClientSecret string
}

// Store finds accounts.
type Store struct {
	DB      *postgres.DB
	Vendors connector.Table
	// Opener and Sealer are the two halves of the secrets key.
	Opener tink.HybridDecrypt
	Sealer tink.HybridEncrypt
	// Client and BaseURLs are passed on to the vendors.
	Client   *outbound.Client
	BaseURLs map[facts.ConnectorKind]string
}

// Handlers apply the facts of [facts.ConnectorConfigQueue].
// They call each onChange in the transaction of each fact that is about a connector.
func (s Store) Handlers(onChange ...func(context.Context, *postgres.Tx) error) []broker.Handler {
	connectors := configcopy.Store{DB: s.DB, Changed: func(ctx context.Context, tx *postgres.Tx) error {
		if err := s.maintainState(ctx, tx); err != nil {
			return err
		}
		for _, fn := range onChange {
			if err := fn(ctx, tx); err != nil {
				return err
			}
		}
		return nil
	}}
	others := configcopy.Store{DB: s.DB}
	return []broker.Handler{
		configcopy.KeepWhole(connectors, facts.ConnectorConfig),
		configcopy.KeepWhole(others, facts.PipelineConfig),
		configcopy.KeepWhole(others, facts.CatalogEntryConfig),
		configcopy.KeepWhole(others, facts.TenantConfig),
	}
}

// Find returns any tenant's account, even a deleted one, or nil.
func (s Store) Find(ctx context.Context, id uuid.UUID) (*Account, error) {
	var row configcopy.Whole[facts.Connector]
	err := s.DB.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		return tx.NewSelect().
			Model(&row).
			Where("id = ? AND kind = ?", id, facts.ConnectorConfig).
			WhereAllWithDeleted().
			Scan(ctx)
	})
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("load connector %s: %w", id, err)
	}
	return s.open(row)
}

// ForEachEnabled calls fn for every tenant's connectors that are turned on, and whose vendor is wanted.
// Each call has a transaction of its own, in the connector's tenant.
func (s Store) ForEachEnabled(
	ctx context.Context,
	isWanted func(connector.Vendor) bool,
	fn func(tx *postgres.Tx, id uuid.UUID, version int) error,
) error {
	var kinds []facts.ConnectorKind
	for _, vendor := range s.Vendors {
		if isWanted(vendor) {
			kinds = append(kinds, vendor.Kind)
		}
	}
	if len(kinds) == 0 {
		return nil
	}
	var rows []configcopy.Row
	err := s.DB.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		return tx.NewRaw(`
			SELECT id, tenant_id, version
			FROM replicas
			WHERE kind = ? AND config->>'kind' IN (?) AND (config->'enabled')::boolean`,
			facts.ConnectorConfig, bun.List(kinds),
		).Scan(ctx, &rows)
	})
	if err != nil {
		return fmt.Errorf("list the connectors that are turned on: %w", err)
	}
	for _, row := range rows {
		err := s.DB.InTenant(ctx, row.TenantID, func(tx *postgres.Tx) error { return fn(tx, row.ID, row.Version) })
		if err != nil {
			return err
		}
	}
	return nil
}

func (s Store) open(row configcopy.Whole[facts.Connector]) (*Account, error) {
	secrets, err := s.openSecrets(row)
	if err != nil {
		return nil, err
	}
	// A vendor has no use for the secret that reads people from Cortex.
	clientSecret := secrets[facts.ClientSecret]
	delete(secrets, facts.ClientSecret)

	return &Account{
		ID:      row.ID,
		Tenant:  row.TenantID,
		Version: row.Version,
		Enabled: row.Config.Enabled,
		Deleted: !row.DeletedAt.IsZero(),
		Vendor:  s.Vendors.Find(row.Config.Kind),
		ForVendor: connector.Account{
			Settings:    row.Config.Settings,
			Secrets:     secrets,
			State:       state{store: s, tenant: row.TenantID, connectorID: row.ID},
			Limiter:     limiter{db: s.DB, tenant: row.TenantID, connectorID: row.ID},
			ConnectedAt: ids.Time(row.ID),
			Client:      s.Client,
			BaseURL:     s.BaseURLs[row.Config.Kind],
		},
		ClientSecret: clientSecret,
	}, nil
}
