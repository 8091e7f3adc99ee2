// Package engine answers operations on the composed graph: it plans which
// subgraph to ask for what, asks as the caller, and joins the answers. Begin with [Engine.Execute].
//
// Operations, variables and answers hold personal data, and the errors of
// graphql-go-tools quote them, so none of those is ever logged.
package engine

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"sync/atomic"
	"time"

	graphqlsource "github.com/wundergraph/graphql-go-tools/v2/pkg/engine/datasource/graphql_datasource"
	"github.com/wundergraph/graphql-go-tools/v2/pkg/engine/resolve"

	"cortex/gateway/observe"
	"cortex/gateway/operation"
	"cortex/internal/platform/fault"
)

const (
	// operationTimeout bounds a chain of slow fetches.
	operationTimeout = 30 * time.Second
	// maxInFlight is above what the gateway admits, so the resolver never makes an operation wait.
	maxInFlight = 1024
)

var errTimeout = fault.Unavailable.Errorf("the operation was stopped after %s", operationTimeout)

// Config says where the subgraphs are and how to reach them.
type Config struct {
	// Subgraphs maps each of Cortex's own services to its base URL.
	Subgraphs map[string]string
	Transport http.RoundTripper
	// FetchTimeout is for one call to a subgraph of Cortex's own, and OutsideTimeout for one to any other.
	FetchTimeout, OutsideTimeout time.Duration
	Exchange                     Exchange
	Observer                     *observe.Observer
	Log                          *slog.Logger
}

// Engine serves any number of graphs, each through its [Planner]. It is safe for concurrent use.
type Engine struct {
	config   Config
	resolver *resolve.Resolver
	// No graph has subscriptions, but the library insists on a client for them.
	subscriptions graphqlsource.GraphQLSubscriptionClient
	requests      atomic.Uint64
}

// New returns an engine that lives until ctx ends.
func New(ctx context.Context, cfg Config) *Engine {
	resolver := resolve.New(ctx, resolve.ResolverOptions{
		MaxConcurrency:               maxInFlight,
		PropagateSubgraphErrors:      true,
		SubgraphErrorPropagationMode: resolve.SubgraphErrorPropagationModePassThrough,
		AllowedErrorExtensionFields:  []string{"code", "reason", "values"},
		RewriteSubgraphErrorPaths:    true,
	})
	return &Engine{config: cfg, resolver: resolver, subscriptions: graphqlsource.NewGraphQLSubscriptionClient(ctx)}
}

// Execute runs the operation as the caller whose Authorization header is given.
// What goes wrong in a subgraph is part of the response. An error is a refusal,
// the reason why ctx ended, or internal, and then safe to log.
func (e *Engine) Execute(
	ctx context.Context,
	planner *Planner,
	op operation.Operation,
	authorization string,
) (_ Response, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, operationTimeout, errTimeout)
	defer cancel()
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case stopWriting:
			err = context.Cause(ctx)
		default:
			err = fmt.Errorf("the engine panicked with a %T at %s", cause, debug.Stack())
		}
	}()

	prepared, variables, err := planner.prepare(op)
	if err != nil {
		return Response{}, err
	}

	ctx, fetches := withFetches(ctx, authorization)
	request := resolve.NewContext(ctx)
	request.Variables = variables

	// By default the resolver answers identical requests in flight with one
	// fetch, which would give a masked caller an administrator's names. Turning
	// that off would be enough, and so would a hash that no other request has. This does both.
	request.ExecutionOptions.DisableSubgraphRequestDeduplication = true
	request.ExecutionOptions.DisableInboundRequestDeduplication = true
	request.SubgraphHeadersBuilder = uniqueHash(e.requests.Add(1))

	answer := &joinedAnswer{ctx: ctx, fetches: fetches}
	if _, err := e.resolver.ResolveGraphQLResponse(request, prepared, nil, answer); err != nil {
		return Response{}, redactedError("join the subgraphs' answers", err)
	}
	return readResponse(answer.text)
}

// uniqueHash tells the resolver that a request is like no other. It adds no header: each [subgraph] sets its own.
type uniqueHash uint64

// HeadersForSubgraph returns a new map each time, because the fetch writes to it.
func (h uniqueHash) HeadersForSubgraph(string) (http.Header, uint64) { return http.Header{}, uint64(h) }

func (h uniqueHash) HashAll() uint64 { return uint64(h) }

// redactedError reports a failure without its text, which may quote personal data.
func redactedError(step string, err error) error {
	return fmt.Errorf("%s: failed with a %T", step, err)
}
