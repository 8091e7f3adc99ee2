package facts

import (
	"encoding/json"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/platform/broker"
)

// Personal is the data of a fact that is about somebody. An erasure deletes every such fact that has not been applied,
// if it has erased one of the fact's subjects.
type Personal interface {
	// Subjects returns the ids of the narrowest things that the fact is about. So a sister's submission is hers,
	// though it came from her brother's browser.
	Subjects() []uuid.UUID
}

// subjectReaders has a function for each type of fact that is about somebody. It is complete before main starts.
var subjectReaders = map[string]func(data json.RawMessage) []uuid.UUID{}

// define declares a type of fact that is about somebody.
func define[T Personal](name string) broker.Type[T] {
	subjectReaders[name] = func(data json.RawMessage) []uuid.UUID {
		var fact T
		_ = json.Unmarshal(data, &fact) // a malformed fact is about whatever could be read of it
		return fact.Subjects()
	}
	return broker.Type[T](name)
}

// aboutNobody declares a type of fact that no erasure deletes. It names nobody, or is itself part of an erasure, or
// is a list whose reader leaves the erased out: see [Listed].
func aboutNobody[T any](name string) broker.Type[T] { return broker.Type[T](name) }

// Subjects returns the ids of what a message is about, as its type declares them.
func Subjects(message broker.Message) []uuid.UUID {
	read, isPersonal := subjectReaders[message.Type]
	if !isPersonal {
		return nil
	}
	var envelope broker.Event[json.RawMessage]
	_ = json.Unmarshal(message.Body, &envelope) // as above
	return slices.DeleteFunc(read(envelope.Data), func(id uuid.UUID) bool { return id == uuid.Nil })
}
