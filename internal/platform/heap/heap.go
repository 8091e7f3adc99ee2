// Package heap tunes the garbage collector for a server, and bounds what caches keep.
package heap

import "os"

const room = 48 << 20

// ballast counts as live, but is never touched, so it takes no memory itself.
var ballast []byte //nolint:unused // being there is its whole job

// MakeRoom lets 48 MB more of garbage gather between collections, unless GOGC is set. A server's
// live heap is so small that it would otherwise collect dozens of times a second under load.
// A higher GOGC would do the same, but would also multiply the heap when that is large.
func MakeRoom() {
	if os.Getenv("GOGC") == "" {
		ballast = make([]byte, room)
	}
}
