// Package admission bounds the memory that requests in flight may use, and shares it fairly between tenants.
//
// A request claims what it expects to need, and waits for that. As it runs, it reports what it really uses, and its
// claim grows if there is room. If there is none, it is stopped, gives everything back, and waits to run again with a
// larger claim. So no request ever waits at a gate while it holds a claim there, and a request that is running always
// finishes. That is why the gateway can hold a claim at its own gate while a subgraph waits at another.
//
// Begin with [Gate.Enter] and [Request.Run].
package admission

import (
	"context"
	"errors"
	"io"
	"runtime"
	"time"

	"github.com/google/uuid"

	"cortex/internal/platform/fault"
)

// ErrBusy refuses a request that found no room in time. None of its changes were made.
var ErrBusy = fault.Unavailable.Because("busy", "too many costly requests are running: try again shortly")

// requestBytes is what a request holds besides its body, in its connection, buffers and stack.
const requestBytes = 32 << 10

// Limits are in bytes of memory. A tenant may hold half of Requests and half of Small.
type Limits struct {
	// Requests is for the bodies of all requests, waiting or running. Past it, a request is refused at once.
	Requests int64
	// Small is kept for claims of at most MaxSmall, so that an ordinary page never waits behind a costly one.
	Small, MaxSmall int64
	// Large is for claims of at most MaxLarge, which is the most that one request may use.
	Large, MaxLarge int64
	// Wait is how long a request waits in all before it is refused.
	Wait time.Duration
}

// Gate admits requests. It is safe for concurrent use.
type Gate struct {
	limits                 Limits
	requests, small, large *Semaphore
	// minLarge keeps the large claims few. Their work also keeps a processor busy, which ordinary pages need too.
	minLarge int64
}

// NewGate returns a gate with nothing in flight.
func NewGate(limits Limits) *Gate {
	return &Gate{
		limits:   limits,
		requests: NewSemaphore(limits.Requests, limits.Requests/2),
		small:    NewSemaphore(limits.Small, limits.Small/2),
		large:    NewSemaphore(limits.Large, limits.Large),
		minLarge: limits.Large / int64(2*runtime.GOMAXPROCS(0)),
	}
}

// Request is one tenant's request, from when it is let in until its answer has been sent.
type Request struct {
	gate   *Gate
	tenant uuid.UUID
	// held is its part of Limits.Requests.
	held  int64
	claim *claim
}

// Enter lets a request in, or returns [ErrBusy] at once. Call [Request.Leave] when it has been answered.
func (g *Gate) Enter(tenant uuid.UUID) (*Request, error) {
	r := &Request{gate: g, tenant: tenant}
	if err := r.hold(requestBytes); err != nil {
		return nil, err
	}
	return r, nil
}

// Body counts the request's body as it is read. A read fails with [ErrBusy] if there is no room for what it brought.
func (r *Request) Body(body io.Reader) io.Reader { return countedBody{body: body, request: r} }

type countedBody struct {
	body    io.Reader
	request *Request
}

func (b countedBody) Read(p []byte) (int, error) {
	n, err := b.body.Read(p)
	if refusal := b.request.hold(int64(n)); refusal != nil {
		return 0, refusal
	}
	return n, err
}

func (r *Request) hold(bytes int64) error {
	if !r.gate.requests.TryAcquire(r.tenant, bytes) {
		return ErrBusy
	}
	r.held += bytes
	return nil
}

// Run waits for a claim of this size and calls work, which reports its needs with [Reserve] and [Use].
// It calls work again if the claim was too small and could not grow, unless work has called [NoRetry].
//
// If the claim stopped the work, Run returns the reason. Otherwise it returns work's own error.
// The claim is kept for the answer, until [Request.Shrink] or [Request.Leave].
func (r *Request) Run(ctx context.Context, size int64, work func(context.Context) error) error {
	waitLeft := r.gate.limits.Wait
	for {
		began := time.Now()
		if err := r.acquire(ctx, size, waitLeft); err != nil {
			return err
		}
		waitLeft -= time.Since(began)

		err := r.claim.run(ctx, work)
		outgrown, again := errors.AsType[outgrownError](err)
		if !again {
			return err
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		r.Shrink(0)
		size = outgrown.next
	}
}

func (r *Request) acquire(ctx context.Context, size int64, waitLeft time.Duration) error {
	pool, size := r.gate.poolFor(size)
	if !pool.TryAcquire(r.tenant, size) {
		ctx, cancel := context.WithTimeoutCause(ctx, waitLeft, ErrBusy)
		defer cancel()
		if err := pool.Acquire(ctx, r.tenant, size); err != nil {
			return err
		}
	}
	r.claim = &claim{gate: r.gate, tenant: r.tenant, pool: pool, size: size}
	return nil
}

// poolFor returns the pool for a claim of this size, and how much the claim takes of it.
func (g *Gate) poolFor(size int64) (*Semaphore, int64) {
	if size <= g.limits.MaxSmall {
		return g.small, size
	}
	return g.large, min(max(size, g.minLarge), g.limits.MaxLarge)
}

// Shrink gives back all of the claim but this much, so that a caller who reads slowly holds only its answer.
func (r *Request) Shrink(size int64) {
	if r.claim != nil {
		r.claim.shrink(size)
	}
}

// Leave gives back everything that the request holds.
func (r *Request) Leave() {
	r.Shrink(0)
	r.gate.requests.Release(r.tenant, r.held)
	r.held = 0
}
