package leadforms

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/riverqueue/river"
	"github.com/uptrace/bun"

	"cortex/internal/connectors/accounts"
	"cortex/internal/connectors/connector"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/jobs"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/erasure"
)

const (
	day = 24 * time.Hour
	// backfillTurn is how long a backfill reads pages before it lets another have the worker.
	backfillTurn = 10 * time.Second
)

// Backfill is an operator's request for a connector's old leads.
type Backfill struct {
	bun.BaseModel `bun:"lead_backfills,alias:backfill"`

	TenantID    uuid.UUID `bun:",pk"`
	ConnectorID uuid.UUID `bun:",pk"`
	ID          uuid.UUID
	Since       time.Time
	Cursor      string
	// Found counts the leads that the platform has given, and Added those of them that Cortex did not have.
	Found, Added int
	// Reason and Detail say why the last attempt failed, if it did.
	Reason, Detail string
	StartedAt      time.Time
	FinishedAt     time.Time `bun:",nullzero"`
}

type backfillArgs struct {
	ConnectorID uuid.UUID `json:"connector_id"`
	ID          uuid.UUID `json:"id"`
}

func (backfillArgs) Kind() string { return "backfill" }

// StartBackfill asks for the leads of the last days. It replaces the connector's earlier backfill, even a running one.
func StartBackfill(
	ctx context.Context,
	tx *postgres.Tx,
	vendors connector.Table,
	connectorID uuid.UUID,
	days int,
) error {
	found, err := Find(ctx, tx, vendors, connectorID)
	if err != nil {
		return err
	}
	if found == nil || !found.IsEnabled || found.BackfillDays() == 0 {
		return fault.BadInput.Errorf(
			"that is not a connector that is turned on, and of a platform that gives old leads",
		)
	}
	if days < 1 || days > found.BackfillDays() {
		return fault.BadInput.Errorf("days must be from 1 to %d, since older leads are not kept", found.BackfillDays())
	}

	now := time.Now()
	backfill := Backfill{
		TenantID:    tx.Tenant,
		ConnectorID: connectorID,
		ID:          ids.New(),
		Since:       now.AddDate(0, 0, -days),
		StartedAt:   now,
	}
	_, err = tx.NewInsert().Model(&backfill).
		On("CONFLICT (tenant_id, connector_id) DO UPDATE").
		Returning("NULL").
		Exec(ctx)
	if err != nil {
		return fmt.Errorf("store the backfill: %w", err)
	}
	return jobs.Add(ctx, tx, backfillArgs{ConnectorID: connectorID, ID: backfill.ID})
}

// findBackfill returns nil if the connector has had none.
func findBackfill(ctx context.Context, tx *postgres.Tx, connectorID uuid.UUID) (*Backfill, error) {
	backfill := &Backfill{TenantID: tx.Tenant, ConnectorID: connectorID}
	err := tx.NewSelect().Model(backfill).WherePK().Scan(ctx)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("load the backfill: %w", err)
	}
	return backfill, nil
}

// backfill reads pages until there are no more, or until the backfill has been replaced.
func (j Jobs) backfill(ctx context.Context, args backfillArgs) error {
	account, err := j.Accounts.Find(ctx, args.ConnectorID)
	if err != nil || account == nil || account.Deleted {
		return err
	}
	find := func(tx *postgres.Tx) (*Backfill, error) { return findBackfill(ctx, tx, account.ID) }
	for start := time.Now(); time.Since(start) < backfillTurn; {
		backfill, err := postgres.Get(ctx, j.Accounts.DB, account.Tenant, find)
		if err != nil {
			return err
		}
		if backfill == nil || backfill.ID != args.ID || !backfill.FinishedAt.IsZero() {
			return nil
		}
		if !account.Enabled {
			return river.JobSnooze(whileOff)
		}

		page, err := account.Vendor.LeadForms.List(ctx, account.ForVendor, backfill.Since, backfill.Cursor)
		if err != nil {
			return j.fail(ctx, account, fmt.Errorf("list the leads of connector %s: %w", account.ID, err),
				`UPDATE lead_backfills SET reason = ?, detail = ? WHERE connector_id = ? AND id = ?`, backfill.ID)
		}
		err = erasure.WithSharedLock(ctx, j.Accounts.DB, account.Tenant, func(tx *postgres.Tx) error {
			return j.Store.acceptPage(ctx, tx, account, *backfill, page)
		})
		if err != nil {
			return err
		}
	}
	return river.JobSnooze(0)
}

// acceptPage commits a page's leads together with the backfill's progress.
func (s Store) acceptPage(
	ctx context.Context, tx *postgres.Tx, account *accounts.Account, backfill Backfill, page connector.Page,
) error {
	for _, notice := range page.Notices {
		if notice.Lead.IsTest {
			continue
		}
		// A lead since the connector was made is a live one, which this happened to find first.
		lane := backfill.ID
		if !notice.At.Before(account.ForVendor.ConnectedAt.Truncate(time.Second)) {
			lane = uuid.Nil
		}
		isNew, err := s.accept(ctx, tx, account, notice, lane)
		if err != nil {
			return err
		}
		backfill.Found++
		if isNew {
			backfill.Added++
		}
	}

	backfill.Cursor = page.Cursor
	backfill.Reason, backfill.Detail = "", ""
	if !page.HasMore {
		backfill.FinishedAt = time.Now()
	}
	if _, err := tx.NewUpdate().Model(&backfill).WherePK().Where("id = ?", backfill.ID).Exec(ctx); err != nil {
		return fmt.Errorf("save the backfill's progress: %w", err)
	}
	return nil
}

func retryBackfills(ctx context.Context, tx *postgres.Tx) error {
	var running []backfillArgs
	err := tx.NewRaw(`SELECT connector_id, id FROM lead_backfills WHERE finished_at IS NULL`).Scan(ctx, &running)
	if err != nil {
		return fmt.Errorf("list the backfills: %w", err)
	}
	for _, args := range running {
		if err := jobs.AddOrRetry(ctx, tx, args); err != nil {
			return err
		}
	}
	return nil
}

func markBackfilled(ctx context.Context, tx *postgres.Tx, submissionID uuid.UUID) error {
	_, err := tx.ExecContext(ctx, `UPDATE arrivals SET is_backfilled = true WHERE tenant_id = ? AND id = ?`,
		tx.Tenant, submissionID)
	if err != nil {
		return fmt.Errorf("mark a lead as backfilled: %w", err)
	}
	return nil
}

// Backfilled returns those of some submissions that a backfill brought.
func Backfilled(ctx context.Context, tx *postgres.Tx, submissions []uuid.UUID) (backfilled []uuid.UUID, err error) {
	if len(submissions) == 0 {
		return nil, nil
	}
	err = tx.NewRaw(`SELECT id FROM arrivals WHERE tenant_id = ? AND id = ANY (?) AND is_backfilled`,
		tx.Tenant, postgres.Keys(submissions)).Scan(ctx, &backfilled)
	if err != nil {
		return nil, fmt.Errorf("look for backfilled leads: %w", err)
	}
	return backfilled, nil
}
