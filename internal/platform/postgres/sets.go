package postgres

import (
	"github.com/google/uuid"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"
	"github.com/uptrace/bun/schema"

	"cortex/internal/platform/lists"
)

// Keys returns a batch of ids for a condition such as `id = ANY (?)`, and hides from the planner how many they are.
// It then looks each one up. Shown a long list, it would sooner read all of a tenant's rows, which it takes to be few
// while the statistics are behind.
func Keys(list []uuid.UUID) schema.QueryAppender {
	return bun.SafeQuery(`ARRAY(SELECT unnest(?::uuid[]))`, IDs(list))
}

// Column returns one value of each row, as an array parameter for unnest.
func Column[Row, Value any](rows []Row, value func(Row) Value) *pgdialect.ArrayValue {
	return pgdialect.Array(lists.Map(rows, value))
}
