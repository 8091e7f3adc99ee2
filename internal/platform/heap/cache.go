package heap

import (
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// Cache keeps what was built from the most recently used texts, such as the plans of queries. It bounds the total
// length of the texts and not their number, because callers choose how long they are. It is safe for concurrent use.
type Cache[V any] struct {
	mu               sync.Mutex
	values           *simplelru.LRU[string, V]
	length, capacity int
}

// NewCache returns a cache for this many bytes of text.
func NewCache[V any](capacity int) *Cache[V] {
	c := &Cache[V]{capacity: capacity}
	// It fails only for a size that is not positive.
	c.values, _ = simplelru.NewLRU(max(capacity, 1), func(text string, _ V) { c.length -= len(text) })
	return c
}

// Get returns what was added for the text, if it is still kept.
func (c *Cache[V]) Get(text string) (V, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.values.Get(text)
}

// Add ignores a text that would take more than an eighth of the cache, and so push out many others.
func (c *Cache[V]) Add(text string, value V) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(text) > c.capacity/8 || c.values.Contains(text) {
		return
	}
	c.values.Add(text, value)
	c.length += len(text)
	for c.length > c.capacity {
		c.values.RemoveOldest()
	}
}
