// Package polling asks the vendors that can be polled what has happened since their cursors. Begin with
// [Poller.Register].
//
// Each connector is polled by a job of its own, so it is never polled twice at once. A cursor is saved only after
// its notices have been committed, so a failure repeats a page and never skips one.
package polling

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/riverqueue/river"

	"cortex/internal/connectors/accounts"
	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/health"
	"cortex/internal/connectors/notices"
	"cortex/internal/platform/jobs"
	"cortex/internal/platform/postgres"
)

const (
	interval    = time.Minute
	pollsAtOnce = 4
	// cursorName is where a connector's state holds its cursor.
	cursorName = "cursor"
)

// Poller polls connectors.
type Poller struct {
	Accounts accounts.Store
	Recorder notices.Recorder
}

type pollArgs struct {
	ConnectorID uuid.UUID `json:"connector_id"`
}

func (pollArgs) Kind() string { return "poll" }

// Register has a runner poll every connector that is turned on.
func (p Poller) Register(runner *jobs.Runner) {
	poll := func(ctx context.Context, job *river.Job[pollArgs]) error { return p.poll(ctx, job.Args.ConnectorID) }
	jobs.Register(runner, river.WorkFunc(poll), pollsAtOnce)

	atUsualPace := func(vendor connector.Vendor) bool { return vendor.Poll != nil && vendor.PollInterval == 0 }
	runner.Schedule(jobs.Periodic{Name: "polling", Interval: interval, Run: p.jobAdder(atUsualPace)})
	for _, slow := range p.Accounts.Vendors {
		if slow.PollInterval == 0 {
			continue
		}
		runner.Schedule(jobs.Periodic{
			Name:     "polling_" + string(slow.Kind),
			Interval: slow.PollInterval,
			Run:      p.jobAdder(func(vendor connector.Vendor) bool { return vendor.Kind == slow.Kind }),
		})
	}
}

// jobAdder returns what adds a job for each of some vendors' connectors that is turned on, unless it still has one.
func (p Poller) jobAdder(isPolled func(connector.Vendor) bool) func(context.Context, time.Time) error {
	return func(ctx context.Context, _ time.Time) error {
		return p.Accounts.ForEachEnabled(ctx, isPolled, func(tx *postgres.Tx, id uuid.UUID, _ int) error {
			return jobs.Add(ctx, tx, pollArgs{ConnectorID: id})
		})
	}
}

// Wake has a connector polled now. If a poll is running, what it misses waits for the next.
func Wake(ctx context.Context, db *postgres.DB, account *accounts.Account) error {
	return db.InTenant(ctx, account.Tenant, func(tx *postgres.Tx) error {
		return jobs.AddOrRetry(ctx, tx, pollArgs{ConnectorID: account.ID})
	})
}

// poll reads pages until the vendor has no more, or the connector is turned off.
func (p Poller) poll(ctx context.Context, connectorID uuid.UUID) error {
	for {
		account, err := p.Accounts.Find(ctx, connectorID)
		if err != nil {
			return err
		}
		if account == nil || !account.Enabled || account.Vendor.Poll == nil {
			return nil
		}
		hasMore, err := p.pollOnce(ctx, account)
		err = errors.Join(err, health.Record(ctx, p.Accounts.DB, account, health.Poll, err))
		if err != nil {
			return fmt.Errorf("poll connector %s: %w", connectorID, err)
		}
		if !hasMore {
			return nil
		}
	}
}

func (p Poller) pollOnce(ctx context.Context, account *accounts.Account) (hasMore bool, err error) {
	state := account.ForVendor.State
	cursor, err := state.Load(ctx, cursorName)
	if err != nil {
		return false, err
	}
	page, err := account.Vendor.Poll(ctx, account.ForVendor, cursor)
	if err != nil {
		return false, err
	}
	for _, notice := range page.Notices {
		err := p.Recorder.Record(ctx, account, notice)
		if errors.Is(err, notices.ErrUnknownReference) {
			continue // The card is about nobody whom Cortex knows, and must not hold the cursor back.
		}
		if err != nil {
			return false, err
		}
	}

	// A cursor that has not moved would only give the same page again.
	if page.Cursor == "" || page.Cursor == cursor {
		return false, nil
	}
	if err := state.Save(ctx, cursorName, page.Cursor); err != nil {
		return false, err
	}
	return page.HasMore, nil
}
