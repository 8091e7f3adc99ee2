package observe

import (
	"strings"
	"sync"
)

// Clients choose the names of operations, and each label costs memory here and in Prometheus for good.
const (
	maxNames     = 300
	maxNameBytes = 64
)

// No operation can have these names, since GraphQL allows no brackets in one.
const (
	nameUnknown   = "(unknown)"
	nameAnonymous = "(anonymous)"
	nameOther     = "(other)"
)

// nameLabels gives a label of its own to each of the first [maxNames] names that it sees.
type nameLabels struct {
	mu   sync.Mutex
	seen map[string]string
}

func (n *nameLabels) labelFor(name string) string {
	if name == "" {
		return nameAnonymous
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if label, ok := n.seen[name]; ok {
		return label
	}
	if len(n.seen) == maxNames || len(name) > maxNameBytes {
		return nameOther
	}
	if n.seen == nil {
		n.seen = map[string]string{}
	}
	// The name is a slice of the query, which it would keep in memory with its literals.
	label := strings.Clone(name)
	n.seen[label] = label
	return label
}
