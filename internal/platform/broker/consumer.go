package broker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/google/uuid"
	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/tidwall/gjson"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/trace"

	"cortex/internal/platform/fault"
	"cortex/internal/platform/telemetry"
	"cortex/internal/platform/worker"
)

const (
	prefetch      = 32
	maxAttempts   = 5
	handleTimeout = 30 * time.Second
	pingTimeout   = 2 * time.Second
)

// ErrCrossTenant is for a fact that names another tenant's rows. There is no good
// reason for one, so it is never applied, and is counted for an alert.
var ErrCrossTenant = fault.Forbidden.Errorf("the fact crosses tenants")

// Consumer reads a service's queues.
type Consumer struct {
	URL    string
	Log    *slog.Logger
	Meter  metric.Meter
	Tracer trace.Tracer
	// Ping reaches the database that the handlers use.
	Ping func(context.Context) error
}

// Consume applies the queue's messages in order until ctx ends,
// reconnecting for as long as it takes. A message is acknowledged after its
// handler returns nil. Otherwise the error decides:
//
//   - [fault.Unavailable] is waited out, and spends none of the message's attempts;
//   - any other refusal moves the message to the dead-letter queue at once;
//   - an internal error or a panic does so after five attempts, as does running out of time while the database answers.
func (c Consumer) Consume(ctx context.Context, queue Queue, handlers ...Handler) {
	c.Log = c.Log.With("queue", queue.Name)
	s := subscription{Consumer: c, queue: queue.Name, handlers: handlers}
	s.countApplied = s.newCounter(ctx, "facts_applied", "Facts applied and acknowledged.")
	s.countDeadLetter = s.newCounter(ctx, "dead_letters", "Facts moved to a dead-letter queue.")
	s.countCrossTenant = s.newCounter(ctx, "cross_tenant_facts", "Facts refused for naming another tenant's rows.")

	worker.NewLoop(worker.Reconnect.Min).Run(ctx, s.Log, func(ctx context.Context) (bool, error) {
		return false, s.subscribe(ctx)
	})
}

// subscription is a consumer at work on one queue.
type subscription struct {
	Consumer
	queue    string
	handlers []Handler

	countApplied     func(context.Context)
	countDeadLetter  func(context.Context)
	countCrossTenant func(context.Context)
}

// newCounter returns a function that adds one. The counter starts at zero, so that an alert sees the first increase.
func (s subscription) newCounter(ctx context.Context, name, help string) func(context.Context) {
	// It fails only for an invalid name, and counts even then.
	counter, _ := s.Meter.Int64Counter(name, metric.WithDescription(help))
	label := metric.WithAttributes(attribute.String("queue", s.queue))
	counter.Add(ctx, 0, label)
	return func(ctx context.Context) { counter.Add(ctx, 1, label) }
}

// subscribe fails only if it could not start. It returns nil when ctx ends or the connection is lost.
func (s subscription) subscribe(ctx context.Context) error {
	link, err := dial(ctx, s.URL)
	if err != nil {
		return err
	}
	defer link.close()

	if err := link.Qos(prefetch, 0, false); err != nil {
		return fmt.Errorf("set the prefetch: %w", err)
	}
	deliveries, err := link.Consume(s.queue, "", false, false, false, false, nil)
	if err != nil {
		return fmt.Errorf("subscribe: %w", err)
	}
	if !s.receive(ctx, deliveries) {
		s.Log.WarnContext(ctx, "lost the broker, will reconnect")
	}
	return nil
}

// receive processes deliveries until ctx ends or the connection is lost, and reports whether it is still connected.
func (s subscription) receive(ctx context.Context, deliveries <-chan amqp.Delivery) (isConnected bool) {
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case first, isOpen := <-deliveries:
			if !isOpen {
				return false
			}
			if err := s.processAll(ctx, s.gather(first, deliveries)); err != nil {
				return false
			}
		}
	}
	return true
}

// process applies one delivery, and then acknowledges it or moves it to the dead-letter queue. It retries here instead
// of requeueing, because the broker would count each requeue against the message.
func (s subscription) process(ctx context.Context, delivery amqp.Delivery) error {
	message := toMessage(delivery)
	spentAttempts := 0
	for failures := 1; ; failures++ {
		err := s.handle(ctx, message)
		if err == nil {
			s.countApplied(ctx)
			return delivery.Ack(false)
		}

		log := s.Log.With("type", message.Type, "event_id", delivery.MessageId, "error", err)
		kind := s.kindOf(ctx, err)
		if kind != fault.Unavailable {
			spentAttempts++
		}
		if isDeadLetter(kind, spentAttempts) {
			log.ErrorContext(telemetry.Always(ctx), "fact moved to the dead-letter queue")
			s.countDeadLetter(ctx)
			if errors.Is(err, ErrCrossTenant) {
				s.countCrossTenant(ctx)
			}
			return delivery.Reject(false)
		}

		log.WarnContext(ctx, "fact not applied, will retry")
		if !worker.Sleep(ctx, worker.Reconnect.Delay(failures)) {
			return nil // It is not acknowledged, so the broker hands it to the next consumer.
		}
	}
}

// isDeadLetter reports whether to give up on a message that has just failed. An internal error has no kind.
func isDeadLetter(kind fault.Kind, spentAttempts int) bool {
	isRefusal := kind != "" && kind != fault.Unavailable
	return isRefusal || spentAttempts >= maxAttempts
}

// kindOf is [fault.KindOf], but tells a message that is too slow from a database that is away. Both run out of time.
func (s subscription) kindOf(ctx context.Context, err error) fault.Kind {
	if !errors.Is(err, context.DeadlineExceeded) {
		return fault.KindOf(err)
	}
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	if s.Ping(ctx) != nil {
		return fault.Unavailable
	}
	return ""
}

// handle gives a message to its handler, and lets that finish through a shutdown.
func (s subscription) handle(ctx context.Context, message Message) error {
	ctx = context.WithoutCancel(ctx)
	parent := telemetry.TraceParent(gjson.GetBytes(message.Body, "traceparent").Str)
	attributes := trace.WithAttributes(
		attribute.String("messaging.system", "rabbitmq"),
		attribute.String("messaging.destination.subscription.name", s.queue),
		attribute.Stringer("messaging.message.id", message.ID),
	)
	kind := trace.WithSpanKind(trace.SpanKindConsumer)
	ctx, span := parent.Continue(ctx, s.Tracer, "process "+message.Type, kind, attributes)

	err := Dispatch(ctx, message, s.handlers...)
	telemetry.End(span, err)
	return err
}

// toMessage prefers the type that a message carries, since going to a dead-letter queue and back replaces its routing
// key.
func toMessage(delivery amqp.Delivery) Message {
	id, _ := uuid.Parse(delivery.MessageId) // a stranger's message may have none
	return Message{ID: id, Type: cmp.Or(delivery.Type, delivery.RoutingKey), Body: delivery.Body}
}
