// Package worker runs the loops that move facts and batches, and that outlast outages. Scheduled or retried work
// is a job instead: see package jobs.
package worker

import (
	"context"
	"log/slog"
	"time"
)

// Backoff is a delay that doubles with each failure.
type Backoff struct{ Min, Max time.Duration }

// Reconnect paces the attempts to reach a database or broker that is down.
var Reconnect = Backoff{Min: 100 * time.Millisecond, Max: 5 * time.Second}

// Delay returns the wait after this many failures in a row.
func (b Backoff) Delay(failures int) time.Duration {
	delay := b.Min
	for ; failures > 1 && delay < b.Max; failures-- {
		delay *= 2
	}
	return min(delay, b.Max)
}

// Sleep waits, and reports false if ctx ended first.
func Sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

// Loop repeats a step when it is woken, and at an interval for the work that
// other processes leave.
type Loop struct {
	interval time.Duration
	wake     chan struct{}
}

// NewLoop returns a loop that rests for at most interval.
func NewLoop(interval time.Duration) *Loop {
	return &Loop{interval: interval, wake: make(chan struct{}, 1)}
}

// Wake makes the loop run its step again soon. It never blocks.
func (l *Loop) Wake() {
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

// briefTimeout is also how long PostgreSQL keeps the locks of a client that has fallen silent.
const briefTimeout = time.Minute

// Step does some work, and reports whether there is more.
type Step func(context.Context) (more bool, err error)

// Brief gives up on a step after a minute. It is for one that takes a small batch and that others
// wait for, which a silent connection would otherwise hold for as long as the slowest statement may take.
func Brief(step Step) Step {
	return func(ctx context.Context) (bool, error) {
		ctx, cancel := context.WithTimeout(ctx, briefTimeout)
		defer cancel()
		return step(ctx)
	}
}

// longestRest bounds what resting adds to the delay of a fact.
const longestRest = 50 * time.Millisecond

// Run calls step until ctx ends: at once while it reports more work, and after a growing pause while it fails. A step
// that has caught up is followed by a rest of its own length, so a loop that is often woken takes larger batches.
func (l *Loop) Run(ctx context.Context, log *slog.Logger, step Step) {
	for failures := 0; ctx.Err() == nil; {
		started := time.Now()
		more, err := step(ctx)
		if err != nil && ctx.Err() == nil {
			failures++
			log.WarnContext(ctx, "step failed, will retry", "failures", failures, "error", err)
			Sleep(ctx, Reconnect.Delay(failures))
			continue
		}
		failures = 0
		if more {
			continue
		}
		Sleep(ctx, min(time.Since(started), longestRest))
		select {
		case <-l.wake:
		case <-time.After(l.interval):
		case <-ctx.Done():
		}
	}
}
