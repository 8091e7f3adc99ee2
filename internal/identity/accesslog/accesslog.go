// Package accesslog records who read or changed whose personal data, and why. The
// database lets the service add to the log and read it, and nothing else.
package accesslog

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/platform/ids"
	"cortex/internal/platform/page"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/token"
)

// Purpose is why personal data is used. The schema and the table hold the closed list.
type Purpose string

// The purposes that identity gives itself.
const (
	MergeReview   Purpose = "merge_review"
	Erasure       Purpose = "erasure"
	SubjectAccess Purpose = "subject_access"
)

// Advertising is the one purpose for which a person's data is read only with their consent.
const Advertising Purpose = "advertising"

// Operation is how it is used.
type Operation string

// The operations.
const (
	Listing Operation = "list"
	Reveal  Operation = "reveal"
	Search  Operation = "search"
	Change  Operation = "change"
	Export  Operation = "export"
	Erase   Operation = "erase"
)

// Read is one use of some people's data.
type Read struct {
	Operation Operation
	Purpose   Purpose
	Fields    []string    `bun:",array"`
	People    []uuid.UUID `bun:"-"`
}

// Access is a [Read] as the log has it.
type Access struct {
	bun.BaseModel `bun:"pii_access_log,alias:access"`
	Read

	ID          uuid.UUID
	TenantID    uuid.UUID
	ActorID     uuid.UUID
	ActorName   string
	PersonCount int
	CreatedAt   time.Time `bun:",nullzero"`
}

// Cursor implements [page.Row].
func (a Access) Cursor() page.Cursor { return page.Cursor{At: a.CreatedAt, ID: a.ID} }

// Record logs a read. Call it in the transaction that reads, and hand nothing over until that has committed.
//
// The row is also linked to those whom each person has absorbed, so it stays in their log after an unmerge.
func Record(ctx context.Context, tx *postgres.Tx, actor token.Caller, read Read) error {
	return RecordAs(ctx, tx, ids.New(), actor, read)
}

// RecordAs is [Record] for a caller that needs to know the row's id.
func RecordAs(ctx context.Context, tx *postgres.Tx, id uuid.UUID, actor token.Caller, read Read) error {
	read.Fields = append([]string{}, read.Fields...)
	read.People = ids.Distinct(read.People)
	access := &Access{
		Read:        read,
		ID:          id,
		TenantID:    tx.Tenant,
		ActorID:     actor.ID,
		ActorName:   actor.Name,
		PersonCount: len(read.People),
	}
	_, err := tx.ExecContext(ctx, `
		WITH access AS (?0)
		INSERT INTO pii_access_subjects (tenant_id, access_id, person_id)
		SELECT access.tenant_id, access.id, p.id FROM access, people p WHERE p.id = ANY (?1::uuid[]) OR p.alias_of = ANY (?1::uuid[])`,
		tx.NewInsert().Model(access).Returning("tenant_id, id"), pgdialect.Array(read.People))
	return err
}

// RevealsInLastHour counts an actor's reveals. It keeps them from making another until the commit, so the count can be relied on.
func RevealsInLastHour(ctx context.Context, tx *postgres.Tx, actor uuid.UUID) (int64, error) {
	if err := tx.Lock(ctx, "reveals of "+actor.String()); err != nil {
		return 0, err
	}
	return tx.NewSelect().Model((*Access)(nil)).
		Where("actor_id = ? AND operation = ? AND created_at > now() - interval '1 hour'", actor, Reveal).Count(ctx)
}

// Filter narrows the log. What is nil or empty is not applied.
type Filter struct {
	Person, Actor *uuid.UUID
	Purpose       Purpose
	From, To      *time.Time
}

// List returns a tenant's reads, newest first.
func List(
	ctx context.Context,
	db *postgres.DB,
	tenant uuid.UUID,
	filter Filter,
	request page.Request,
) ([]Access, error) {
	var accesses []Access
	err := db.InTenant(ctx, tenant, func(tx *postgres.Tx) error {
		query := tx.NewSelect().Model(&accesses).Apply(request.Of("created_at", "id")).
			Where("?0 IS NULL OR actor_id = ?0", filter.Actor).Where("?0 = '' OR purpose = ?0", filter.Purpose).
			Where("?0 IS NULL OR created_at >= ?0", filter.From).Where("?0 IS NULL OR created_at < ?0", filter.To)
		if filter.Person != nil {
			query = query.Where(
				"id IN (SELECT access_id FROM pii_access_subjects WHERE person_id = ANY ((SELECT ids_of(survivor(?)))::uuid[]))",
				*filter.Person,
			)
		}
		return query.Scan(ctx)
	})
	return accesses, err
}

// Actor is somebody in the log, under their latest name.
type Actor struct {
	ID   uuid.UUID
	Name string
}

// Actors hops along the index from each one to the next, so it costs the same however long the log is.
func Actors(ctx context.Context, db *postgres.DB, tenant uuid.UUID) (actors []Actor, err error) {
	const latest = `SELECT actor_id, actor_name FROM pii_access_log WHERE actor_id < found.id ORDER BY actor_id DESC, created_at DESC LIMIT 1`
	err = db.InTenant(ctx, tenant, func(tx *postgres.Tx) error {
		return tx.NewRaw(`
			WITH RECURSIVE found (id, name) AS (SELECT ?0::uuid, '' UNION ALL SELECT next.* FROM found, LATERAL (`+latest+`) next)
			SELECT * FROM found WHERE id <> ?0 ORDER BY name`, uuid.Max).Scan(ctx, &actors)
	})
	return actors, err
}
