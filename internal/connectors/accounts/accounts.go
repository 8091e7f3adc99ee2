// Package accounts is the connectors' own copy of their settings, and the one place that opens their secrets.
package accounts

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/google/uuid"
	"github.com/tink-crypto/tink-go/v2/tink"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/replica"
	"cortex/internal/shared/sealing"
)

// Account is a connector, with its secrets open.
type Account struct {
	facts.Connector

	ID, Tenant uuid.UUID
	Deleted    bool
	Secrets    map[string]string
}

// Store finds accounts.
type Store struct {
	DB  *postgres.DB
	Key tink.HybridDecrypt
}

// Handlers apply the facts of [facts.ConnectorConfigQueue], and call changed in the transaction of each that is about a connector.
func (s Store) Handlers(changed func(context.Context, *postgres.Tx) error) []broker.Handler {
	copies := replica.Store{DB: s.DB}
	return []broker.Handler{
		replica.KeepWhole(
			replica.Store{DB: s.DB, Changed: changed},
			facts.ConnectorConfig,
		),
		replica.KeepWhole(copies, facts.PipelineConfig),
		replica.KeepWhole(copies, facts.CatalogEntryConfig),
		replica.KeepWhole(copies, facts.TenantConfig),
	}
}

// Find returns any tenant's account, a deleted one too, or nil.
func (s Store) Find(ctx context.Context, id uuid.UUID) (*Account, error) {
	var row replica.Whole[facts.Connector]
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
		return nil, err
	}
	account := &Account{
		Connector: row.Config,
		ID:        id,
		Tenant:    row.TenantID,
		Deleted:   !row.DeletedAt.IsZero(),
		Secrets:   map[string]string{},
	}
	for name, sealed := range account.Sealed {
		secret, err := s.Key.Decrypt(sealed, sealing.SecretContext(account.Tenant, id, name))
		if err != nil {
			return nil, fmt.Errorf("open %s of connector %s: %w", name, id, err)
		}
		account.Secrets[name] = string(secret)
	}
	return account, nil
}

// CardNamespace returns what tells a CRM's cards from those of any other, whatever its short name is or becomes.
// That is its id, unless it has taken over cards that were stored under its short name.
func (s Store) CardNamespace(ctx context.Context, crm *Account) (string, error) {
	return postgres.Get(ctx, s.DB, crm.Tenant, func(tx *postgres.Tx) (namespace string, err error) {
		err = tx.NewRaw(`SELECT coalesce((SELECT namespace FROM card_namespaces WHERE connector_id = ?0), ?0)`, crm.ID).
			Scan(ctx, &namespace)
		return namespace, err
	})
}
