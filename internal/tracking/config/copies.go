// Package config is tracking's own copy of institutional's configuration, so that capture goes on while
// institutional is down. [Sources.Handlers] keeps the copy up to date, and [Sources.Find] tells the edge whose
// request a key belongs to.
package config

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/configcopy"
	"cortex/internal/tracking/crm"
	"cortex/internal/tracking/discovery"
)

type property struct {
	configcopy.Row

	Name            string
	Origins         []string `bun:",array"`
	FieldMap        map[string]string
	Tools           []string `bun:",array"`
	BrowserPurchase facts.PurchasePolicy
}

type ingestKey struct {
	configcopy.Row

	PropertyID uuid.UUID
	Kind       facts.KeyKind
	Hash       []byte
	ValidUntil time.Time `bun:",nullzero"`
}

type catalogEntry struct {
	configcopy.Row

	Catalog facts.Catalog
	Key     string
}

// PropertyName is a property's id and name.
type PropertyName struct {
	ID   uuid.UUID
	Name string
}

// Properties returns a tenant's properties, in order of name.
func Properties(ctx context.Context, tx *postgres.Tx) ([]PropertyName, error) {
	var all []PropertyName
	err := tx.NewSelect().Model((*property)(nil)).Column("id", "name").OrderExpr("lower(name)").Scan(ctx, &all)
	if err != nil {
		return nil, fmt.Errorf("list properties: %w", err)
	}
	return all, nil
}

// Handlers apply the facts of [facts.CaptureConfigQueue] to the copy, through db.
func (s *Sources) Handlers(db *postgres.DB) []broker.Handler {
	copies := configcopy.Store{DB: db, Changed: s.onChange}
	return []broker.Handler{
		configcopy.KeepWhole(copies, facts.TenantConfig),
		configcopy.KeepWhole(configcopy.Store{DB: db, Changed: crm.StartScan}, facts.PipelineConfig),
		configcopy.KeepWhole(configcopy.Store{DB: db}, facts.AliasConfig),
		configcopy.Keep(copies, facts.ConnectorConfig, connectorRow),
		configcopy.Keep(copies, facts.PropertyConfig, propertyRow),
		configcopy.Keep(copies, facts.IngestKeyConfig, ingestKeyRow),
		configcopy.Keep(copies, facts.CatalogEntryConfig, catalogEntryRow),
	}
}

// onChange makes every cached source stale, and shortens the discovery queue if the change resolves part of it.
func (s *Sources) onChange(ctx context.Context, tx *postgres.Tx) error {
	tx.AfterCommit(func() { s.changes.Add(1) })
	return discovery.RemoveResolved(ctx, tx)
}

// connectorRow keeps only what the edge needs. Not even a connector's sealed secrets are stored here.
func connectorRow(row configcopy.Row, connector facts.Connector) any {
	return &configcopy.Whole[facts.Connector]{
		Row:    row,
		Kind:   facts.ConnectorConfig,
		Config: facts.Connector{Kind: connector.Kind, Enabled: connector.Enabled},
	}
}

func propertyRow(row configcopy.Row, given facts.Property) any {
	return &property{
		Row:             row,
		Name:            given.Name,
		Origins:         given.Origins,
		FieldMap:        given.FieldMap,
		Tools:           given.Tools,
		BrowserPurchase: given.BrowserPurchase,
	}
}

func ingestKeyRow(row configcopy.Row, key facts.IngestKey) any {
	return &ingestKey{Row: row, PropertyID: key.PropertyID, Kind: key.Kind, Hash: key.Hash, ValidUntil: key.ValidUntil}
}

func catalogEntryRow(row configcopy.Row, entry facts.CatalogEntry) any {
	return &catalogEntry{Row: row, Catalog: entry.Catalog, Key: entry.Key}
}
