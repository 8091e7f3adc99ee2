package engine

import (
	"bytes"
	"context"
	"io"
	"sync"
	"sync/atomic"

	"cortex/internal/platform/admission"
)

const (
	// maxFetches is how many calls one operation makes at once. Each of its aliases can be a call of its own.
	maxFetches = 8
	// bytesPerValue is what the resolver keeps for each value of a subgraph's answer, besides its text.
	bytesPerValue = 124
	// bytesPerFetchedByte allows for the resolver's own copy of an answer, in a buffer that grows by doubling.
	bytesPerFetchedByte = 2
)

// fetches is what the calls of one operation share.
type fetches struct {
	// authorization is the caller's header. The resolver never has it, so it cannot send it to the wrong subgraph.
	authorization string
	// slots are for Cortex's own subgraphs.
	slots chan struct{}
	bytes atomic.Int64

	mu      sync.Mutex
	outside map[string]*outsideUse
}

type fetchesKey struct{}

func withFetches(ctx context.Context, authorization string) (context.Context, *fetches) {
	shared := &fetches{authorization: authorization, slots: make(chan struct{}, maxFetches)}
	return context.WithValue(ctx, fetchesKey{}, shared), shared
}

func fetchesIn(ctx context.Context) *fetches {
	return ctx.Value(fetchesKey{}).(*fetches) //nolint:forcetypeassert // Execute puts it there
}

// countedReader charges a subgraph's answer to the operation's memory as it arrives.
type countedReader struct {
	ctx  context.Context
	body io.Reader
}

func (r countedReader) Read(p []byte) (int, error) {
	n, err := r.body.Read(p)
	if refusal := admission.Use(r.ctx, int64(n)*bytesPerFetchedByte); refusal != nil {
		return 0, refusal
	}
	return n, err
}

// countValues returns at least the number of values in a JSON text, and one more for each empty object or list.
func countValues(text []byte) int64 {
	values := int64(1)
	quoted := false
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++ // The next character is escaped.
		case '"':
			quoted = !quoted
		case ',', '{', '[':
			if !quoted {
				values++
			}
		}
	}
	return values
}

// joinedAnswer is a buffer that charges the operation for memory before it grows. The answer can be far longer than
// what was fetched, because an entity is fetched once and written in every row that names it.
type joinedAnswer struct {
	ctx     context.Context
	fetches *fetches
	text    []byte
}

// stopWriting is the panic that ends the writing of an answer, and [Engine.Execute] recovers it. Returning an error
// would not do, because the resolver would go on to walk all the rest.
type stopWriting struct{}

func (a *joinedAnswer) Write(p []byte) (int, error) {
	if needed := len(a.text) + len(p); needed > cap(a.text) {
		// Most answers are as long as what was fetched for them, so this is usually the only allocation.
		size := max(needed+needed/2, int(a.fetches.bytes.Load())+bytes.MinRead)
		if admission.Use(a.ctx, int64(size)) != nil || a.ctx.Err() != nil {
			panic(stopWriting{})
		}
		a.text = append(make([]byte, 0, size), a.text...)
	}
	a.text = append(a.text, p...)
	return len(p), nil
}
