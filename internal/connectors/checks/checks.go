// Package checks tries the accounts of the vendors that can be checked, and keeps what it found. Begin with [Checker].
//
// An account is checked when its connector is made or changed, every hour, and when an operator asks. The pipelines
// that it has are published for institutional, which adds the new ones to the tenant's map.
package checks

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/riverqueue/river"
	"github.com/uptrace/bun"

	"cortex/internal/connectors/accounts"
	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/outbound"
	"cortex/internal/facts"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/jobs"
	"cortex/internal/platform/outbox"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/configcopy"
)

const (
	interval     = time.Hour
	checksAtOnce = 4
)

// Check is the latest result for one connector.
type Check struct {
	bun.BaseModel `bun:"connector_checks,alias:stored"`

	TenantID    uuid.UUID
	ConnectorID uuid.UUID
	// Version is that of the connector when it was checked.
	Version int
	// Reason and Detail say why the account cannot be used. They are empty if it can.
	Reason    string
	Detail    string
	Layout    connector.Layout `bun:"type:jsonb"`
	CheckedAt time.Time
}

// Checker checks accounts.
type Checker struct {
	Accounts accounts.Store
	Outbox   *outbox.Outbox
}

// checkArgs has the version and the request, so that a change or a request made during a check gets a job of its own.
type checkArgs struct {
	ConnectorID uuid.UUID `json:"connector_id"`
	Version     int       `json:"version"`
	RequestID   uuid.UUID `json:"request_id,omitzero"`
}

func (checkArgs) Kind() string { return "check" }

// Register has a runner do the checks.
func (c Checker) Register(runner *jobs.Runner) {
	work := func(ctx context.Context, job *river.Job[checkArgs]) error { return c.check(ctx, job.Args) }
	jobs.Register(runner, river.WorkFunc(work), checksAtOnce)
	runner.Schedule(jobs.Periodic{Name: "checks", Interval: interval, Run: c.checkAll})
}

func (c Checker) checkAll(ctx context.Context, _ time.Time) error {
	isChecked := func(vendor connector.Vendor) bool { return vendor.Check != nil }
	return c.Accounts.ForEachEnabled(ctx, isChecked, func(tx *postgres.Tx, id uuid.UUID, version int) error {
		return jobs.Add(ctx, tx, checkArgs{ConnectorID: id, Version: version})
	})
}

// CheckChanged runs in the transaction that stores a connector's settings. It checks each version once.
func (c Checker) CheckChanged(ctx context.Context, tx *postgres.Tx) error {
	_, err := tx.ExecContext(ctx, `
		DELETE FROM connector_checks
		WHERE connector_id IN (SELECT id FROM replicas WHERE deleted_at IS NOT NULL)`)
	if err != nil {
		return fmt.Errorf("delete the checks of deleted connectors: %w", err)
	}
	var unchecked []configcopy.Whole[facts.Connector]
	err = tx.NewSelect().Model(&unchecked).
		Where("kind = ?", facts.ConnectorConfig).
		Where("(id, version) NOT IN (SELECT connector_id, version FROM connector_checks)").
		Scan(ctx)
	if err != nil {
		return fmt.Errorf("find the connectors to check: %w", err)
	}
	for _, row := range unchecked {
		if !isCheckable(c.Accounts.Vendors, row) {
			continue
		}
		if err := jobs.Add(ctx, tx, checkArgs{ConnectorID: row.ID, Version: row.Version}); err != nil {
			return err
		}
	}
	return nil
}

func isCheckable(vendors connector.Table, row configcopy.Whole[facts.Connector]) bool {
	return row.Config.Enabled && vendors.Find(row.Config.Kind).Check != nil
}

// Request forgets a connector's last check, and has it checked again.
func Request(ctx context.Context, tx *postgres.Tx, vendors connector.Table, connectorID uuid.UUID) error {
	connectors, err := configcopy.All(ctx, tx, facts.ConnectorConfig)
	if err != nil {
		return fmt.Errorf("load the connectors: %w", err)
	}
	for _, row := range connectors {
		if row.ID != connectorID || !isCheckable(vendors, row) {
			continue
		}
		if _, err := tx.ExecContext(ctx, `DELETE FROM connector_checks WHERE connector_id = ?`, row.ID); err != nil {
			return fmt.Errorf("forget the last check: %w", err)
		}
		return jobs.Add(ctx, tx, checkArgs{ConnectorID: row.ID, Version: row.Version, RequestID: ids.New()})
	}
	return fault.BadInput.Errorf("that is not a connector that is turned on, and of a kind that can be checked")
}

// Doubt has an account checked now, because it has refused a call, unless its last check has already failed.
func Doubt(ctx context.Context, tx *postgres.Tx, account *accounts.Account) error {
	isSettled, err := tx.NewSelect().Table("connector_checks").
		Where("connector_id = ? AND version = ? AND reason <> ''", account.ID, account.Version).
		Exists(ctx)
	if err != nil {
		return fmt.Errorf("load the last check: %w", err)
	}
	if isSettled {
		return nil
	}
	return jobs.Add(ctx, tx, checkArgs{ConnectorID: account.ID, Version: account.Version})
}

// Latest returns the check of each connector that has one.
func Latest(
	ctx context.Context,
	db *postgres.DB,
	tenant uuid.UUID,
	connectors []uuid.UUID,
) (map[uuid.UUID][]Check, error) {
	return postgres.PerOwner[Check](ctx, db, tenant, connectors, `
		SELECT version, reason, detail, layout, checked_at FROM connector_checks WHERE connector_id = owner.id`)
}

func (c Checker) check(ctx context.Context, args checkArgs) error {
	account, err := c.Accounts.Find(ctx, args.ConnectorID)
	if err != nil {
		return err
	}
	if account == nil || account.Version != args.Version || account.Vendor.Check == nil {
		return nil
	}

	result := Check{TenantID: account.Tenant, ConnectorID: account.ID, Version: account.Version}
	result.Layout, err = account.Vendor.Check(ctx, account.ForVendor)
	if failure, isRefusal := errors.AsType[*outbound.Error](err); isRefusal && ctx.Err() == nil {
		result.Reason = failure.Code
		result.Detail = failure.Detail
	} else if err != nil {
		return fmt.Errorf("check connector %s: %w", account.ID, err)
	}
	result.CheckedAt = time.Now()
	return c.Accounts.DB.InTenant(ctx, account.Tenant, func(tx *postgres.Tx) error { return c.store(ctx, tx, result) })
}

func (c Checker) store(ctx context.Context, tx *postgres.Tx, result Check) error {
	_, err := tx.NewInsert().Model(&result).
		On("CONFLICT (tenant_id, connector_id) DO UPDATE").
		Where("stored.version <= excluded.version").
		Returning("NULL").
		Exec(ctx)
	if err != nil {
		return fmt.Errorf("store the check: %w", err)
	}
	if len(result.Layout.Pipelines) == 0 {
		return nil
	}
	found := facts.FoundPipelines{ConnectorID: result.ConnectorID, Pipelines: result.Layout.Pipelines}
	return c.Outbox.Add(ctx, tx, facts.PipelinesFound.With(found))
}
