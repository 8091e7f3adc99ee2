package migrations

import (
	"testing"

	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/rivermigrate"
	"github.com/stretchr/testify/require"
)

// A service checks only for Cortex's own migrations when it starts, and has rights only on the tables that they grant.
func TestRiverHasNoMigrationThatCortexDoesNotKnow(t *testing.T) {
	const known = 8
	migrator, err := rivermigrate.New(riverdatabasesql.New(nil), nil)
	require.NoError(t, err)
	require.Len(
		t,
		migrator.AllVersions(),
		known,
		"Add a platform migration that grants any new table, so that a service asks for cortex migrate. Then "+
			"raise known.",
	)
}
