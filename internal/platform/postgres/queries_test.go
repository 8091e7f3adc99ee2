package postgres_test

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/platform/admission"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/postgres"
)

func openForQueries(t *testing.T) *postgres.DB {
	t.Helper()
	db, err := postgres.OpenForQueries(t.Context(), teststack.Database(t, "tracking"), "tracking")
	require.NoError(t, err)
	t.Cleanup(db.Close)
	return db
}

func TestWorkThatEndedIsToBeRetriedButDoesNotBlameTheDatabase(t *testing.T) {
	t.Parallel()
	db := openForQueries(t)
	check := func(err error, message string) {
		t.Helper()
		require.Equal(t, fault.Unavailable, fault.KindOf(err))
		require.ErrorContains(t, err, message)
		require.NotContains(t, err.Error(), "unavailable")
	}

	ctx, cancel := context.WithCancel(t.Context())
	check(db.InTenant(ctx, uuid.New(), func(*postgres.Tx) error {
		cancel()
		return nil
	}), "the work was cancelled")

	ctx, cancel = context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	check(db.InTenant(ctx, uuid.New(), func(tx *postgres.Tx) error {
		_, err := tx.ExecContext(ctx, `SELECT pg_sleep(600)`)
		return err
	}), "the work ran out of time")

	require.ErrorContains(t, postgres.MarkOutage(&pgconn.PgError{Code: "57P01"}), "the database is unavailable")
	require.Empty(t, fault.KindOf(postgres.MarkOutage(errors.New("a bug"))))
}

func TestAResultThatIsTooLargeIsStoppedAsItArrives(t *testing.T) {
	t.Parallel()
	db, tenant := openForQueries(t), uuid.New()
	request, err := admission.NewGate(admission.Limits{Requests: 1 << 20, Large: 3 << 20, MaxLarge: 3 << 20}).
		Enter(tenant)
	require.NoError(t, err)

	var rows []string
	err = request.Run(t.Context(), 1, func(ctx context.Context) error {
		return db.InTenant(ctx, tenant, func(tx *postgres.Tx) error {
			return tx.NewRaw(`SELECT repeat('x', 10000) FROM generate_series(1, 20000)`).Scan(ctx, &rows)
		})
	})

	require.ErrorIs(t, err, admission.ErrTooLarge)
	require.Less(t, len(rows), 10_000)
}

func TestOneTenantCannotHoldEveryConnection(t *testing.T) {
	t.Parallel()
	const share = 7
	db, greedy := openForQueries(t), uuid.New()
	began, finish := make(chan struct{}, 30), make(chan struct{})
	var all sync.WaitGroup
	defer all.Wait()
	defer close(finish)
	for range cap(began) {
		all.Go(func() {
			assert.NoError(t, db.InTenant(t.Context(), greedy, func(*postgres.Tx) error {
				began <- struct{}{}
				<-finish
				return nil
			}))
		})
	}
	teststack.Await(t, "the tenant to take its share", func() bool { return len(began) >= share })

	ctx, cancel := context.WithTimeout(t.Context(), teststack.Patience)
	defer cancel()
	require.NoError(t, db.InTenant(ctx, uuid.New(), func(*postgres.Tx) error { return nil }))
	require.Len(t, began, share)
}
