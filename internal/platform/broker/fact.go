// Package broker carries facts between services over RabbitMQ, at least once
// and in no promised order.
package broker

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/google/uuid"

	"cortex/internal/platform/fault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/telemetry"
)

// Event is a fact in its CloudEvents 1.0 envelope.
type Event[T any] struct {
	SpecVersion string    `json:"specversion"`
	ID          uuid.UUID `json:"id"`
	Source      string    `json:"source"`
	Type        string    `json:"type"`
	Time        time.Time `json:"time"`
	Tenant      uuid.UUID `json:"tenantid"`
	// Trace is the distributed tracing extension.
	Trace telemetry.TraceParent `json:"traceparent,omitempty"`
	Data  T                     `json:"data"`
}

// Fact is something that happened, before it has an envelope.
type Fact struct {
	Type string
	Data any
	// Trace is the span that caused it, if any.
	Trace telemetry.TraceParent
}

// Message is an encoded [Event]. Its type is its routing key.
type Message struct {
	ID   uuid.UUID
	Type string
	Body json.RawMessage
}

// Event wraps the fact as a new event from this service, about this tenant.
func (f Fact) Event(service string, tenant uuid.UUID) Event[any] {
	return Event[any]{
		SpecVersion: "1.0",
		ID:          ids.New(),
		Source:      "/cortex/" + service,
		Type:        f.Type,
		Time:        time.Now().UTC(),
		Tenant:      tenant,
		Trace:       f.Trace,
		Data:        f.Data,
	}
}

// Encode returns the message of a new event: see [Fact.Event].
func (f Fact) Encode(service string, tenant uuid.UUID) (Message, error) {
	return f.Event(service, tenant).Encode()
}

// Encode returns the event as it travels.
func (e Event[T]) Encode() (Message, error) {
	body, err := json.Marshal(e)
	if err != nil {
		return Message{}, fmt.Errorf("encode %s: %w", e.Type, err)
	}
	return Message{ID: e.ID, Type: e.Type, Body: body}, nil
}

// Type names a kind of fact, and ties it to its data so that publishers and
// consumers cannot disagree.
type Type[T any] string

// With returns a fact of this type.
func (t Type[T]) With(data T) Fact { return Fact{Type: string(t), Data: data} }

// Handler applies the facts of some types.
type Handler struct {
	types []string
	// apply is given one message, unless it takes batches.
	apply        func(context.Context, []Message) error
	takesBatches bool
}

// Handle returns a handler for these types. fn must be idempotent, and must
// have committed when it returns nil. See [Consumer.Consume] for what its errors do.
func Handle[T any](fn func(context.Context, Event[T]) error, types ...Type[T]) Handler {
	handler := Handler{apply: func(ctx context.Context, messages []Message) error {
		event, err := decode[T](messages[0])
		if err != nil {
			return err
		}
		return fn(ctx, event)
	}}
	for _, t := range types {
		handler.types = append(handler.types, string(t))
	}
	return handler
}

// Then returns a handler that also calls next for each fact that h has applied. If next fails, both run again.
func (h Handler) Then(next func(ctx context.Context, tenant, factID uuid.UUID) error) Handler {
	apply := h.apply
	h.apply = func(ctx context.Context, messages []Message) error {
		if err := apply(ctx, messages); err != nil {
			return err
		}
		for _, message := range messages {
			event, err := decode[struct{}](message)
			if err != nil {
				return err
			}
			if err := next(ctx, event.Tenant, event.ID); err != nil {
				return err
			}
		}
		return nil
	}
	return h
}

func decode[T any](message Message) (event Event[T], err error) {
	if err := json.Unmarshal(message.Body, &event); err != nil {
		return event, fault.BadInput.Errorf("malformed event: %v", err)
	}
	if event.ID == uuid.Nil || event.Tenant == uuid.Nil {
		return event, fault.BadInput.Errorf("the event has no id or no tenant")
	}
	return event, nil
}

// Dispatch gives a message to the handler of its type, for a limited time. A panic becomes an error.
func Dispatch(ctx context.Context, message Message, handlers ...Handler) error {
	return handlerOf(message.Type, handlers).run(ctx, message)
}

func handlerOf(factType string, handlers []Handler) Handler {
	for _, handler := range handlers {
		if slices.Contains(handler.types, factType) {
			return handler
		}
	}
	refuse := func(context.Context, []Message) error {
		return fault.BadInput.Errorf("nothing here handles this type")
	}
	return Handler{apply: refuse}
}

func (h Handler) run(ctx context.Context, messages ...Message) (err error) {
	ctx, cancel := context.WithTimeout(ctx, handleTimeout)
	defer cancel()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
		if err != nil && ctx.Err() != nil { // a driver may report only the connection that it lost by it
			err = fmt.Errorf("%w: %w", ctx.Err(), err)
		}
	}()
	return h.apply(ctx, messages)
}
