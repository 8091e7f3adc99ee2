package ingest

import (
	"context"
	"slices"
	"sync"
	"time"

	"cortex/internal/platform/fault"
)

// request is a payload whose caller is waiting for it to be stored.
type request struct {
	payload *Payload
	done    chan outcome
}

func newRequest(payload *Payload) *request {
	return &request{payload: payload, done: make(chan outcome, 1)}
}

// await returns the request's outcome. If ctx ends first, it takes the request out of its queue.
func (r *request) await(ctx context.Context, from *queue) (*Receipt, error) {
	select {
	case result := <-r.done:
		return result.receipt, result.err
	case <-ctx.Done():
		from.remove(r)
		return nil, fault.Unavailable.Errorf("the request was not stored in time")
	}
}

type outcome struct {
	receipt *Receipt
	err     error
}

// queue holds one shard's requests until its committer takes them.
type queue struct {
	arrived chan struct{}

	mu           sync.Mutex
	waiting      []*request // They are in the order of their arrival.
	lastWasForms bool
	// wanted is how many requests must be waiting before the committer is signalled.
	wanted int
}

func newQueue() *queue { return &queue{arrived: make(chan struct{}, 1)} }

func (q *queue) add(requests ...*request) {
	q.mu.Lock()
	q.waiting = append(q.waiting, requests...)
	isEnough := len(q.waiting) >= q.wanted
	q.mu.Unlock()
	if !isEnough {
		return
	}

	select {
	case q.arrived <- struct{}{}:
	default: // The committer has already been signalled.
	}
}

// remove takes a request out, unless the committer already has it.
func (q *queue) remove(r *request) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if i := slices.Index(q.waiting, r); i >= 0 {
		q.waiting = slices.Delete(q.waiting, i, i+1)
	}
}

func (q *queue) len() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.waiting)
}

// gather returns once so many requests are waiting, or after [maxGathering].
func (q *queue) gather(ctx context.Context, count int) {
	if count == 0 {
		return
	}
	q.want(count)
	defer q.want(0)
	timeout := time.After(maxGathering)
	for q.len() < count {
		select {
		case <-q.arrived:
		case <-timeout:
			return
		case <-ctx.Done():
			return
		}
	}
}

func (q *queue) want(count int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.wanted = count
}

// next returns a batch as soon as there is one request. It returns nil when ctx ends.
func (q *queue) next(ctx context.Context) []*request {
	for ctx.Err() == nil {
		if batch := q.take(); len(batch) > 0 {
			return batch
		}
		select {
		case <-q.arrived:
		case <-ctx.Done():
		}
	}
	return nil
}

// take removes and returns the requests that [nextBatch] chooses.
func (q *queue) take() []*request {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting) == 0 {
		return nil
	}

	chosen, isForms := nextBatch(payloadsOf(q.waiting), q.lastWasForms)
	q.lastWasForms = isForms

	batch := make([]*request, len(chosen))
	for i, position := range chosen {
		batch[i] = q.waiting[position]
		q.waiting[position] = nil
	}
	q.waiting = slices.DeleteFunc(q.waiting, func(r *request) bool { return r == nil })
	return batch
}

func payloadsOf(requests []*request) []*Payload {
	payloads := make([]*Payload, len(requests))
	for i, r := range requests {
		payloads[i] = r.payload
	}
	return payloads
}
