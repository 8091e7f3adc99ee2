// Package config is tracking's own copy of institutional's configuration, so
// that capture goes on while institutional is down.
package config

import (
	"context"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/replica"
	"cortex/internal/tracking/sightings"
)

type property struct {
	replica.Row

	Name            string
	Origins         []string `bun:",array"`
	FieldMap        map[string]string
	Tools           []string `bun:",array"`
	BrowserPurchase facts.PurchasePolicy
}

type ingestKey struct {
	replica.Row

	PropertyID uuid.UUID
	Kind       facts.KeyKind
	Hash       []byte
	ValidUntil time.Time `bun:",nullzero"`
}

type catalogEntry struct {
	replica.Row

	Catalog facts.Catalog
	Key     string
}

// Named is a property's id and name.
type Named struct {
	ID   uuid.UUID
	Name string
}

// Properties returns a tenant's, by name.
func Properties(ctx context.Context, tx *postgres.Tx) (all []Named, err error) {
	err = tx.NewSelect().Model((*property)(nil)).Column("id", "name").OrderExpr("lower(name)").Scan(ctx, &all)
	return all, err
}

// Handlers apply the facts of [facts.CaptureConfigQueue] to the copy, through db.
func (s *Sources) Handlers(db *postgres.DB) []broker.Handler {
	copies := replica.Store{DB: db, Changed: func(ctx context.Context, tx *postgres.Tx) error {
		tx.AfterCommit(func() { s.changes.Add(1) })
		return sightings.Settle(ctx, tx)
	}}
	return []broker.Handler{
		replica.KeepWhole(copies, facts.TenantConfig),
		replica.KeepWhole(copies, facts.PipelineConfig),
		replica.Keep(
			copies,
			facts.ConnectorConfig,
			func(row replica.Row, c facts.Connector) any { // not even its sealed secrets are for the edge
				return &replica.Whole[facts.Connector]{
					Row:    row,
					Kind:   facts.ConnectorConfig,
					Config: facts.Connector{Kind: c.Kind, Enabled: c.Enabled},
				}
			},
		),
		replica.Keep(copies, facts.PropertyConfig, func(row replica.Row, p facts.Property) any {
			return &property{
				Row:             row,
				Name:            p.Name,
				Origins:         p.Origins,
				FieldMap:        p.FieldMap,
				Tools:           p.Tools,
				BrowserPurchase: p.BrowserPurchase,
			}
		}),
		replica.Keep(copies, facts.IngestKeyConfig, func(row replica.Row, k facts.IngestKey) any {
			return &ingestKey{Row: row, PropertyID: k.PropertyID, Kind: k.Kind, Hash: k.Hash, ValidUntil: k.ValidUntil}
		}),
		replica.Keep(copies, facts.CatalogEntryConfig, func(row replica.Row, e facts.CatalogEntry) any {
			return &catalogEntry{Row: row, Catalog: e.Catalog, Key: e.Key}
		}),
	}
}
