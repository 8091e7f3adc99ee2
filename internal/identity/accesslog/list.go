package accesslog

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/platform/page"
	"cortex/internal/platform/postgres"
)

// Filter narrows the log. A field that is nil or empty is not applied.
type Filter struct {
	// Person matches the reads of anybody whom that person has absorbed, too.
	Person  *uuid.UUID
	Actor   *uuid.UUID
	Purpose Purpose
	// From is inclusive, and To is exclusive.
	From *time.Time
	To   *time.Time
}

func (f Filter) apply(query *bun.SelectQuery) *bun.SelectQuery {
	if f.Person != nil {
		query = query.Where(`id IN (
			SELECT access_id FROM pii_access_subjects WHERE person_id = ANY ((SELECT ids_of(survivor(?)))::uuid[]))`,
			*f.Person)
	}
	if f.Actor != nil {
		query = query.Where("actor_id = ?", *f.Actor)
	}
	if f.Purpose != "" {
		query = query.Where("purpose = ?", f.Purpose)
	}
	if f.From != nil {
		query = query.Where("created_at >= ?", *f.From)
	}
	if f.To != nil {
		query = query.Where("created_at < ?", *f.To)
	}
	return query
}

// List returns a page of a tenant's reads, newest first.
func List(
	ctx context.Context, db *postgres.DB, tenant uuid.UUID, filter Filter, request page.Request,
) ([]Access, error) {
	var accesses []Access
	err := db.InTenant(ctx, tenant, func(tx *postgres.Tx) error {
		return tx.NewSelect().Model(&accesses).Apply(filter.apply, request.Of("created_at", "id")).Scan(ctx)
	})
	if err != nil {
		return nil, fmt.Errorf("read the access log: %w", err)
	}
	return accesses, nil
}

// Actor is somebody in the log, under their latest name.
type Actor struct {
	ID   uuid.UUID
	Name string
}

// actorsQuery returns each actor once. It starts above every id and skips along the index from one actor to the next,
// so it costs the same however long the log is.
const actorsQuery = `
	WITH RECURSIVE found (id, name) AS (
		SELECT ?max_id::uuid, ''
		UNION ALL
		SELECT next.*
		FROM found, LATERAL (
			SELECT actor_id, actor_name
			FROM pii_access_log
			WHERE actor_id < found.id
			ORDER BY actor_id DESC, created_at DESC
			LIMIT 1
		) next
	)
	SELECT id, name FROM found WHERE id <> ?max_id ORDER BY name`

// Actors returns everybody who appears in a tenant's log, by name.
func Actors(ctx context.Context, db *postgres.DB, tenant uuid.UUID) ([]Actor, error) {
	var actors []Actor
	err := db.InTenant(ctx, tenant, func(tx *postgres.Tx) error {
		return tx.NewRaw(actorsQuery, postgres.Args{"max_id": uuid.Max}).Scan(ctx, &actors)
	})
	if err != nil {
		return nil, fmt.Errorf("list the actors of the access log: %w", err)
	}
	return actors, nil
}
