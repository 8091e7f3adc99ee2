package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// target includes the ballast, which takes no memory, and leaves out the program's own code, which takes about as much.
const target = 400 << 20

// Limit makes the garbage collector work harder as the process nears 420 MB, unless GOMEMLIMIT is set. By default it
// lets the heap grow to twice what is live, so one costly query would take twice the memory that it was admitted with.
func Limit() {
	if os.Getenv("GOMEMLIMIT") == "" {
		adjustLimit(struct{}{})
	}
}

// adjustLimit runs again after each collection.
func adjustLimit(struct{}) {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(samples)
	live := samples[0].Value.Uint64() + samples[1].Value.Uint64()
	debug.SetMemoryLimit(limitFor(int64(live))) //nolint:gosec // no heap has 2⁶³ bytes
	runtime.AddCleanup(new([32]byte), adjustLimit, struct{}{})
}

// limitFor gives way when more than the target is really in use. A limit that cannot be met would have the collector
// run without pause.
func limitFor(live int64) int64 { return max(target, live+live/5) }
