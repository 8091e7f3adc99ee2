package postgres_test

import (
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/devstack/teststack"
	"cortex/internal/platform/postgres"
)

func TestNamedArgumentsStayValuesAndAMissingOneIsRefused(t *testing.T) {
	t.Parallel()
	const text = `d'Ávila ?id ?0 '); --`
	db, id := teststack.Open(t, "tracking"), uuid.New()
	args := postgres.Args{
		"text": text,
		"id":   id,
		"ids":  pgdialect.Array([]uuid.UUID{id}),
		"list": bun.List([]int{1, 2}),
	}

	err := db.InTenant(t.Context(), uuid.New(), func(tx *postgres.Tx) error {
		var got string
		query := `SELECT ?text::text WHERE ?id = ANY (?ids::uuid[]) AND 2 IN (?list) AND ?id IS NOT NULL`
		require.NoError(t, tx.NewRaw(query, args).Scan(t.Context(), &got))
		require.Equal(t, text, got)

		_, err := tx.ExecContext(t.Context(), `SELECT ?missing`, args)
		return err
	})

	require.ErrorContains(t, err, `"missing" does not exist`)
}
