package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"cortex/internal/platform/admission"
)

// These bound what one operation may take from one outside subgraph, over all its fetches. They are far below what
// would stop the whole operation.
const (
	maxOutsideBytes  = 4 << 20
	maxOutsideValues = 250_000
	maxOutsideTime   = 10 * time.Second
)

var errAnswerTooLarge = fmt.Errorf("its answers to one operation are over the limit of %d bytes or %d values",
	maxOutsideBytes, maxOutsideValues)

// Exchange trades a caller's Authorization header for a token that only the named service accepts.
type Exchange func(ctx context.Context, authorization, service string) (string, error)

// outsideSubgraph calls a subgraph that is not Cortex's own. It gives it nothing but a token made for it, and trusts
// nothing in its answer. Whatever goes wrong, only that subgraph's fields fail.
type outsideSubgraph struct {
	name     string
	types    subgraphTypes
	next     http.RoundTripper
	exchange Exchange
	timeout  time.Duration
	breaker  *breaker
}

// outsideUse is what one operation's fetches from one outside subgraph share.
type outsideUse struct {
	// slots are apart from those of Cortex's own subgraphs, which so never wait for an outside one.
	slots         chan struct{}
	deadline      time.Time
	token         func() (string, error)
	bytes, values atomic.Int64
}

// useBy returns the operation's use of this subgraph, which begins at its first fetch.
func (s outsideSubgraph) useBy(ctx context.Context) *outsideUse {
	shared := fetchesIn(ctx)
	shared.mu.Lock()
	defer shared.mu.Unlock()
	if use, ok := shared.outside[s.name]; ok {
		return use
	}
	use := &outsideUse{
		slots:    make(chan struct{}, maxFetches),
		deadline: time.Now().Add(maxOutsideTime),
		token:    sync.OnceValues(func() (string, error) { return s.exchange(ctx, shared.authorization, s.name) }),
	}
	if shared.outside == nil {
		shared.outside = map[string]*outsideUse{}
	}
	shared.outside[s.name] = use
	return use
}

func (s outsideSubgraph) fetch(request *http.Request) ([]byte, error) {
	use := s.useBy(request.Context())
	ctx, cancel := context.WithDeadline(request.Context(), use.deadline)
	defer cancel()
	release, err := takeSlot(ctx, use.slots)
	if err != nil {
		return nil, err
	}
	defer release()

	question, err := io.ReadAll(request.Body)
	if err != nil {
		return nil, fmt.Errorf("read the request: %w", err)
	}
	token, err := use.token()
	if err != nil {
		// The cause is not wrapped, so that a refusal by institutional does not pass for one by this subgraph.
		return nil, errors.New("get a token for it: " + err.Error())
	}
	var answer []byte
	err = s.breaker.call(ctx, s.timeout, func(ctx context.Context) (err error) {
		answer, err = s.post(ctx, use, request.URL.String(), token, question)
		return err
	})
	if err != nil {
		return nil, err
	}

	values := countValues(answer)
	if use.values.Add(values) > maxOutsideValues {
		return nil, errAnswerTooLarge
	}
	// The answer is decoded twice: here, to be checked, and then by the resolver.
	if err := admission.Use(ctx, 2*values*bytesPerValue); err != nil {
		return nil, err
	}
	return s.types.checkAnswer(question, answer)
}

// post makes a new request, so that no header of the resolver's can reach the subgraph.
func (s outsideSubgraph) post(
	ctx context.Context,
	use *outsideUse,
	url, token string,
	question []byte,
) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(question))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json")
	setTraceParent(ctx, request.Header)

	response, err := s.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if !hasGraphQLBody(response.StatusCode) {
		return nil, fmt.Errorf("status %d", response.StatusCode)
	}
	return io.ReadAll(countedReader{ctx: ctx, body: cappedReader{body: response.Body, read: &use.bytes}})
}

// cappedReader fails once the readers that share its count have read [maxOutsideBytes].
type cappedReader struct {
	body io.Reader
	read *atomic.Int64
}

func (r cappedReader) Read(p []byte) (int, error) {
	n, err := r.body.Read(p)
	if r.read.Add(int64(n)) > maxOutsideBytes {
		return 0, errAnswerTooLarge
	}
	return n, err
}
