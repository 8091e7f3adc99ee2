package engine

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"
)

// timeoutsToOpen is how many calls in a row must go unanswered. One costly query is not enough.
const timeoutsToOpen = 3

var errNotAnswering = errors.New("it has stopped answering, and another call is trying it")

// breaker keeps operations from piling up behind a subgraph that has stopped answering, where they would hold memory
// that others need. It then lets one call through at a time and fails the rest at once, until one is answered.
type breaker struct {
	timeouts atomic.Int64
	trying   atomic.Bool
}

func (b *breaker) call(ctx context.Context, timeout time.Duration, send func(context.Context) error) error {
	if b.timeouts.Load() >= timeoutsToOpen {
		if !b.trying.CompareAndSwap(false, true) {
			return errNotAnswering
		}
		defer b.trying.Store(false)
	}

	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	err := send(limited)
	switch {
	case ctx.Err() != nil: // The caller has given up, which says nothing about the subgraph.
	case err != nil && limited.Err() != nil:
		b.timeouts.Add(1)
		return fmt.Errorf("no answer within %s", timeout)
	default:
		b.timeouts.Store(0)
	}
	return err
}
