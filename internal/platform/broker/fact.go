// Package broker carries facts between services over RabbitMQ, at least once
// and in no promised order.
package broker

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/google/uuid"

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
	// Trace is the distributed tracing extension. In a handler, it is the span in which the event is being applied.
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

// CausedBy returns the fact as part of an event's trace. A batch's handler needs it, since its context has no span.
func (f Fact) CausedBy(span telemetry.TraceParent) Fact {
	f.Trace = span
	return f
}

// Message is an encoded [Event]. Its type is its routing key.
type Message struct {
	ID   uuid.UUID
	Type string
	Body json.RawMessage
	// Sender is the outside service that published it, if one did. Cause is why that is a dead letter.
	Sender, Cause string

	// span is that of the consumer that is applying it, if it is traced.
	span telemetry.TraceParent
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
