// Package retention lets go of what identity need no longer keep: people who
// never enrolled, if their tenant has set a period, and what expires for everybody.
package retention

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/riverqueue/river"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/identity/accesslog"
	"cortex/internal/identity/people"
	"cortex/internal/platform/jobs"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/token"
)

const (
	// batchSize is small, since live submissions wait for each batch.
	batchSize = 50
	// batchesPerTurn keeps one attempt of a run's job well within its timeout.
	batchesPerTurn = 20
)

// isIdle goes by when a submission was received, so an old list's period starts when it is imported.
const isIdle = `status = 'identified' AND NOT EXISTS (SELECT FROM submissions WHERE person_id = people.id AND received_at >= ?)`

// Preview counts a tenant's people, and those whom a run would erase.
func Preview(ctx context.Context, db *postgres.DB, tenant uuid.UUID, idleSince time.Time) (all, due int, err error) {
	err = db.InTenant(ctx, tenant, func(tx *postgres.Tx) error {
		const living = `SELECT count(*) FROM people WHERE alias_of IS NULL AND status <> 'erased'`
		return tx.NewRaw(`SELECT (`+living+`), (`+living+` AND `+isIdle+`)`, idleSince).Scan(ctx, &all, &due)
	})
	return all, due, err
}

type run struct {
	bun.BaseModel `bun:"retention_runs"`

	ID        uuid.UUID `bun:",pk"`
	TenantID  uuid.UUID
	ActorID   uuid.UUID
	ActorName string
	IdleSince time.Time
	ReachedID uuid.UUID
}

// RunArgs names a retention run that has not ended.
type RunArgs struct {
	TenantID uuid.UUID `json:"tenant_id"`
	RunID    uuid.UUID `json:"run_id"`
}

// Kind implements [river.JobArgs].
func (RunArgs) Kind() string { return "retention_run" }

// Begin is the command that starts a run. The run logs whom it erases.
func Begin(
	l *people.Ledger,
	ctx context.Context,
	request facts.RetentionRequest,
) (touched []uuid.UUID, err error) { //nolint:revive // it has the shape of the ledger's own commands
	started := &run{
		ID:        request.RequestID,
		TenantID:  l.Tenant,
		ActorID:   request.ActorID,
		ActorName: request.ActorName,
		IdleSince: request.IdleSince,
	}
	if _, err := l.NewInsert().Model(started).Exec(ctx); err != nil {
		return nil, fmt.Errorf("store the retention run: %w", err)
	}
	return nil, jobs.Add(ctx, l.Tx, RunArgs{TenantID: started.TenantID, RunID: started.ID})
}

// RunWorker erases a run's idle people, a batch at a time.
type RunWorker struct {
	river.WorkerDefaults[RunArgs]

	Store people.Store
}

// Work takes one turn of a run, and then lets other tenants' runs have theirs.
func (w RunWorker) Work(ctx context.Context, job *river.Job[RunArgs]) error {
	for range batchesPerTurn {
		var ended bool
		err := w.Store.Change(ctx, job.Args.TenantID, job.Args.RunID, func(l *people.Ledger) (err error) {
			ended, err = eraseBatch(ctx, l, job.Args.RunID)
			return err
		})
		if err != nil || ended {
			return err
		}
	}
	return river.JobSnooze(0)
}

// eraseBatch erases the next people of a run, and deletes the run with its last batch.
func eraseBatch(ctx context.Context, l *people.Ledger, runID uuid.UUID) (ended bool, err error) {
	r := &run{ID: runID}
	err = l.NewSelect().Model(r).WherePK().Scan(ctx)
	if errors.Is(err, sql.ErrNoRows) {
		return true, nil
	}
	if err != nil {
		return false, fmt.Errorf("load the retention run: %w", err)
	}

	var due []uuid.UUID
	err = l.NewRaw(`SELECT id FROM people WHERE id > ? AND alias_of IS NULL AND `+isIdle+` ORDER BY id LIMIT ?`,
		r.ReachedID, r.IdleSince, batchSize).Scan(ctx, &due)
	if err != nil {
		return false, fmt.Errorf("find idle people: %w", err)
	}
	if len(due) > 0 {
		read := accesslog.Read{Operation: accesslog.Erase, Purpose: accesslog.Erasure, People: due}
		if err := accesslog.Record(ctx, l.Tx, token.Caller{ID: r.ActorID, Name: r.ActorName}, read); err != nil {
			return false, err
		}
	}

	ended = len(due) < batchSize
	if ended {
		_, err = l.NewDelete().Model(r).WherePK().Exec(ctx)
	} else {
		_, err = l.NewUpdate().Model(r).Set("reached_id = ?", due[batchSize-1]).WherePK().Exec(ctx)
	}
	if err != nil {
		return false, fmt.Errorf("save the retention run's progress: %w", err)
	}
	return ended, l.EraseAll(ctx, r.ID, ended, due...)
}
