package edge

import (
	"sync"

	"github.com/google/uuid"

	"cortex/internal/platform/fault"
)

// requestOverhead is added to the size of each body, for the memory that any waiting request holds.
const requestOverhead = 8 << 10

// budget is how many bytes of requests one route may have in progress.
type budget struct {
	// shared is divided among the tenants that need it.
	shared int
	// reserved is what a tenant may hold whatever the others do.
	reserved int
}

// Each route has a budget of its own. Page views have the smallest, so they are refused first. Webhooks
// do not share that of /forms, because anybody can read a write key from a page and fill that one.
var (
	collectBudget = budget{shared: 16 << 20, reserved: 256 << 10}
	formsBudget   = budget{shared: 32 << 20, reserved: 2 << 20}
	hooksBudget   = budget{shared: 64 << 20, reserved: 2 << 20}
)

// admits reports whether a tenant that holds some bytes may take more, while all tenants together hold total.
//
// Beyond its reserve, a tenant may hold only as much as is left free. So one that floods stops at half of the
// budget, two stop at a third each, and a tenant that holds less than they do always finds room.
func (b budget) admits(held, total, more int) bool {
	if held < b.reserved {
		return true
	}
	return held+more <= b.shared-(total+more)
}

// capacity counts one route's requests from the moment that their tenant is known until they are answered.
// It is the only bound on what waits in the writer, and it refuses before a body is parsed.
type capacity struct {
	budget  budget
	refusal error

	mu    sync.Mutex
	held  map[uuid.UUID]int // by tenant
	total int
}

// newCapacity takes the name of what the route receives, for its refusal.
func newCapacity(limit budget, what string) *capacity {
	return &capacity{
		budget:  limit,
		refusal: fault.Unavailable.Errorf("too many of this tenant's %s are waiting to be stored", what),
		held:    map[uuid.UUID]int{},
	}
}

// admit makes room for a request, or refuses it at once. The caller must call release when it has answered.
func (c *capacity) admit(tenant uuid.UUID, bodyBytes int) (release func(), err error) {
	size := requestOverhead + bodyBytes

	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.budget.admits(c.held[tenant], c.total, size) {
		return nil, c.refusal
	}
	c.held[tenant] += size
	c.total += size

	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.held[tenant] -= size
		c.total -= size
	}, nil
}
