package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"cortex/gateway/engine"
	"cortex/gateway/operation"
	"cortex/internal/platform/worker"
	"cortex/schema/composition"
)

const (
	graphInterval = time.Second
	// graphTimeout is also the longest that institutional can delay a gateway's start.
	graphTimeout  = 2 * time.Second
	maxGraphBytes = 32 << 20
)

// loadedGraph is one version of the graph, ready for operations. It never changes, so an operation that began on it
// finishes on it.
type loadedGraph struct {
	schema  *operation.Schema
	planner *engine.Planner
}

// graphFollower keeps the gateway on the graph that institutional has last composed. While it cannot get one, the
// gateway goes on with the one that it has.
type graphFollower struct {
	current atomic.Pointer[loadedGraph]

	engine        *engine.Engine
	institutional *url.URL
	transport     http.RoundTripper
	log           *slog.Logger

	// Only the goroutine that follows uses these.
	isOwn   bool
	etag    string
	failing bool
}

// start loads Cortex's own graph and asks for a newer one, and then goes on asking until ctx ends.
func (f *graphFollower) start(ctx context.Context) error {
	if err := f.useOwn(ctx); err != nil {
		return err
	}
	f.refresh(ctx)
	go func() {
		for worker.Sleep(ctx, graphInterval) {
			f.refresh(ctx)
		}
	}()
	return nil
}

// refresh logs only the first of a run of failures.
func (f *graphFollower) refresh(ctx context.Context) {
	err := f.update(ctx)
	if err != nil && !f.failing && ctx.Err() == nil {
		f.log.WarnContext(ctx, "the graph cannot be updated, so it stays as it is", "error", err)
	}
	f.failing = err != nil
}

func (f *graphFollower) update(ctx context.Context) error {
	limited, cancel := context.WithTimeout(ctx, graphTimeout)
	defer cancel()
	response, err := f.ask(limited)
	if err != nil {
		return fmt.Errorf("ask institutional: %w", err)
	}
	defer response.Body.Close()

	switch response.StatusCode {
	case http.StatusNotModified:
		return nil
	case http.StatusNoContent:
		return f.useOwn(ctx)
	case http.StatusNotFound:
		return errors.New("institutional has composed no graph for this release of Cortex")
	case http.StatusOK:
	default:
		return fmt.Errorf("institutional answered with status %d", response.StatusCode)
	}

	var graph composition.Graph
	if err := json.NewDecoder(io.LimitReader(response.Body, maxGraphBytes)).Decode(&graph); err != nil {
		return fmt.Errorf("read the graph: %w", err)
	}
	// A graph that does not load would not load the next time either, so it is not asked for again.
	f.etag = response.Header.Get("ETag")
	f.isOwn = false
	return f.use(ctx, graph)
}

func (f *graphFollower) ask(ctx context.Context) (*http.Response, error) {
	address := f.institutional.JoinPath("graph")
	address.RawQuery = url.Values{"digest": {composition.Digest()}}.Encode()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), http.NoBody)
	if err != nil {
		return nil, err
	}
	if f.etag != "" {
		request.Header.Set("If-None-Match", f.etag)
	}
	return f.transport.RoundTrip(request)
}

func (f *graphFollower) useOwn(ctx context.Context) error {
	if f.isOwn {
		return nil
	}
	f.isOwn = true
	f.etag = ""
	return f.use(ctx, composition.Own())
}

func (f *graphFollower) use(ctx context.Context, graph composition.Graph) error {
	if len(graph.Sources) == 0 {
		return errors.New("the graph has no subgraphs")
	}
	schema, err := operation.NewSchema(graph)
	if err != nil {
		return err
	}
	planner, err := f.engine.NewPlanner(ctx, graph)
	if err != nil {
		return err
	}
	if previous := f.current.Swap(&loadedGraph{schema: schema, planner: planner}); previous != nil {
		f.log.InfoContext(ctx, "the graph has changed", "subgraphs", len(graph.Sources))
	}
	return nil
}
