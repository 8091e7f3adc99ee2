package broker

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/platform/fault"
)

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
	applyOne := func(ctx context.Context, _ uuid.UUID, events []Event[T]) error { return fn(ctx, events[0]) }
	handler := HandleBatches(applyOne, types...)
	handler.takesBatches = false
	return handler
}

// HandleBatches is [Handle] for frequent facts. fn gets those of one tenant and one type that are waiting, in the order
// in which they came, and a fact may be among them twice. If fn fails, it gets each of them again, alone.
func HandleBatches[T any](
	fn func(ctx context.Context, tenant uuid.UUID, events []Event[T]) error, types ...Type[T],
) Handler {
	handler := Handler{takesBatches: true}
	handler.apply = func(ctx context.Context, messages []Message) error {
		events, err := decodeBatch[T](messages)
		if err != nil {
			return err
		}
		return fn(ctx, events[0].Tenant, events)
	}
	for _, t := range types {
		handler.types = append(handler.types, string(t))
	}
	return handler
}

// Then returns a handler that also calls next with the facts that h has applied. If next fails, both run again.
func (h Handler) Then(next func(ctx context.Context, tenant uuid.UUID, factIDs []uuid.UUID) error) Handler {
	apply := h.apply
	h.apply = func(ctx context.Context, messages []Message) error {
		if err := apply(ctx, messages); err != nil {
			return err
		}
		events, err := decodeBatch[struct{}](messages)
		if err != nil {
			return err
		}
		factIDs := make([]uuid.UUID, len(events))
		for i, event := range events {
			factIDs[i] = event.ID
		}
		return next(ctx, events[0].Tenant, factIDs)
	}
	return h
}

// decodeBatch fails unless every message is an event of one tenant.
func decodeBatch[T any](messages []Message) ([]Event[T], error) {
	events := make([]Event[T], len(messages))
	for i, message := range messages {
		event := &events[i]
		if err := json.Unmarshal(message.Body, event); err != nil {
			return nil, fault.BadInput.Errorf("malformed event: %v", err)
		}
		if event.ID == uuid.Nil || event.Tenant == uuid.Nil {
			return nil, fault.BadInput.Errorf("the event has no id or no tenant")
		}
		if event.Tenant != events[0].Tenant {
			return nil, fault.BadInput.Errorf("the batch has events of two tenants")
		}
		event.Trace = message.span
	}
	return events, nil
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
