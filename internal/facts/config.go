package facts

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/platform/broker"
)

// Config is a kind of configuration. Its facts are institutional.KIND.created
// for version 1 and institutional.KIND.updated after that, a deletion included.
type Config[T any] string

// Stamp says which version of which entity a fact carries.
type Stamp struct {
	// ID is the entity's id.
	ID uuid.UUID `json:"id"`
	// Version begins at 1, and rises with each change.
	Version int `json:"version"`
	// Deleted says that the entity no longer exists.
	Deleted bool `json:"deleted"`
}

// Change carries a whole entity. Keep the highest version of each id, since facts come in any order.
type Change[T any] struct {
	Stamp

	Config T `json:"config"`
}

// At returns the fact for one version of an entity.
func (c Config[T]) At(stamp Stamp, config T) broker.Fact {
	if stamp.Version == 1 {
		return c.named("created").With(Change[T]{stamp, config})
	}
	return c.named("updated").With(Change[T]{stamp, config})
}

// Handle returns a handler for every version of this kind.
func (c Config[T]) Handle(fn func(context.Context, broker.Event[Change[T]]) error) broker.Handler {
	return broker.Handle(fn, c.named("created"), c.named("updated"))
}

func (c Config[T]) key() string { return string(c.named("*")) }

func (c Config[T]) named(verb string) broker.Type[Change[T]] {
	return aboutNobody[Change[T]](Institutional + "." + string(c) + "." + verb)
}
