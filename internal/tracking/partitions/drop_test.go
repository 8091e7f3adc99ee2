package partitions_test

import (
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
	"cortex/internal/tracking/partitions"
)

func TestDroppingAMonthBehindALongReaderNeverMakesAWriterWait(t *testing.T) {
	t.Parallel()
	ctx, db, tenant := t.Context(), teststack.Open(t, facts.Tracking), uuid.New()
	march := time.Date(2027, 3, 1, 0, 0, 0, 0, time.UTC)
	require.NoError(t, partitions.Make(ctx, db, march))
	missing := func() []string {
		names, err := partitions.Missing(ctx, db, march)
		require.NoError(t, err)
		return names
	}
	// This is the lock that an insert takes, and it fails where an insert would wait.
	lockToWrite := func(tx *postgres.Tx) error {
		_, err := tx.ExecContext(ctx, `LOCK TABLE events IN ROW EXCLUSIVE MODE NOWAIT`)
		return err
	}

	require.NoError(t, db.InTenant(ctx, tenant, func(backup *postgres.Tx) error {
		_, err := backup.ExecContext(ctx, `SELECT count(*) FROM events`)
		require.NoError(t, err)
		require.NoError(t, partitions.Drop(ctx, db, partitions.Base, march.AddDate(-1, 0, 0)), "no month is due")
		require.NoError(t, partitions.Make(ctx, db, march.AddDate(0, 1, 0)), "a new month needs no such lock")

		dropped := make(chan error, 1)
		go func() { dropped <- partitions.Drop(ctx, db, partitions.Base, march) }()
		teststack.Await(t, "the job to give up", func() bool {
			require.NoError(t, db.InTenant(ctx, tenant, lockToWrite))
			return len(dropped) > 0
		})
		require.ErrorIs(t, <-dropped, partitions.ErrInUse)
		return nil
	}))
	require.Empty(t, missing())

	require.NoError(t, partitions.Drop(ctx, db, partitions.Base, march))
	require.Equal(t, []string{"events_base_2027_01", "events_base_2027_02"}, missing())
}
