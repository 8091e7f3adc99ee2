package partitions_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
	"cortex/internal/tracking/partitions"
)

func TestReplicasMakeThePartitionsFromTheBacklogToThreeMonthsAhead(t *testing.T) {
	t.Parallel()
	db := teststack.Open(t, facts.Tracking)

	var replicas errgroup.Group
	for range 4 {
		replicas.Go(
			func() error { return partitions.Make(t.Context(), db, time.Date(2027, 3, 1, 0, 0, 0, 0, time.UTC)) },
		)
	}
	require.NoError(t, replicas.Wait())

	for _, tier := range []string{"events_base", "events_consented"} {
		var months []string
		require.NoError(t, db.AcrossTenants(t.Context(), func(tx *postgres.Tx) error {
			return tx.NewRaw(`SELECT right(relid::text, 7) FROM pg_partition_tree(?) WHERE isleaf ORDER BY 1`, tier).
				Scan(t.Context(), &months)
		}))
		require.Equal(t, []string{"2027_01", "2027_02", "2027_03", "2027_04", "2027_05", "2027_06"}, months)
	}

	missingOn := func(month time.Month, day int) []string {
		names, err := partitions.Missing(t.Context(), db, time.Date(2027, month, day, 0, 0, 0, 0, time.UTC))
		require.NoError(t, err)
		return names
	}
	require.Empty(t, missingOn(time.April, 30))
	require.Equal(t, []string{"events_base_2027_07", "events_consented_2027_07"}, missingOn(time.May, 1))
}
