package engine

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"

	"cortex/gateway/observe"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/telemetry"
)

// subgraph sends a request once, and returns the whole body of the answer.
type subgraph interface {
	fetch(request *http.Request) ([]byte, error)
}

// fetcher measures the calls to one subgraph, and turns a failure into a
// GraphQL error with a code. The resolver would report it with none.
type fetcher struct {
	name     string
	subgraph subgraph
	observer *observe.Observer
	log      *slog.Logger
}

func (f fetcher) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, finish := f.observer.StartFetch(request.Context(), f.name)
	body, err := f.subgraph.fetch(request.WithContext(ctx))
	if err != nil && ctx.Err() != nil {
		finish(context.Canceled)
		return nil, err // the whole operation has been stopped, and the subgraph is not to blame
	}
	if err != nil && fault.KindOf(err) == "" {
		f.log.WarnContext(ctx, "a subgraph is unavailable", "subgraph", f.name, "error", err)
		err = fault.Unavailable.Errorf("%s is unavailable", f.name)
	}
	finish(err)
	if err != nil {
		if body, err = json.Marshal(Refusal(err)); err != nil {
			return nil, err
		}
	}
	fetchesIn(ctx).bytes.Add(int64(len(body)))
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(body)), Request: request}, nil
}

func takeSlot(ctx context.Context, slots chan struct{}) (release func(), err error) {
	select {
	case slots <- struct{}{}:
		return func() { <-slots }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// hasGraphQLBody includes the two statuses that come with GraphQL errors.
func hasGraphQLBody(status int) bool {
	return status == http.StatusOK || status == http.StatusBadRequest || status == http.StatusUnprocessableEntity
}

func setTraceParent(ctx context.Context, header http.Header) {
	if parent := telemetry.ParentIn(ctx); parent != "" {
		header.Set("Traceparent", string(parent))
	}
}
