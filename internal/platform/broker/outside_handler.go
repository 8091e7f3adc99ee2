package broker

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/google/uuid"

	"cortex/internal/platform/fault"
)

// maxOutsideBytes is a hundred times the size of any fact that an outside service has reason to send.
const maxOutsideBytes = 64 << 10

// HandleOutside is [Handle] for the facts of outside services. The broker vouches for the sender's name and for the
// type. Everything else is the sender's word: the event may have no tenant, and its data may lack any member.
func HandleOutside[T any](fn func(ctx context.Context, sender string, event Event[T]) error, types ...Type[T]) Handler {
	handler := Handler{apply: func(ctx context.Context, messages []Message) error {
		event, err := decodeOutside[T](messages[0])
		if err != nil {
			return err
		}
		return fn(ctx, messages[0].Sender, event)
	}}
	for _, t := range types {
		handler.types = append(handler.types, string(t))
	}
	return handler
}

// decodeOutside names the member that is wrong. It never quotes a value, which may be somebody's personal data.
func decodeOutside[T any](message Message) (Event[T], error) {
	var (
		event   Event[T]
		members map[string]json.RawMessage
	)
	switch {
	case message.Sender == "":
		return event, fault.BadInput.Errorf("the fact did not come through a service's exchange")
	case len(message.Body) > maxOutsideBytes:
		return event, fault.LimitExceeded.Errorf("a fact has at most %d bytes", maxOutsideBytes)
	case json.Unmarshal(message.Body, &members) != nil:
		return event, fault.BadInput.Errorf("the body is not a JSON object")
	}

	for _, member := range []struct {
		name, mustBe string
		into         any
	}{
		{name: "id", mustBe: "a UUID", into: &event.ID},
		{name: "tenantid", mustBe: "a UUID", into: &event.Tenant},
		{name: "type", mustBe: "a text", into: &event.Type},
		{name: "time", mustBe: "a time in RFC 3339", into: &event.Time},
	} {
		if raw, isGiven := members[member.name]; isGiven && json.Unmarshal(raw, member.into) != nil {
			return event, fault.BadInput.Errorf("%s must be %s", member.name, member.mustBe)
		}
	}
	if event.ID == uuid.Nil {
		return event, fault.BadInput.Errorf("id is required")
	}
	if event.Type != message.Type {
		return event, fault.BadInput.Errorf("type must be the routing key, %s", message.Type)
	}
	event.Time = cmp.Or(event.Time, time.Now())
	event.Trace = message.span
	return event, decodeData(members["data"], &event.Data)
}

// decodeData reads one member at a time, since the decoder does not always say which one it could not read. It refuses
// a member that it does not know, so that a misspelt one is not lost.
func decodeData(raw json.RawMessage, into any) error {
	var members map[string]json.RawMessage
	if raw != nil && json.Unmarshal(raw, &members) != nil {
		return fault.BadInput.Errorf("data must be a JSON object")
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if decodeMember(name, nil, into) != nil {
			return fault.BadInput.Errorf("data has the unknown member %.40q", name)
		}
		if err := decodeMember(name, members[name], into); err != nil {
			return fault.BadInput.Errorf("data.%s %s", name, whatIsWrong(err))
		}
	}
	return nil
}

func whatIsWrong(err error) string {
	mismatch, isMismatch := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case isMismatch && mismatch.Type.Kind() == reflect.String:
		return "must be a text, in quotes"
	case isMismatch && mismatch.Type.Kind() == reflect.Int64:
		return "takes only whole numbers"
	default:
		return "has the wrong type or format"
	}
}

func decodeMember(name string, value json.RawMessage, into any) error {
	alone, err := json.Marshal(map[string]json.RawMessage{name: value})
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(alone))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}
