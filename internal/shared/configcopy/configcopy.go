// Package configcopy keeps a service's own copy of institutional's configuration.
package configcopy

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/postgres"
)

// Row is the columns that every copy has. Queries leave deleted rows out.
type Row struct {
	ID        uuid.UUID `bun:",pk"`
	TenantID  uuid.UUID
	Version   int
	UpdatedAt time.Time
	DeletedAt time.Time `bun:",soft_delete,nullzero"`
}

// Store is where a service keeps its copies.
type Store struct {
	DB *postgres.DB
	// Changed, if set, runs in the transaction of each fact.
	Changed func(context.Context, *postgres.Tx) error
}

// Keep stores the highest version of each entity, so facts may come twice and in any order.
func Keep[T any](s Store, kind facts.Config[T], toRow func(Row, T) any) broker.Handler {
	return kind.Handle(func(ctx context.Context, event broker.Event[facts.Change[T]]) error {
		row := Row{ID: event.Data.ID, TenantID: event.Tenant, Version: event.Data.Version, UpdatedAt: event.Time}
		if event.Data.Deleted {
			row.DeletedAt = event.Time
		}
		return s.DB.InTenant(ctx, event.Tenant, func(tx *postgres.Tx) error {
			_, err := tx.NewInsert().Model(toRow(row, event.Data.Config)).
				On("CONFLICT (id) DO UPDATE").Where("?TableAlias.version < excluded.version").Exec(ctx)
			if err != nil {
				return fmt.Errorf("store the copy of a %s: %w", kind, err)
			}
			if s.Changed == nil {
				return nil
			}
			return s.Changed(ctx, tx)
		})
	})
}

// Whole is an entity kept as its fact had it, for a kind that no query looks inside.
type Whole[T any] struct {
	bun.BaseModel `bun:"replicas,alias:replica"`
	Row

	Kind   facts.Config[T]
	Config T `bun:"type:jsonb"`
}

// KeepWhole is [Keep] for a [Whole].
func KeepWhole[T any](s Store, kind facts.Config[T]) broker.Handler {
	return Keep(s, kind, func(row Row, config T) any { return &Whole[T]{Row: row, Kind: kind, Config: config} })
}

// All returns a tenant's entities of a kind, oldest first.
func All[T any](ctx context.Context, tx *postgres.Tx, kind facts.Config[T]) (all []Whole[T], err error) {
	err = tx.NewSelect().Model(&all).Where("kind = ?", kind).Order("id").Scan(ctx)
	return all, err
}

// Configs is [All] without the ids.
func Configs[T any](ctx context.Context, tx *postgres.Tx, kind facts.Config[T]) (configs []T, err error) {
	all, err := All(ctx, tx, kind)
	for _, entity := range all {
		configs = append(configs, entity.Config)
	}
	return configs, err
}
