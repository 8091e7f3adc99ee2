package jobs

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/riverqueue/river"

	"cortex/internal/platform/postgres"
	"cortex/internal/platform/worker"
)

// periodicAttempts is how many attempts fit in one interval. After them, the next run takes over.
const periodicAttempts = 10

// Periodic is a job that runs when a replica becomes the service's leader, and then at an interval.
type Periodic struct {
	Name     string
	Interval time.Duration
	// Timeout is how long a run may take. The default is the whole interval.
	Timeout time.Duration
	Run     func(ctx context.Context, now time.Time) error
}

// RunNow adds a run of a periodic job, which starts after the transaction commits.
func RunNow(ctx context.Context, tx *postgres.Tx, name string) error {
	args, options := periodicRun(name)
	_, err := insert(ctx, tx, args, options)
	return err
}

// Schedule adds periodic jobs to the runner.
func (r *Runner) Schedule(all ...Periodic) {
	for _, job := range all {
		r.periodic.byName[job.Name] = job
		r.queues[job.Name] = river.QueueConfig{MaxWorkers: 1}
		r.schedules = append(r.schedules, river.NewPeriodicJob(
			river.PeriodicInterval(job.Interval),
			func() (river.JobArgs, *river.InsertOpts) { return periodicRun(job.Name) },
			&river.PeriodicJobOpts{RunOnStart: true},
		))
	}
}

type periodicArgs struct {
	Name string `json:"name"`
}

func (periodicArgs) Kind() string { return "periodic" }

func periodicRun(name string) (river.JobArgs, *river.InsertOpts) {
	return periodicArgs{Name: name}, &river.InsertOpts{Queue: name, MaxAttempts: periodicAttempts}
}

// periodicWorker runs whichever periodic job its arguments name.
type periodicWorker struct {
	river.WorkerDefaults[periodicArgs]

	byName map[string]Periodic
}

func (w periodicWorker) Work(ctx context.Context, run *river.Job[periodicArgs]) error {
	job, found := w.byName[run.Args.Name]
	if !found {
		return river.JobCancel(fmt.Errorf("no periodic job is named %s", run.Args.Name))
	}
	return job.Run(ctx, time.Now())
}

func (w periodicWorker) Timeout(run *river.Job[periodicArgs]) time.Duration {
	job := w.byName[run.Args.Name]
	return cmp.Or(job.Timeout, job.Interval)
}

func (w periodicWorker) NextRetry(run *river.Job[periodicArgs]) time.Time {
	interval := w.byName[run.Args.Name].Interval
	return time.Now().Add(periodicBackoff(interval).Delay(run.Attempt))
}

// periodicBackoff makes a six-hourly job wait a minute after its first failure, and at most 90 minutes.
func periodicBackoff(interval time.Duration) worker.Backoff {
	return worker.Backoff{Min: interval / 360, Max: interval / 4}
}
