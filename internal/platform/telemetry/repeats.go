package telemetry

import (
	"context"
	"log/slog"
	"regexp"
	"sync"
	"time"
)

const (
	// Each kind of line is written repeatsPerWindow times in a repeatWindow. One more line then counts the rest.
	repeatsPerWindow = 10
	repeatWindow     = 10 * time.Second
	// maxKinds bounds the rate when the causes all differ. Further kinds are counted as one.
	maxKinds = 100
)

type alwaysKey struct{}

// Always marks the lines that are logged with the returned context as records, which are never left out.
// Use it for a line that an operator will look up by its id.
func Always(ctx context.Context) context.Context { return context.WithValue(ctx, alwaysKey{}, true) }

// lineKind is what two lines share if one repeats the other. It includes the cause, so that a flood of one failure
// does not hide another.
type lineKind struct {
	level                   slog.Level
	service, message, cause string
}

// numbers matches what differs between repeats of one failure: ids, addresses, ports and counts.
var numbers = regexp.MustCompile(`[0-9a-f-]*[0-9][0-9a-f-]*`)

// repeats counts the lines of each kind in its current window, for a logger and all that derive from it.
type repeats struct {
	out    slog.Handler
	mu     sync.Mutex
	counts map[lineKind]int
}

// repeatLimiter is a handler that leaves out repeated warnings and errors.
type repeatLimiter struct {
	slog.Handler

	repeats *repeats
	// inherited has the service and the cause that were given to [slog.Logger.With].
	inherited lineKind
}

func limitRepeats(out slog.Handler) slog.Handler {
	return repeatLimiter{Handler: out, repeats: &repeats{out: out, counts: map[lineKind]int{}}}
}

func (l repeatLimiter) WithAttrs(attrs []slog.Attr) slog.Handler {
	for _, attr := range attrs {
		l.inherited.read(attr)
	}
	l.Handler = l.Handler.WithAttrs(attrs)
	return l
}

func (l repeatLimiter) WithGroup(name string) slog.Handler {
	l.Handler = l.Handler.WithGroup(name)
	return l
}

func (l repeatLimiter) Handle(ctx context.Context, record slog.Record) error {
	if record.Level < slog.LevelWarn || ctx.Value(alwaysKey{}) != nil {
		return l.Handler.Handle(ctx, record)
	}
	kind := l.inherited
	kind.level = record.Level
	kind.message = numbers.ReplaceAllString(record.Message, "#")
	for attr := range record.Attrs {
		kind.read(attr)
	}
	kind.cause = numbers.ReplaceAllString(kind.cause, "#")
	if !l.repeats.allow(kind) {
		return nil
	}
	return l.Handler.Handle(ctx, record)
}

func (k *lineKind) read(attr slog.Attr) {
	switch attr.Key {
	case "service":
		k.service = attr.Value.String()
	case "error":
		k.cause = attr.Value.String()
	}
}

// allow counts a line, and reports whether to write it.
func (r *repeats) allow(kind lineKind) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.counts[kind] == 0 && len(r.counts) >= maxKinds {
		kind = lineKind{level: kind.level, message: "various"}
	}
	r.counts[kind]++
	if r.counts[kind] == 1 {
		time.AfterFunc(repeatWindow, func() { r.endWindow(kind) })
	}
	return r.counts[kind] <= repeatsPerWindow
}

func (r *repeats) endWindow(kind lineKind) {
	r.mu.Lock()
	leftOut := r.counts[kind] - repeatsPerWindow
	delete(r.counts, kind)
	r.mu.Unlock()

	if leftOut > 0 {
		slog.New(r.out).Log(context.Background(), kind.level, "repeated lines were left out",
			"service", kind.service, "line", kind.message, "error", kind.cause, "left_out", leftOut)
	}
}
