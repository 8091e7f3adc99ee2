package upgrade

import (
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
)

// checkSchemas finds migrations whose result depends on their order. A new database gets all of the
// platform's migrations before any of its service's, but an upgraded one gets the later ones after them.
func (u *upgraded) checkSchemas(t *testing.T) {
	for name, service := range u.settings.Services() {
		fresh := describeSchema(t, teststack.Database(t, name), name)
		require.NotEmpty(t, fresh)
		assert.Equal(t, fresh, describeSchema(t, service.DatabaseURL, name), name)
	}
}

// describeSchema returns a line for each table, column, grant, constraint, index, policy and trigger.
// It leaves out the monthly partitions, which depend on the date, and the owner, whose name differs.
func describeSchema(t *testing.T, databaseURL, schema string) []string {
	t.Helper()
	rows, _ := connect(t, databaseURL, schema).Query(t.Context(), `
		SELECT relname || ': ' || line FROM pg_class c, LATERAL (
			SELECT format('row security %s, forced %s', relrowsecurity, relforcerowsecurity)
			UNION ALL
			SELECT format('column %s %s, not null %s, default %s',
				attname, format_type(atttypid, atttypmod), attnotnull, pg_get_expr(adbin, adrelid))
			FROM pg_attribute LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
			WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped
			UNION ALL
			SELECT format('grant %s to %s', privilege_type, grantee::regrole)
			FROM aclexplode(relacl) WHERE grantee <> relowner
			UNION ALL
			SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid = c.oid
			UNION ALL
			SELECT pg_get_indexdef(indexrelid) FROM pg_index WHERE indrelid = c.oid
			UNION ALL
			SELECT format('policy %s using %s with check %s',
				polname, pg_get_expr(polqual, polrelid), pg_get_expr(polwithcheck, polrelid))
			FROM pg_policy WHERE polrelid = c.oid
			UNION ALL
			SELECT pg_get_triggerdef(oid) FROM pg_trigger WHERE tgrelid = c.oid AND NOT tgisinternal
		) AS lines (line)
		WHERE relnamespace = current_schema()::regnamespace AND relkind IN ('r', 'p') AND NOT relispartition
		ORDER BY 1`)
	lines, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(t, err)
	return lines
}
