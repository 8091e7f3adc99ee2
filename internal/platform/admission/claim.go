package admission

import (
	"context"
	"fmt"
	"sync"

	"github.com/google/uuid"

	"cortex/internal/platform/fault"
)

// ErrTooLarge refuses a request that needs more memory than one request may ever have.
var ErrTooLarge = fault.LimitExceeded.Because("too_large",
	"the operation reads or returns more than one operation may: ask for smaller pages or fewer fields")

// errAnswerLost is not [ErrBusy], because sending the request again could make its changes twice.
var errAnswerLost = fault.LimitExceeded.Because("answer_lost",
	"there was no room for the answer, and the changes may have been made: check them with a query")

// outgrownError stops work that should run again, with a claim of the next size.
type outgrownError struct{ next int64 }

func (e outgrownError) Error() string {
	return fmt.Sprintf("the work needs a claim of %d bytes", e.next)
}

// claim is the memory that one run of a request may use.
type claim struct {
	gate   *Gate
	tenant uuid.UUID
	cancel context.CancelCauseFunc

	mu         sync.Mutex
	pool       *Semaphore
	size, used int64
	noRetry    bool
	// stopped says why the work must not go on. Once it is set, the claim never grows.
	stopped error
}

type claimKey struct{}

// run calls work with the claim in its context. If the claim stopped the work, run returns the reason.
func (c *claim) run(ctx context.Context, work func(context.Context) error) error {
	ctx = context.WithValue(ctx, claimKey{}, c)
	ctx, c.cancel = context.WithCancelCause(ctx)
	defer c.cancel(nil)
	err := work(ctx)

	c.mu.Lock()
	defer c.mu.Unlock()
	if c.stopped != nil {
		return c.stopped
	}
	c.stopped = context.Canceled // A goroutine that outlives the work must not grow the claim.
	return err
}

// Reserve makes the claim in ctx at least this large, for work that has just learnt what it is likely to need.
// An error means that the work must stop, and ctx has been cancelled. Outside [Request.Run], it does nothing.
func Reserve(ctx context.Context, size int64) error {
	c, ok := ctx.Value(claimKey{}).(*claim)
	if !ok {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	size = min(size, c.gate.limits.MaxLarge)
	if c.stopped != nil {
		return c.stopped
	}
	if !c.tryGrow(size) {
		c.stop(outgrownError{next: size})
	}
	return c.stopped
}

// Use counts memory that the work is about to take. Its error is as for [Reserve].
func Use(ctx context.Context, bytes int64) error {
	c, ok := ctx.Value(claimKey{}).(*claim)
	if !ok {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.used += bytes
	if c.stopped != nil || c.used <= c.size {
		return c.stopped
	}

	// Nothing says how far the work will grow, so a second run gets the most that its pool allows.
	ceiling := c.gate.limits.MaxLarge
	if c.used <= c.gate.limits.MaxSmall {
		ceiling = c.gate.limits.MaxSmall
	}
	if c.used > ceiling {
		c.stop(ErrTooLarge)
		return c.stopped
	}
	withHeadroom := min(c.used+c.used/4, ceiling)
	if !c.tryGrow(withHeadroom) {
		c.stop(outgrownError{next: ceiling})
	}
	return c.stopped
}

// NoRetry says that the work is about to change something, and so must not be run a second time. It first reserves
// more than such work usually needs, while it is still safe to stop. Its error is as for [Reserve].
func NoRetry(ctx context.Context) error {
	c, ok := ctx.Value(claimKey{}).(*claim)
	if !ok {
		return nil
	}
	if err := Reserve(ctx, c.gate.limits.MaxSmall/4); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.noRetry = true
	return nil
}

// tryGrow makes the claim at least this large, and reports whether there was room. The caller holds c.mu.
// It never waits, since the work may hold things, such as a database connection, that others need to finish.
func (c *claim) tryGrow(size int64) bool {
	if size <= c.size {
		return true
	}
	pool, size := c.gate.poolFor(size)
	more := size
	if pool == c.pool {
		more -= c.size
	}
	if !pool.TryAcquire(c.tenant, more) {
		return false
	}
	if pool != c.pool {
		c.pool.Release(c.tenant, c.size)
	}
	c.pool = pool
	c.size = size
	return true
}

// stop cancels the work. The caller holds c.mu.
func (c *claim) stop(cause error) {
	if c.noRetry {
		cause = errAnswerLost
	}
	c.stopped = cause
	c.cancel(cause)
}

func (c *claim) shrink(size int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if size < c.size {
		c.pool.Release(c.tenant, c.size-size)
		c.size = size
	}
}
