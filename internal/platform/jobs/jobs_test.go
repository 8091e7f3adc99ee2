package jobs_test

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/riverqueue/river"
	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/platform/jobs"
	"cortex/internal/platform/postgres"
)

type noteArgs struct {
	ID int `json:"id"`
}

func (noteArgs) Kind() string { return "note" }

// service is a database with no replica running yet.
type service struct {
	t   *testing.T
	url string
	db  *postgres.DB
}

func newService(t *testing.T) service {
	t.Helper()
	url := teststack.Database(t, "tracking")
	db, err := postgres.Open(t.Context(), url, "tracking")
	require.NoError(t, err)
	t.Cleanup(db.Close)
	return service{t: t, url: url, db: db}
}

func (s service) start(runner *jobs.Runner) (stop func()) {
	s.t.Helper()
	pool, err := postgres.OpenForJobs(s.t.Context(), s.url, "tracking")
	require.NoError(s.t, err)
	s.t.Cleanup(pool.Close)
	stop, err = runner.Start(s.t.Context(), pool, slog.New(slog.DiscardHandler))
	require.NoError(s.t, err)
	s.t.Cleanup(stop)
	return stop
}

func (s service) startWorking(work func(context.Context, *river.Job[noteArgs]) error) (stop func()) {
	s.t.Helper()
	runner := jobs.NewRunner()
	jobs.Register(runner, river.WorkFunc(work), 1)
	return s.start(runner)
}

func (s service) add(id int, outcome error) {
	s.t.Helper()
	err := s.db.InTenant(s.t.Context(), uuid.New(), func(tx *postgres.Tx) error {
		require.NoError(s.t, jobs.Add(s.t.Context(), tx, noteArgs{ID: id}))
		return outcome
	})
	require.Equal(s.t, outcome, err)
}

// awaitJobs waits until there are exactly these jobs, each given as its arguments and its state.
func (s service) awaitJobs(want string) {
	s.t.Helper()
	teststack.Await(s.t, "the jobs to be "+want, func() bool {
		var got string
		err := s.db.InTenant(s.t.Context(), uuid.New(), func(tx *postgres.Tx) error {
			return tx.NewRaw(`SELECT string_agg(args || ' ' || state::text, ', ' ORDER BY id)
				FROM (SELECT id, args::text, state FROM river_job) AS job`).Scan(s.t.Context(), &got)
		})
		require.NoError(s.t, err)
		return got == want
	})
}

func TestAJobRunsOnlyIfItsTransactionCommitsAndUntilItSucceeds(t *testing.T) {
	t.Parallel()
	service := newService(t)
	service.add(1, errors.New("rolled back"))
	service.add(2, nil)

	service.startWorking(func(_ context.Context, job *river.Job[noteArgs]) error {
		if job.Attempt == 1 {
			return errors.New("not yet")
		}
		return nil
	})

	service.awaitJobs(`{"id": 2} completed`)
}

func TestAWaitingJobIsNotAddedTwiceAndCanBeMadeDue(t *testing.T) {
	t.Parallel()
	service := newService(t)
	var runs atomic.Int32
	service.startWorking(func(context.Context, *river.Job[noteArgs]) error {
		if runs.Add(1) == 1 {
			return river.JobSnooze(time.Hour)
		}
		return nil
	})
	service.add(1, nil)
	service.awaitJobs(`{"id": 1} scheduled`)

	service.add(1, nil)
	service.awaitJobs(`{"id": 1} scheduled`)

	require.NoError(t, service.db.InTenant(t.Context(), uuid.New(), func(tx *postgres.Tx) error {
		return jobs.AddOrRetry(t.Context(), tx, noteArgs{ID: 1})
	}))
	service.awaitJobs(`{"id": 1} completed`)
}

func TestAJobThatAStopInterruptsRunsOnAnotherReplica(t *testing.T) {
	t.Parallel()
	service := newService(t)
	stop := service.startWorking(func(ctx context.Context, _ *river.Job[noteArgs]) error {
		<-ctx.Done()
		return ctx.Err()
	})
	service.add(1, nil)
	service.awaitJobs(`{"id": 1} running`)

	stop()
	service.startWorking(func(context.Context, *river.Job[noteArgs]) error { return nil })

	service.awaitJobs(`{"id": 1} completed`)
}

func TestAPeriodicJobRunsOnceForTwoReplicasAndAgainWhenAsked(t *testing.T) {
	t.Parallel()
	service := newService(t)
	var runs atomic.Int32
	for range 2 {
		runner := jobs.NewRunner()
		runner.Schedule(jobs.Periodic{Name: "tidy", Interval: time.Hour, Run: func(context.Context, time.Time) error {
			runs.Add(1)
			return nil
		}})
		service.start(runner)
	}
	service.awaitJobs(`{"name": "tidy"} completed`)

	err := service.db.InTenant(t.Context(), uuid.New(), func(tx *postgres.Tx) error {
		return jobs.RunNow(t.Context(), tx, "tidy")
	})
	require.NoError(t, err)

	service.awaitJobs(`{"name": "tidy"} completed, {"name": "tidy"} completed`)
	require.EqualValues(t, 2, runs.Load())
}
