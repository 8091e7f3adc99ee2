package erasure

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/jobs"
	"cortex/internal/platform/outbox"
	"cortex/internal/platform/postgres"
)

// Config is what a [Holder] works with.
type Config struct {
	DB        *postgres.DB
	Outbox    *outbox.Outbox
	BrokerURL string
	// Queues are those that the service reads, and Reported is the type of its reports.
	Queues   []broker.Queue
	Reported broker.Type[facts.ErasureReport]
}

// Holder finishes a service's part of each erasure.
type Holder struct {
	config Config
}

// NewHolder returns a holder. Its [Holder.SweepJob] must be scheduled.
func NewHolder(config Config) *Holder {
	return &Holder{config: config}
}

type unswept struct {
	bun.BaseModel `bun:"unswept_erasures"`

	ID       uuid.UUID `bun:",pk"`
	TenantID uuid.UUID
	Report   facts.ErasureReport `bun:"type:jsonb"`
}

// Finish ends the transaction that cleared the rows. It leaves a tombstone for each id, and
// deletes the unsent facts about them. The report goes out once the dead letters have been swept too.
func (h *Holder) Finish(ctx context.Context, tx *postgres.Tx, report facts.ErasureReport, erased []uuid.UUID) error {
	if err := AddTombstones(ctx, tx, report.ErasureID, erased); err != nil {
		return err
	}
	dropped, err := h.config.Outbox.Drop(ctx, tx, func(message broker.Message) bool {
		return slices.ContainsFunc(
			facts.Subjects(message),
			func(id uuid.UUID) bool { return slices.Contains(erased, id) },
		)
	})
	if err != nil {
		return err
	}
	Counts(report.Rows).Add("outbox", dropped)
	if _, err := tx.NewInsert().
		Model(&unswept{ID: ids.New(), TenantID: tx.Tenant, Report: report}).
		Exec(ctx); err != nil {
		return fmt.Errorf("store the erasure's report: %w", err)
	}
	return jobs.RunNow(ctx, tx, sweepJobName)
}

const sweepJobName = "erasure_sweep"

// SweepJob deletes the dead letters about whoever has been erased, and then sends the reports that were waiting for
// that. Each erasure asks for a run, and the schedule takes over from a replica that died during one.
//
// Dead letters that are sealed say nothing of whom they are about, so those of the given handlers are tried again,
// for the handlers to judge.
func (h *Holder) SweepJob(sealed ...broker.Handler) jobs.Periodic {
	run := func(ctx context.Context, _ time.Time) error {
		return WithDeadLetters(ctx, h.config.DB, func(ctx context.Context) error {
			var waiting []unswept
			err := h.config.DB.AcrossTenants(ctx, func(tx *postgres.Tx) error {
				return tx.NewSelect().Model(&waiting).Order("id").Scan(ctx)
			})
			if err != nil {
				return fmt.Errorf("load the waiting reports: %w", err)
			}
			if len(waiting) == 0 {
				return nil
			}
			swept, err := h.sweep(ctx, sealed)
			if err != nil {
				return err
			}
			return h.report(ctx, waiting, swept)
		})
	}
	return jobs.Periodic{Name: sweepJobName, Interval: time.Minute, Timeout: time.Hour, Run: run}
}

// WithDeadLetters runs fn while nobody else reads the service's dead letters.
// Two readers would each see only those that the other was not holding.
func WithDeadLetters(ctx context.Context, db *postgres.DB, fn func(context.Context) error) error {
	return db.WithLock(ctx, "dead letters", fn)
}

// sweep deletes the dead letters that are about somebody erased, and counts them by erasure. It also deletes those
// that one of the sealed handlers now applies.
func (h *Holder) sweep(ctx context.Context, sealed []broker.Handler) (map[uuid.UUID]Counts, error) {
	swept := map[uuid.UUID]Counts{}
	for _, queue := range h.config.Queues {
		shouldDelete := func(message broker.Message) (bool, error) {
			isApplied := false
			if !queue.IsForOutside() { // An outside service's message may claim to be of any type.
				failure := broker.Dispatch(ctx, message, sealed...)
				if fault.KindOf(failure) == fault.Unavailable {
					return false, failure // Its handler could not look at it, so the sweep is not done.
				}
				isApplied = failure == nil
			}
			erasureID, err := h.erasureOf(ctx, queue, message)
			if err != nil {
				return false, err
			}
			if erasureID == uuid.Nil {
				return isApplied, nil
			}
			if swept[erasureID] == nil {
				swept[erasureID] = Counts{}
			}
			swept[erasureID].Add(queue.DeadLetters(), 1)
			return true, nil
		}
		if err := broker.SiftDeadLetters(ctx, h.config.BrokerURL, queue, shouldDelete); err != nil {
			return nil, fmt.Errorf("sweep %s: %w", queue.DeadLetters(), err)
		}
	}
	return swept, nil
}

// erasureOf returns the erasure that took something that a dead letter is about, or zero.
func (h *Holder) erasureOf(ctx context.Context, queue broker.Queue, message broker.Message) (uuid.UUID, error) {
	tenant, _ := uuid.Parse(gjson.GetBytes(message.Body, "tenantid").Str) // One that has no tenant stays.
	subjects := slices.Concat(facts.Subjects(message), facts.Listed(message))
	if queue.IsForOutside() {
		subjects = ids.FindAll(message.Body) // It is malformed, so it may name its person anywhere.
	}
	return postgres.Get(ctx, h.config.DB, tenant, func(tx *postgres.Tx) (uuid.UUID, error) {
		return Find(ctx, tx, subjects...)
	})
}

// report sends each waiting report, with the dead letters that were swept for its erasure.
func (h *Holder) report(ctx context.Context, waiting []unswept, swept map[uuid.UUID]Counts) error {
	for _, row := range waiting {
		for queue, messages := range swept[row.Report.ErasureID] {
			Counts(row.Report.Rows).Add(queue, messages)
		}
		delete(swept, row.Report.ErasureID)
		err := h.config.DB.InTenant(ctx, row.TenantID, func(tx *postgres.Tx) error {
			if _, err := tx.NewDelete().Model(&row).WherePK().Exec(ctx); err != nil {
				return err
			}
			return h.config.Outbox.Add(ctx, tx, h.config.Reported.With(row.Report))
		})
		if err != nil {
			return err
		}
	}
	return nil
}
