package admission

import (
	"context"
	"slices"
	"sync"

	"github.com/google/uuid"
)

// Semaphore shares a capacity between tenants. No tenant holds more than its share, and tenants that wait take turns,
// however many requests each has waiting. It is safe for concurrent use.
type Semaphore struct {
	capacity, share int64

	mu      sync.Mutex
	used    int64
	held    map[uuid.UUID]int64
	waiting map[uuid.UUID][]*waiter
	// turns lists the tenants that are waiting, the next to be served first.
	turns []uuid.UUID
}

type waiter struct {
	amount  int64
	granted chan struct{}
}

// NewSemaphore returns a semaphore of which one tenant can hold at most share.
func NewSemaphore(capacity, share int64) *Semaphore {
	return &Semaphore{
		capacity: capacity,
		share:    share,
		held:     map[uuid.UUID]int64{},
		waiting:  map[uuid.UUID][]*waiter{},
	}
}

// Acquire waits for the tenant's turn and takes the amount, which must not be more than a share.
// If ctx ends first, it takes nothing and returns the cause.
func (s *Semaphore) Acquire(ctx context.Context, tenant uuid.UUID, amount int64) error {
	if s.TryAcquire(tenant, amount) {
		return nil
	}
	w := s.enqueue(tenant, amount)
	select {
	case <-w.granted:
		return nil
	case <-ctx.Done():
		s.abandon(tenant, w)
		return context.Cause(ctx)
	}
}

// TryAcquire takes the amount if that needs no waiting, and overtakes nobody who is waiting for the same room.
func (s *Semaphore) TryAcquire(tenant uuid.UUID, amount int64) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.waiting[tenant]) > 0 || s.nextTurn() >= 0 {
		return false
	}
	if s.used+amount > s.capacity || s.held[tenant]+amount > s.share {
		return false
	}
	s.add(tenant, amount)
	return true
}

// Release gives back some or all of what the tenant has taken.
func (s *Semaphore) Release(tenant uuid.UUID, amount int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.add(tenant, -amount)
	s.serve()
}

// hasWaiterBesides reports whether any other tenant is waiting.
func (s *Semaphore) hasWaiterBesides(tenant uuid.UUID) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(s.turns, func(other uuid.UUID) bool { return other != tenant })
}

func (s *Semaphore) enqueue(tenant uuid.UUID, amount int64) *waiter {
	s.mu.Lock()
	defer s.mu.Unlock()
	w := &waiter{amount: amount, granted: make(chan struct{})}
	if len(s.waiting[tenant]) == 0 {
		s.turns = append(s.turns, tenant)
	}
	s.waiting[tenant] = append(s.waiting[tenant], w)
	s.serve()
	return w
}

// abandon takes a waiter out of the queue, or gives back what it was granted as it gave up.
func (s *Semaphore) abandon(tenant uuid.UUID, w *waiter) {
	s.mu.Lock()
	defer s.mu.Unlock()
	select {
	case <-w.granted:
		s.add(tenant, -w.amount)
	default:
		s.dequeue(tenant, w)
	}
	s.serve()
}

// serve grants all that it can. It stops at the first turn that does not fit, so that a stream of small amounts
// cannot keep a large one waiting for ever.
func (s *Semaphore) serve() {
	for turn := s.nextTurn(); turn >= 0; turn = s.nextTurn() {
		tenant := s.turns[turn]
		w := s.waiting[tenant][0]
		if s.used+w.amount > s.capacity {
			return
		}
		// The tenant goes to the back of the line.
		s.turns = slices.Delete(s.turns, turn, turn+1)
		s.turns = append(s.turns, tenant)
		s.dequeue(tenant, w)
		s.add(tenant, w.amount)
		close(w.granted)
	}
}

// nextTurn returns the index of the first tenant that is not waiting for its own share, or -1.
func (s *Semaphore) nextTurn() int {
	return slices.IndexFunc(s.turns, func(tenant uuid.UUID) bool {
		return s.held[tenant]+s.waiting[tenant][0].amount <= s.share
	})
}

func (s *Semaphore) dequeue(tenant uuid.UUID, w *waiter) {
	s.waiting[tenant] = slices.DeleteFunc(s.waiting[tenant], func(other *waiter) bool { return other == w })
	if len(s.waiting[tenant]) == 0 {
		delete(s.waiting, tenant)
		s.turns = slices.DeleteFunc(s.turns, func(other uuid.UUID) bool { return other == tenant })
	}
}

func (s *Semaphore) add(tenant uuid.UUID, amount int64) {
	s.used += amount
	s.held[tenant] += amount
	if s.held[tenant] == 0 {
		delete(s.held, tenant)
	}
}
