package versioned

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/page"
	"cortex/internal/platform/postgres"
)

// Revision is one version of an entity, kept as the fact that announced it.
type Revision struct {
	ID         uuid.UUID
	TenantID   uuid.UUID
	EntityID   uuid.UUID
	Version    int
	FactType   string
	FactData   facts.Change[json.RawMessage] `bun:"type:jsonb"`
	AuthorName string
	CreatedBy  uuid.UUID
	CreatedAt  time.Time
}

func (e Editor) announce(ctx context.Context, entity Entity) error {
	record, fact := entity.Meta(), entity.Fact()
	revision := Revision{
		ID: ids.New(), TenantID: e.Tenant, EntityID: record.ID, Version: record.Version, FactType: fact.Type,
		AuthorName: e.Author.Name, CreatedBy: e.Author.ID, CreatedAt: record.UpdatedAt,
	}
	data, err := json.Marshal(fact.Data)
	if err != nil {
		return err
	}
	if _, err := e.NewInsert().Model(&revision).Value("fact_data", "?", string(data)).Exec(ctx); err != nil {
		return err
	}
	return e.outbox.Add(ctx, e.Tx, fact)
}

// History returns the revisions of each entity, newest first.
func (s Store) History(ctx context.Context, tenant uuid.UUID, entities []uuid.UUID) (map[uuid.UUID][]Revision, error) {
	var revisions []Revision
	err := s.DB.InTenant(ctx, tenant, func(tx *postgres.Tx) error {
		return tx.NewSelect().
			Model(&revisions).
			Where("entity_id IN (?)", bun.List(entities)).
			Order("version DESC").
			Scan(ctx)
	})
	history := map[uuid.UUID][]Revision{}
	for _, revision := range revisions {
		history[revision.EntityID] = append(history[revision.EntityID], revision)
	}
	return history, err
}

// Cursor implements [page.Row].
func (r Revision) Cursor() page.Cursor { return page.Cursor{At: r.CreatedAt, ID: r.ID} }

// Kind names the kind of configuration, as its facts do.
func (r Revision) Kind() string { return strings.Split(r.FactType, ".")[1] }

// Snapshot is the entity as it then was, without what is sealed.
func (r Revision) Snapshot() json.RawMessage {
	var members map[string]json.RawMessage
	if json.Unmarshal(r.FactData.Config, &members) != nil || members["sealed"] == nil {
		return r.FactData.Config
	}
	delete(members, "sealed")
	snapshot, _ := json.Marshal(members) // it was JSON a moment ago
	return snapshot
}

// Changes lists all of a tenant's revisions, those of what has been deleted too, newest first.
func (s Store) Changes(ctx context.Context, tenant uuid.UUID, request page.Request) (revisions []Revision, err error) {
	err = s.DB.InTenant(ctx, tenant, func(tx *postgres.Tx) error {
		return tx.NewSelect().Model(&revisions).Apply(request.Of("created_at", "id")).Scan(ctx)
	})
	return revisions, err
}

// Republish announces the current version of all of a tenant's configuration
// again, to refill a replica. One that is up to date ignores it.
func (s Store) Republish(ctx context.Context, tenant uuid.UUID) (count int, err error) {
	return postgres.Get(ctx, s.DB, tenant, func(tx *postgres.Tx) (int, error) {
		var current []Revision
		if err := tx.NewSelect().
			Model(&current).
			DistinctOn("entity_id").
			Order("entity_id", "version DESC").
			Scan(ctx); err != nil {
			return 0, err
		}
		again := make([]broker.Fact, len(current))
		for i, revision := range current {
			again[i] = broker.Fact{Type: revision.FactType, Data: revision.FactData}
		}
		return len(again), s.Outbox.Add(ctx, tx, again...)
	})
}
