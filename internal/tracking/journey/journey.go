// Package journey reads behaviour, by lead, by person and by filter. It is the one
// place that says which behaviour is whose.
package journey

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/platform/page"
	"cortex/internal/platform/postgres"
)

// Reader reads one tenant's behaviour. Its lists are newest first, and are for [page.From].
type Reader struct {
	DB     *postgres.DB
	Tenant uuid.UUID
}

// Owner is what behaviour can be read by.
type Owner string

// The owners, each the name of its column.
const (
	ByLead   Owner = "lead_id"
	ByPerson Owner = "person_id"
)

// Period runs from From up to but not including To. A zero end is open.
type Period struct{ From, To time.Time }

type (
	query  = *bun.SelectQuery
	clause = func(query) query
)

// overlaps keeps the rows that last from one column to another, if that touches the period.
func (p Period) overlaps(start, end bun.Ident) clause {
	return func(q query) query {
		if !p.From.IsZero() {
			q = q.Where("? >= ?", end, p.From)
		}
		if !p.To.IsZero() {
			q = q.Where("? < ?", start, p.To)
		}
		return q
	}
}

func list[Row any](ctx context.Context, r Reader, clauses ...clause) ([]Row, error) {
	var rows []Row
	err := r.DB.InTenant(ctx, r.Tenant, func(tx *postgres.Tx) error {
		return tx.NewSelect().Model(&rows).Apply(clauses...).Scan(ctx)
	})
	return rows, err
}

func withIDs(ids []uuid.UUID) clause {
	return func(q query) query { return q.Where("id IN (?)", bun.List(ids)) }
}

// perOwner returns the requested page of each owner's rows, given a query that mentions owner.id.
func perOwner[Row any](
	ctx context.Context, r Reader, owners []uuid.UUID, request page.Request, at bun.Ident, ofOwner clause,
) (map[uuid.UUID][]Row, error) {
	return postgres.Get(ctx, r.DB, r.Tenant, func(tx *postgres.Tx) (map[uuid.UUID][]Row, error) {
		return postgres.PerOwnerIn[Row](
			ctx,
			tx,
			owners,
			tx.NewSelect().TableExpr("(?) r", ofOwner(tx.NewSelect())).Apply(request.Of(at, "id")),
		)
	})
}

// browsing narrows a table of what browsers did to the owner's rows. A person's
// are those of their unshared browsers: a shared one has no person, and so belongs to nobody.
func (by Owner) browsing(rows query) query {
	if by == ByLead {
		return rows.Where("lead_id = owner.id")
	}
	return rows.NewSelect().
		TableExpr("leads l, LATERAL (?) r", rows.Where("lead_id = l.id")).
		ColumnExpr("r.*").
		Where("l.person_id = owner.id")
}
