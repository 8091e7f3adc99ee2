package listing

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/riverqueue/river"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/jobs"
	"cortex/internal/platform/outbox"
	"cortex/internal/platform/postgres"
	"cortex/internal/tracking/journey"
)

// ListsAtOnce keeps one long list from holding up every other.
const ListsAtOnce = 2

// listTimeout leaves the job time to tell the operator that a list took too long.
const listTimeout = 45 * time.Second

var errTooSlow = fault.LimitExceeded.Errorf("the list took too long to draw up: narrow the filter")

// pendingExport is an export whose people have not been listed yet.
type pendingExport struct {
	bun.BaseModel `bun:"pending_exports"`

	ID          uuid.UUID `bun:",pk"`
	TenantID    uuid.UUID
	Filter      facts.Filter `bun:"type:jsonb"`
	Purpose     string
	TimeZone    string
	RequestedAt time.Time
}

// Args names a pending export.
type Args struct {
	TenantID uuid.UUID `json:"tenant_id"`
	ExportID uuid.UUID `json:"export_id"`
}

// Kind implements [river.JobArgs].
func (Args) Kind() string { return "export_listing" }

// Handler handles [facts.ExportsQueue]. It stores each request, for a job to list.
func Handler(db *postgres.DB) broker.Handler {
	return broker.Handle(func(ctx context.Context, event broker.Event[facts.ExportRequest]) error {
		export := &pendingExport{
			ID:          event.Data.RequestID,
			TenantID:    event.Tenant,
			Filter:      event.Data.Filter,
			Purpose:     event.Data.Purpose,
			TimeZone:    event.Data.TimeZone,
			RequestedAt: event.Time,
		}
		return db.InTenant(ctx, event.Tenant, func(tx *postgres.Tx) error {
			if _, err := tx.NewInsert().Model(export).On("CONFLICT DO NOTHING").Exec(ctx); err != nil {
				return fmt.Errorf("store the export: %w", err)
			}
			return jobs.Add(ctx, tx, Args{TenantID: export.TenantID, ExportID: export.ID})
		})
	}, facts.ExportRequested)
}

// Worker lists the people of an export, and sends them to identity in parts.
type Worker struct {
	river.WorkerDefaults[Args]

	DB     *postgres.DB
	Outbox *outbox.Outbox
}

// Work drops an export that has expired while it waited.
func (w Worker) Work(ctx context.Context, job *river.Job[Args]) error {
	var pending []pendingExport
	err := w.DB.InTenant(ctx, job.Args.TenantID, func(tx *postgres.Tx) error {
		return tx.NewSelect().Model(&pending).Where("id = ?", job.Args.ExportID).Scan(ctx)
	})
	if err != nil {
		return fmt.Errorf("load the export: %w", err)
	}
	if len(pending) == 0 {
		return nil
	}
	export := pending[0]

	if time.Since(export.RequestedAt) <= facts.ExportLifetime {
		if err := w.sendParts(ctx, export); err != nil {
			return fmt.Errorf("list the export: %w", err)
		}
	}
	return w.DB.InTenant(ctx, export.TenantID, func(tx *postgres.Tx) error {
		if _, err := tx.NewDelete().Model(&export).WherePK().Exec(ctx); err != nil {
			return fmt.Errorf("delete the export: %w", err)
		}
		return nil
	})
}

// sendParts sends a whole listing. If trying again could not help, its last part says why it was refused.
func (w Worker) sendParts(ctx context.Context, export pendingExport) error {
	part := &facts.ExportPart{ExportID: export.ID, ListingID: ids.New(), Purpose: export.Purpose}
	send := func() error {
		return w.DB.InTenant(ctx, export.TenantID, func(tx *postgres.Tx) error {
			return w.Outbox.Add(ctx, tx, facts.ExportListed.With(*part))
		})
	}

	listCtx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	err := list(listCtx, journey.Reader{DB: w.DB, Tenant: export.TenantID}, export, part, send)
	if err == nil {
		return nil
	}
	timedOut := listCtx.Err() != nil && ctx.Err() == nil
	if timedOut {
		err = errTooSlow
	}

	kind := fault.KindOf(err)
	isPermanent := kind == fault.BadInput || kind == fault.LimitExceeded
	if !isPermanent {
		return err
	}
	part.Rows = nil
	part.Last = true
	part.Refusal = err.Error()
	return send()
}
