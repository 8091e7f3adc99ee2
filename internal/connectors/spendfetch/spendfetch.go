// Package spendfetch asks the ad platforms what each connected account has spent. Begin with [Fetcher.Register].
//
// A platform restates its recent days, so each fetch loads those again, and so replaces them.
package spendfetch

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/riverqueue/river"

	"cortex/internal/connectors/accounts"
	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/health"
	"cortex/internal/connectors/outbound"
	"cortex/internal/connectors/spend"
	"cortex/internal/facts"
	"cortex/internal/platform/civil"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/jobs"
	"cortex/internal/platform/outbox"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/configcopy"
)

const (
	interval      = 6 * time.Hour
	fetchesAtOnce = 2
	// firstDays is how far back a new account is read, and restatedDays is how long Meta may change a day's figures.
	firstDays    = 90
	restatedDays = 28
	// mostDays bounds the fetch that follows a long failure.
	mostDays = 366
	// markName is where a connector's state holds the day of its last fetch, and the account that was fetched.
	markName = "spend_fetched"
)

// Fetcher fetches spend.
type Fetcher struct {
	Accounts accounts.Store
	Outbox   *outbox.Outbox
}

// fetchArgs has the version, so that a new token does not wait behind the retries of an old one.
type fetchArgs struct {
	ConnectorID uuid.UUID `json:"connector_id"`
	Version     int       `json:"version"`
}

func (fetchArgs) Kind() string { return "fetch_spend" }

// Register has a runner fetch the spend of every connector that is turned on.
func (f Fetcher) Register(runner *jobs.Runner) {
	work := func(ctx context.Context, job *river.Job[fetchArgs]) error { return f.work(ctx, job.Args) }
	jobs.Register(runner, river.WorkFunc(work), fetchesAtOnce)
	runner.Schedule(jobs.Periodic{Name: "spend", Interval: interval, Run: f.fetchAll})
}

func hasSpend(vendor connector.Vendor) bool { return vendor.Spend != nil }

func (f Fetcher) fetchAll(ctx context.Context, _ time.Time) error {
	return f.Accounts.ForEachEnabled(ctx, hasSpend, func(tx *postgres.Tx, id uuid.UUID, version int) error {
		return jobs.Add(ctx, tx, fetchArgs{ConnectorID: id, Version: version})
	})
}

// FetchChanged runs in the transaction that stores a connector's settings. It fetches the spend of the connectors
// that have changed since they last gave any.
func (f Fetcher) FetchChanged(ctx context.Context, tx *postgres.Tx) error {
	var changed []configcopy.Whole[facts.Connector]
	err := tx.NewSelect().Model(&changed).
		Where("kind = ?", facts.ConnectorConfig).
		Where("NOT EXISTS (SELECT FROM arrivals WHERE source_id = replica.id AND created_at > replica.updated_at)").
		Scan(ctx)
	if err != nil {
		return fmt.Errorf("find the connectors that have changed: %w", err)
	}
	for _, row := range changed {
		if !row.Config.Enabled || !hasSpend(f.Accounts.Vendors.Find(row.Config.Kind)) {
			continue
		}
		if err := jobs.Add(ctx, tx, fetchArgs{ConnectorID: row.ID, Version: row.Version}); err != nil {
			return err
		}
	}
	return nil
}

// work tries again soon only what may pass. Anything else shows in the connector's health, and waits for a change to
// the connector or for the next round.
func (f Fetcher) work(ctx context.Context, args fetchArgs) error {
	account, err := f.Accounts.Find(ctx, args.ConnectorID)
	if err != nil {
		return err
	}
	if account == nil || account.Version != args.Version || !account.Enabled || !hasSpend(account.Vendor) {
		return nil
	}
	result := f.fetch(ctx, account)
	if fault.KindOf(result) == fault.BadInput {
		result = &outbound.Error{Code: "too_much_spend"} // Only its limits can refuse a vendor's load.
	}
	if err := health.Record(ctx, f.Accounts.DB, account, health.Poll, result); err != nil {
		return err
	}
	failure, isVendors := errors.AsType[*outbound.Error](result)
	switch {
	case result == nil, isVendors && !failure.Temporary:
		return nil
	case isVendors && failure.Code == "rate_limited":
		return river.JobSnooze(failure.After)
	default:
		return fmt.Errorf("fetch the spend of connector %s: %w", account.ID, result)
	}
}

func (f Fetcher) fetch(ctx context.Context, account *accounts.Account) error {
	state := account.ForVendor.State
	mark, err := state.Load(ctx, markName)
	if err != nil {
		return err
	}
	adAccount := account.ForVendor.Settings[connector.AdAccountKey]
	lastFetched, markedAccount, _ := strings.Cut(mark, " ")
	if markedAccount != adAccount {
		lastFetched = ""
	}
	today := civil.Of(time.Now().UTC()) // No Brazilian account's day is later.
	load, err := account.Vendor.Spend(ctx, account.ForVendor, FirstDay(civil.Day(lastFetched), today), today)
	if err != nil {
		return err
	}
	err = f.Accounts.DB.InTenant(ctx, account.Tenant, func(tx *postgres.Tx) error {
		id, err := spend.Publish(ctx, tx, f.Outbox, load)
		if err != nil {
			return err
		}
		// The connector's health and activity count arrivals.
		_, err = tx.ExecContext(ctx,
			`INSERT INTO arrivals (tenant_id, source_id, id) VALUES (current_tenant(), ?, ?)`, account.ID, id)
		return err
	})
	if err != nil {
		return err
	}
	return state.Save(ctx, markName, string(today)+" "+adAccount)
}

// FirstDay is where a fetch begins: at the first day that could still change when the last one was made.
func FirstDay(lastFetched, today civil.Day) civil.Day {
	if lastFetched == "" {
		return today.Add(-firstDays)
	}
	return max(min(lastFetched, today).Add(-restatedDays), today.Add(-mostDays))
}
