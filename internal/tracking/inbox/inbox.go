// Package inbox delivers sealed submissions to identity. A row is delivered when
// identity has answered, not when the broker has confirmed; until then it is
// sent again, and it is never dropped.
package inbox

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/telemetry"
	"cortex/internal/platform/worker"
)

const (
	pollInterval = time.Second
	// importWindow is how many imported rows identity may have at once, and so the most that a live one waits behind.
	importWindow = 4
)

type status string

const (
	pending   status = "pending"
	delivered status = "delivered"
	retained  status = "dlq_retained"
)

type entry struct {
	bun.BaseModel `bun:"capture_inbox"`

	TenantID         uuid.UUID `bun:",pk,type:uuid"`
	ID               uuid.UUID `bun:",pk,type:uuid"`
	SubmissionID     uuid.UUID
	LeadID           uuid.UUID `bun:"type:uuid"`
	Consent          facts.Consent
	PayloadEncrypted []byte
	SubmittedAt      time.Time
	CreatedAt        time.Time
	Traceparent      telemetry.TraceParent
	schedule
}

// Worker sends the inbox's due rows, live ones before imported ones. Any number of replicas may run one.
type Worker struct {
	db     *postgres.DB
	log    *slog.Logger
	tracer trace.Tracer
	loop   *worker.Loop
}

// NewWorker returns a worker that is not yet running.
func NewWorker(db *postgres.DB, log *slog.Logger, tracer trace.Tracer) *Worker {
	return &Worker{db: db, log: log.With("worker", "inbox"), tracer: tracer, loop: worker.NewLoop(pollInterval)}
}

// Wake tells the worker that there is a new row.
func (w *Worker) Wake() { w.loop.Wake() }

// Run works until ctx ends.
func (w *Worker) Run(ctx context.Context, brokerURL string) {
	publisher := broker.NewPublisher(brokerURL, facts.PIIExchange)
	defer publisher.Close()

	w.loop.Run(ctx, w.log, worker.Brief(func(ctx context.Context) (more bool, err error) {
		// While the broker is away no row is touched, so all of them go the moment it is back.
		if err := publisher.Connect(ctx); err != nil {
			return false, err
		}
		err = w.db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
			due, err := takeDue(ctx, tx)
			if more = len(due) >= broker.MaxBatch; err != nil || len(due) == 0 {
				return err
			}
			return w.send(ctx, tx, publisher, due)
		})
		return more, err
	}))
}

// takeDue locks the live rows that are due, and as many imported ones as fit in the window.
// One that has gone unanswered for a minute no longer takes up room.
func takeDue(ctx context.Context, tx *postgres.Tx) (due []entry, err error) {
	take := func(imported bool, limit int64) (rows []entry, err error) {
		err = tx.NewSelect().Model(&rows).Where("status = ? AND is_imported = ? AND next_attempt_at <= now()", pending, imported).
			Order("next_attempt_at", "id").Limit(limit).For("UPDATE SKIP LOCKED").Scan(ctx)
		return rows, err
	}
	if due, err = take(false, broker.MaxBatch); err != nil {
		return nil, err
	}
	unanswered, err := tx.NewSelect().Model((*entry)(nil)).
		Where("status = ? AND is_imported AND next_attempt_at > now() AND updated_at > now() - interval '1 minute'", pending).Count(ctx)
	room := min(importWindow-unanswered, int64(broker.MaxBatch-len(due)))
	if err != nil || room < importWindow/2 {
		return due, err
	}
	imported, err := take(true, room)
	return append(due, imported...), err
}

func (w *Worker) send(ctx context.Context, tx *postgres.Tx, publisher *broker.Publisher, due []entry) error {
	messages, spans := make([]broker.Message, len(due)), make([]trace.Span, len(due))
	for i, row := range due {
		fact := facts.LeadIdentified.With(facts.SealedSubmission{
			Subject: facts.About(row.LeadID, row.SubmittedAt, row.Consent), DeliveryID: row.ID, SubmissionID: row.SubmissionID,
			ReceivedAt: row.CreatedAt, Sealed: row.PayloadEncrypted,
		})
		traced, span := row.Traceparent.Continue(ctx, w.tracer, "send "+fact.Type,
			trace.WithSpanKind(trace.SpanKindProducer), trace.WithAttributes(attribute.Int("cortex.attempt", row.Attempts+1)))
		fact.Trace = telemetry.ParentIn(traced)
		message, err := fact.Encode(facts.Tracking, row.TenantID)
		if err != nil {
			return err
		}
		messages[i], spans[i] = message, span
	}
	failure := publisher.Publish(ctx, messages)
	if failure != nil {
		w.log.WarnContext(ctx, "submissions not sent, will retry", "count", len(due), "error", failure)
	}

	now := time.Now()
	for i := range due {
		telemetry.End(spans[i], failure)
		row := &due[i]
		if row.schedule = row.after(now, failure == nil); row.Status == retained {
			w.log.ErrorContext(telemetry.Always(ctx), "submission retained: identity has not answered", "tenant_id", row.TenantID, "submission_id", row.SubmissionID)
		}
	}
	_, err := tx.NewUpdate().Model(&due).Column("status", "attempts", "first_attempt_at", "next_attempt_at", "updated_at").Bulk().Exec(ctx)
	return err
}

// MarkDelivered deletes the sealed data that identity has answered.
func (w *Worker) MarkDelivered(ctx context.Context, tx *postgres.Tx, delivery uuid.UUID) error {
	var wasImported []bool
	err := tx.NewUpdate().Model((*entry)(nil)).
		Set("status = ?, payload_encrypted = NULL, delivered_at = now(), updated_at = now()", delivered).
		Where("id = ? AND status <> ?", delivery, delivered).Returning("is_imported").Scan(ctx, &wasImported)
	if slices.Contains(wasImported, true) {
		tx.AfterCommit(w.Wake) // there is room for another
	}
	return err
}

// Resend gives each of the tenant's retained rows one more try.
func Resend(ctx context.Context, tx *postgres.Tx) error {
	_, err := tx.NewUpdate().Model((*entry)(nil)).Set("status = ?, next_attempt_at = now(), updated_at = now()", pending).Where("status = ?", retained).Exec(ctx)
	return err
}
