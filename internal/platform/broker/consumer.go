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
func (service Consumer) Consume(ctx context.Context, queue Queue, handlers ...Handler) {
	service.Log = service.Log.With("queue", queue.Name)
	c := subscription{Consumer: service, queue: queue.Name, handlers: handlers}
	c.applied = counter(ctx, service.Meter, "facts_applied", "Facts applied and acknowledged.", queue)
	c.deadLetters = counter(ctx, service.Meter, "dead_letters", "Facts moved to a dead-letter queue.", queue)
	c.crossings = counter(
		ctx,
		service.Meter,
		"cross_tenant_facts",
		"Facts refused for naming another tenant's rows.",
		queue,
	)
	worker.NewLoop(worker.Reconnect.Min).Run(ctx, c.Log, func(ctx context.Context) (bool, error) {
		return false, c.subscribe(ctx)
	})
}

// counter starts at zero, so that an alert sees the first increase.
func counter(
	ctx context.Context,
	meter metric.Meter,
	name, help string,
	queue Queue,
) (increment func(context.Context)) {
	count, _ := meter.Int64Counter(
		name,
		metric.WithDescription(help),
	) // it fails only for an invalid name, and counts even then
	label := metric.WithAttributes(attribute.String("queue", queue.Name))
	count.Add(ctx, 0, label)
	return func(ctx context.Context) { count.Add(ctx, 1, label) }
}

type subscription struct {
	Consumer
	queue    string
	handlers []Handler

	applied, deadLetters, crossings func(context.Context)
}

// subscribe fails only if it could not start. It returns nil when ctx ends or the connection is lost.
func (c subscription) subscribe(ctx context.Context) error {
	link, err := dial(ctx, c.URL)
	if err != nil {
		return err
	}
	defer link.close()

	if err := link.Qos(prefetch, 0, false); err != nil {
		return fmt.Errorf("set the prefetch: %w", err)
	}
	deliveries, err := link.Consume(c.queue, "", false, false, false, false, nil)
	if err != nil {
		return fmt.Errorf("subscribe: %w", err)
	}
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case delivery, open := <-deliveries:
			if !open || c.settleAll(ctx, c.gather(delivery, deliveries)) != nil {
				c.Log.WarnContext(ctx, "lost the broker, will reconnect")
				return nil
			}
		}
	}
	return nil
}

// settle retries here instead of requeueing, because the broker would count each requeue against the message.
func (c subscription) settle(ctx context.Context, delivery amqp.Delivery) error {
	message := received(delivery)
	for tries, attempts := 1, 0; ; tries++ {
		err := c.handle(ctx, message)
		if err == nil {
			c.applied(ctx)
			return delivery.Ack(false)
		}

		log := c.Log.With("type", message.Type, "event_id", delivery.MessageId, "error", err)
		if kind := c.judge(ctx, err); kind != fault.Unavailable {
			if attempts++; kind != "" || attempts == maxAttempts {
				log.ErrorContext(telemetry.Always(ctx), "fact moved to the dead-letter queue")
				if c.deadLetters(ctx); errors.Is(err, ErrCrossTenant) {
					c.crossings(ctx)
				}
				return delivery.Reject(false)
			}
		}
		log.WarnContext(ctx, "fact not applied, will retry")
		if !worker.Sleep(ctx, worker.Reconnect.Delay(tries)) {
			return nil // unsettled, so the broker hands it to the next consumer
		}
	}
}

// judge tells a message that is too slow from a database that is away. Both run out of time.
func (c subscription) judge(ctx context.Context, err error) fault.Kind {
	if !errors.Is(err, context.DeadlineExceeded) {
		return fault.KindOf(err)
	}
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	if c.Ping(ctx) != nil {
		return fault.Unavailable
	}
	return ""
}

// handle lets the message in hand finish through a shutdown.
func (c subscription) handle(ctx context.Context, message Message) error {
	parent := telemetry.TraceParent(gjson.GetBytes(message.Body, "traceparent").Str)
	ctx, span := parent.Continue(
		context.WithoutCancel(ctx),
		c.Tracer,
		"process "+message.Type,
		trace.WithSpanKind(trace.SpanKindConsumer),
		trace.WithAttributes(
			attribute.String(
				"messaging.system",
				"rabbitmq",
			),
			attribute.String("messaging.destination.subscription.name", c.queue),
			attribute.Stringer("messaging.message.id", message.ID),
		),
	)
	err := Dispatch(ctx, message, c.handlers...)
	telemetry.End(span, err)
	return err
}

// received prefers the type that a message carries, since going to a dead-letter queue and back replaces its routing key.
func received(delivery amqp.Delivery) Message {
	id, _ := uuid.Parse(delivery.MessageId) // a stranger's message may have none
	return Message{ID: id, Type: cmp.Or(delivery.Type, delivery.RoutingKey), Body: delivery.Body}
}
