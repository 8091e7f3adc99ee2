// Package jobs runs a service's background jobs on River, which keeps them in the service's own database. A job is
// added in the transaction that needs it, runs on one replica, and is tried again until it succeeds.
//
// Every job must be safe to run twice. River's tables have no row-level security and no erasure looks in them, so a
// job's arguments hold ids only.
package jobs

import (
	"context"
	"database/sql"
	"fmt"
	"math"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/rivertype"

	"cortex/internal/platform/postgres"
)

// maxAttempts is the most that River can count. It lasts for almost a year at the longest wait between attempts.
const maxAttempts = math.MaxInt16

// unfinished are the states of a job that will still run, or is running.
var unfinished = []rivertype.JobState{
	rivertype.JobStateAvailable,
	rivertype.JobStatePending,
	rivertype.JobStateRetryable,
	rivertype.JobStateRunning,
	rivertype.JobStateScheduled,
}

// Add queues a job, which runs only if the transaction commits. If a job with the same arguments is still unfinished,
// that one is made due now instead.
func Add(ctx context.Context, tx *postgres.Tx, args river.JobArgs) error {
	return insert(ctx, tx, args, &river.InsertOpts{
		Queue:       args.Kind(),
		MaxAttempts: maxAttempts,
		UniqueOpts:  river.UniqueOpts{ByArgs: true, ByState: unfinished},
	})
}

func insert(ctx context.Context, tx *postgres.Tx, args river.JobArgs, options *river.InsertOpts) error {
	// A client that only inserts has no connection or goroutine of its own, so callers need not share one.
	client, err := river.NewClient[*sql.Tx](riverdatabasesql.New(nil), &river.Config{})
	if err != nil {
		return fmt.Errorf("set up a job client: %w", err)
	}
	inserted, err := client.InsertTx(ctx, tx.Tx.Tx, args, options)
	if err != nil {
		return fmt.Errorf("add the job %s: %w", options.Queue, err)
	}
	if !inserted.UniqueSkippedAsDuplicate {
		return nil
	}
	if _, err := client.JobRetryTx(ctx, tx.Tx.Tx, inserted.Job.ID); err != nil {
		return fmt.Errorf("make the job %s due: %w", options.Queue, err)
	}
	return nil
}
