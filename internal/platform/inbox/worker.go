package inbox

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"cortex/internal/platform/broker"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/telemetry"
	"cortex/internal/platform/worker"
)

// pollInterval bounds the delay of rows that another process wrote, and of those that are due again.
const pollInterval = time.Second

// Config is what a [Worker] works with.
type Config struct {
	DB        *postgres.DB
	BrokerURL string
	// Topology says which exchange each type of fact goes to.
	Topology broker.Topology
	Log      *slog.Logger
	Tracer   trace.Tracer
}

// Policy limits the load that an inbox puts on the services that read from it.
type Policy struct {
	// AnswerWait is the least time that a reader gets before a row is sent again.
	AnswerWait time.Duration
	// ImportWindow is how many imported rows may be unanswered at once.
	ImportWindow int64
}

// Worker sends an inbox's due rows, live ones before imported ones. Any number of replicas may run one.
type Worker[R Row] struct {
	config Config
	policy Policy
	log    *slog.Logger
	loop   *worker.Loop
}

// NewWorker returns a worker that is not yet running.
func NewWorker[R Row](config Config, policy Policy) *Worker[R] {
	return &Worker[R]{
		config: config,
		policy: policy,
		log:    config.Log.With("worker", "inbox"),
		loop:   worker.NewLoop(pollInterval),
	}
}

// Wake tells the worker that there is a new row, or room for another imported one.
func (w *Worker[R]) Wake() { w.loop.Wake() }

// Run works until ctx ends.
func (w *Worker[R]) Run(ctx context.Context) {
	publisher := broker.NewRoutingPublisher(w.config.BrokerURL, w.config.Topology)
	defer publisher.Close()

	w.loop.Run(ctx, w.log, worker.Brief(func(ctx context.Context) (more bool, err error) {
		// While the broker is away no row is touched, so all of them go the moment it is back.
		if err := publisher.Connect(ctx); err != nil {
			return false, err
		}
		return w.sendBatch(ctx, publisher)
	}))
}

// sendBatch sends one batch of due rows, and reports whether more may be waiting. A failure to publish is no error:
// it is logged, and the rows are scheduled for another attempt.
func (w *Worker[R]) sendBatch(ctx context.Context, publisher *broker.Publisher) (more bool, err error) {
	err = w.config.DB.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		due, err := w.lockDue(ctx, tx)
		if err != nil {
			return err
		}
		if len(due) == 0 {
			return nil
		}
		more = len(due) == broker.MaxBatch
		failure := w.publish(ctx, publisher, due)
		if failure != nil {
			w.log.WarnContext(ctx, "submissions not sent, will retry", "count", len(due), "error", failure)
		}
		return w.reschedule(ctx, tx, due, failure == nil)
	})
	return more, err
}

// lockDue locks the live rows that are due, and as many imported ones as fit in the window.
func (w *Worker[R]) lockDue(ctx context.Context, tx *postgres.Tx) ([]R, error) {
	lock := func(imported bool, limit int64) ([]R, error) {
		var rows []R
		err := tx.NewSelect().Model(&rows).
			Where("status = ? AND is_imported = ? AND next_attempt_at <= now()", Pending, imported).
			Order("next_attempt_at", "id").
			Limit(limit).
			For("UPDATE SKIP LOCKED").
			Scan(ctx)
		if err != nil {
			return nil, fmt.Errorf("lock due rows: %w", err)
		}
		return rows, nil
	}
	live, err := lock(false, broker.MaxBatch)
	if err != nil {
		return nil, err
	}

	// A row that has gone unanswered for a minute no longer takes up room, so lost ones cannot stop an import.
	unanswered, err := tx.NewSelect().Table(table).
		Where("status = ? AND is_imported", Pending).
		Where("next_attempt_at > now() AND updated_at > now() - interval '1 minute'").
		Count(ctx)
	if err != nil {
		return nil, fmt.Errorf("count unanswered rows: %w", err)
	}
	room := min(w.policy.ImportWindow-unanswered, int64(broker.MaxBatch-len(live)))
	// Waiting until half of the window is free keeps the batches large.
	if room < w.policy.ImportWindow/2 {
		return live, nil
	}
	imported, err := lock(true, room)
	if err != nil {
		return nil, err
	}
	return append(live, imported...), nil
}

// publish returns nil once the broker has a copy of every row.
func (w *Worker[R]) publish(ctx context.Context, publisher *broker.Publisher, rows []R) (err error) {
	messages := make([]broker.Message, len(rows))
	for i, row := range rows {
		event := row.Event()
		attempt := attribute.Int("cortex.attempt", row.InboxEntry().Attempts+1)
		traced, span := event.Trace.Continue(ctx, w.config.Tracer, "send "+event.Type,
			trace.WithSpanKind(trace.SpanKindProducer), trace.WithAttributes(attempt))
		defer func() { telemetry.End(span, err) }() // each span lasts until the whole batch is confirmed

		event.Trace = telemetry.ParentIn(traced)
		messages[i], err = event.Encode()
		if err != nil {
			return err
		}
	}
	return publisher.Publish(ctx, messages)
}

// reschedule records an attempt at each row.
func (w *Worker[R]) reschedule(ctx context.Context, tx *postgres.Tx, rows []R, published bool) error {
	now := time.Now()
	entries := make([]Entry, len(rows))
	for i, row := range rows {
		entry := row.InboxEntry()
		entry.Schedule = w.policy.afterAttempt(entry.Schedule, now, published)
		if entry.Status == Retained {
			w.log.ErrorContext(telemetry.Always(ctx), "submission retained: it has had no answer for a day",
				"tenant_id", entry.TenantID, "submission_id", entry.Reference())
		}
		entries[i] = entry
	}
	_, err := tx.NewUpdate().Model(&entries).
		Column("status", "attempts", "first_attempt_at", "next_attempt_at", "updated_at").
		Bulk().Exec(ctx)
	if err != nil {
		return fmt.Errorf("record the attempt: %w", err)
	}
	return nil
}
