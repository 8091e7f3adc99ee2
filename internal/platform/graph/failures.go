package graph

import (
	"context"
	"fmt"
	"strings"
	"sync"
)

// MaxErrors is the most errors in one answer. It is above the most aliases, so each of many mutations can have its own.
const MaxErrors = 256

// Failures picks the errors that one answer reports. One failed read is an error in every row that needed it, and
// only the first of those says anything new. The zero value is ready, and safe for concurrent use.
type Failures struct {
	mu   sync.Mutex
	seen map[string]bool
}

// IsNew reports whether this is the first error with this message at this field, in any row of any list.
// The path holds the names of fields, and integers for rows.
func (f *Failures) IsNew(message string, path []any) bool {
	var key strings.Builder
	for _, step := range path {
		if name, ok := step.(string); ok {
			fmt.Fprintf(&key, "%s.", name)
		}
	}
	key.WriteString(message)

	f.mu.Lock()
	defer f.mu.Unlock()
	if f.seen[key.String()] || len(f.seen) == MaxErrors {
		return false
	}
	if f.seen == nil {
		f.seen = map[string]bool{}
	}
	f.seen[key.String()] = true
	return true
}

type failuresKey struct{}

func withFailures(ctx context.Context) context.Context {
	return context.WithValue(ctx, failuresKey{}, new(Failures))
}
