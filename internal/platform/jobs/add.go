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

// Add queues a job, which runs only if the transaction commits. It does nothing if a job with the same arguments is
// still unfinished.
func Add(ctx context.Context, tx *postgres.Tx, args river.JobArgs) error {
	_, err := insert(ctx, tx, args, uniqueOptions(args))
	return err
}

// AddOrRetry is [Add], but makes such an unfinished job due now.
func AddOrRetry(ctx context.Context, tx *postgres.Tx, args river.JobArgs) error {
	inserted, err := insert(ctx, tx, args, uniqueOptions(args))
	if err != nil {
		return err
	}
	if !inserted.UniqueSkippedAsDuplicate {
		return nil
	}
	client, err := newInsertClient()
	if err != nil {
		return err
	}
	if _, err := client.JobRetryTx(ctx, tx.Tx.Tx, inserted.Job.ID); err != nil {
		return fmt.Errorf("make the job %s due: %w", args.Kind(), err)
	}
	return nil
}

func uniqueOptions(args river.JobArgs) *river.InsertOpts {
	return &river.InsertOpts{
		Queue:       args.Kind(),
		MaxAttempts: maxAttempts,
		UniqueOpts:  river.UniqueOpts{ByArgs: true, ByState: unfinished},
	}
}

func insert(
	ctx context.Context, tx *postgres.Tx, args river.JobArgs, options *river.InsertOpts,
) (*rivertype.JobInsertResult, error) {
	client, err := newInsertClient()
	if err != nil {
		return nil, err
	}
	inserted, err := client.InsertTx(ctx, tx.Tx.Tx, args, options)
	if err != nil {
		return nil, fmt.Errorf("add the job %s: %w", options.Queue, err)
	}
	return inserted, nil
}

// newInsertClient returns a client that has no connection or goroutine of its own, so callers need not share one.
func newInsertClient() (*river.Client[*sql.Tx], error) {
	client, err := river.NewClient[*sql.Tx](riverdatabasesql.New(nil), &river.Config{})
	if err != nil {
		return nil, fmt.Errorf("set up a job client: %w", err)
	}
	return client, nil
}
