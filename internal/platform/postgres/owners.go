package postgres

import (
	"context"

	"github.com/google/uuid"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"
)

// PerOwner runs a query that mentions owner.id once for each owner, all in one
// statement, and returns each one's rows in the query's own order.
func PerOwner[Row any](
	ctx context.Context,
	db *DB,
	tenant uuid.UUID,
	owners []uuid.UUID,
	query string,
	args ...any,
) (map[uuid.UUID][]Row, error) {
	return Get(ctx, db, tenant, func(tx *Tx) (map[uuid.UUID][]Row, error) {
		return PerOwnerIn[Row](ctx, tx, owners, bun.SafeQuery(query, args...))
	})
}

// PerOwnerIn is [PerOwner] inside a transaction, for a query in any form that bun takes as an argument.
func PerOwnerIn[Row any](ctx context.Context, tx *Tx, owners []uuid.UUID, query any) (map[uuid.UUID][]Row, error) {
	var rows []struct {
		Row     Row `bun:"embed:"`
		OwnerID uuid.UUID
		Ordinal int
	}
	err := tx.NewRaw(`
		SELECT owner.id AS owner_id, own.*
		FROM unnest(?::uuid[]) AS owner (id),
			LATERAL (SELECT *, row_number() OVER () AS ordinal FROM (?) own) own
		ORDER BY own.ordinal`,
		pgdialect.Array(owners), query).Scan(ctx, &rows)
	grouped := map[uuid.UUID][]Row{}
	for _, row := range rows {
		grouped[row.OwnerID] = append(grouped[row.OwnerID], row.Row)
	}
	return grouped, err
}
