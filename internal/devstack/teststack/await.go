package teststack

import (
	"bytes"
	"context"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	"cortex/internal/platform/telemetry"
	"cortex/internal/platform/worker"
)

// Patience only ends a test that would otherwise hang. No test relies on speed.
const Patience = 2 * time.Minute

// SkipIfShort marks a test as one for `make test-long`, because it works at scale or takes minutes.
func SkipIfShort(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("it is long: make test-long runs it")
	}
}

// Await returns once done reports true. It runs done on the test's goroutine, so done may use require.
func Await(t testing.TB, what string, done func() bool) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), Patience)
	defer cancel()
	pause := worker.Backoff{Min: 5 * time.Millisecond, Max: 250 * time.Millisecond}
	for tries := 1; !done(); tries++ {
		if !worker.Sleep(ctx, pause.Delay(tries)) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// Go runs a worker until the test ends, or until stop is called.
func Go(t testing.TB, run func(context.Context)) (stop func()) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { run(ctx) })
	stop = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(stop)
	return stop
}

// Log keeps all that is logged, at every level, and shows it if the test fails.
type Log struct {
	*slog.Logger

	mu    sync.Mutex
	lines bytes.Buffer
}

// NewLog returns an empty log.
func NewLog(t testing.TB) *Log {
	t.Helper()
	log := &Log{}
	log.Logger = telemetry.NewLogger(log, slog.LevelDebug)
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(log.String())
		}
	})
	return log
}

func (l *Log) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.lines.Write(line)
}

func (l *Log) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.lines.String()
}

// Await returns once text has been logged this many times.
func (l *Log) Await(t testing.TB, text string, times int) {
	t.Helper()
	Await(t, "the log to say "+text, func() bool { return strings.Count(l.String(), text) >= times })
}
