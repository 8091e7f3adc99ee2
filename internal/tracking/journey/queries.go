package journey

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/platform/postgres"
)

type (
	query = *bun.SelectQuery
	// clause adds conditions or an order to a query.
	clause = func(query) query
)

// The tables, each under the name by which conditions refer to it.
const (
	leadsTable       = "leads AS lead"
	sessionsTable    = "sessions AS session"
	submissionsTable = "submissions AS submission"
	standingsTable   = "standings AS standing"
)

// subquery starts a new query on a table, in the same transaction as q.
func subquery(q query, table string) query { return q.NewSelect().TableExpr(table) }

// unionAll joins one query or more.
func unionAll(parts []query) query {
	union := parts[0]
	for _, part := range parts[1:] {
		union = union.UnionAll(part)
	}
	return union
}

func withIDs(ids []uuid.UUID) clause {
	return func(q query) query { return q.Where("id IN (?)", bun.List(ids)) }
}

// list returns the rows of Row's table that the clauses select. The name says in an error what was being listed.
func list[Row any](ctx context.Context, r Reader, name string, clauses ...clause) ([]Row, error) {
	var rows []Row
	err := r.DB.InTenant(ctx, r.Tenant, func(tx *postgres.Tx) error {
		return tx.NewSelect().Model(&rows).Apply(clauses...).Scan(ctx)
	})
	if err != nil {
		return nil, fmt.Errorf("list %s: %w", name, err)
	}
	return rows, nil
}

// listPerOwner returns one page of each owner's rows, in one statement. The clause ofOwner selects the rows of
// owner.id, and the clause onPage cuts the page from them.
func listPerOwner[Row any](
	ctx context.Context, r Reader, name string, owners []uuid.UUID, ofOwner, onPage clause,
) (map[uuid.UUID][]Row, error) {
	rows, err := postgres.Get(ctx, r.DB, r.Tenant, func(tx *postgres.Tx) (map[uuid.UUID][]Row, error) {
		ownPage := tx.NewSelect().TableExpr("(?) r", ofOwner(tx.NewSelect())).Apply(onPage)
		return postgres.PerOwnerIn[Row](ctx, tx, owners, ownPage)
	})
	if err != nil {
		return nil, fmt.Errorf("list %s: %w", name, err)
	}
	return rows, nil
}
