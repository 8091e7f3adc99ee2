package gateway

import (
	"bytes"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/google/uuid"
	"github.com/stretchr/testify/require"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"cortex/gateway/engine"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/telemetry"
	"cortex/internal/platform/token"
)

const (
	leadNames  = `{ leads { nodes { id person { displayName } } } }`
	clearNames = `{"data":{"leads":{"nodes":[{"id":"l1","person":{"displayName":"Ana Lima"}},` +
		`{"id":"l2","person":{"displayName":"Bruno Lima"}}]}}}`
	maskedNames = `{"data":{"leads":{"nodes":[{"id":"l1","person":{"displayName":"*****"}},` +
		`{"id":"l2","person":{"displayName":"*****"}}]}}}`
	createKey   = `mutation { addCatalogEntry(catalog: BUSINESS_KEY, key: "curso", label: "Curso") { label } }`
	liveSession = "cortex_session=live"
)

var panelFiles = fstest.MapFS{
	"index.html":         {Data: []byte("<!doctype html><title>Cortex</title>")},
	"favicon.svg":        {Data: []byte("<svg/>")},
	"assets/app-1a2b.js": {Data: bytes.Repeat([]byte("console.log(1);\n"), 500)},
}

// fixture is a gateway on the real composed graph, before three stand-in services.
type fixture struct {
	t                                 *testing.T
	handler                           http.Handler
	config                            Config
	signer                            *token.Signer
	admin, viewer                     string // Authorization headers
	tracking, identity, institutional *service
	// registry is institutional's /graph, kept apart because the gateway keeps asking for it.
	registry *service
	metrics  *telemetry.Metrics
	spans    *tracetest.SpanRecorder
	logs     logBuffer
}

// logBuffer can be read while the gateway's background work writes to it.
type logBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *logBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *logBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

func start(t *testing.T) *fixture {
	t.Helper()
	return startWithTimeout(t, time.Minute)
}

func startWithTimeout(t *testing.T, timeout time.Duration) *fixture {
	t.Helper()
	key := token.NewKey()
	signer, err := token.NewSigner(jose.JSONWebKeySet{Keys: []jose.JSONWebKey{key}})
	require.NoError(t, err)

	f := &fixture{t: t, signer: signer, spans: tracetest.NewSpanRecorder()}
	f.metrics, err = telemetry.NewMetrics()
	require.NoError(t, err)
	f.admin, f.viewer = f.bearer(time.Now()), f.bearer(time.Now())
	f.tracking = startService(t, trackingGraph())
	f.identity = startService(t, f.identityGraph())
	f.institutional = startService(t, f.institutionalRoutes())
	f.registry = startService(t, answering(http.StatusNoContent, ""))
	front := http.NewServeMux()
	front.Handle("GET /graph", f.registry.Config.Handler)
	front.Handle("/", f.institutional.Config.Handler)
	f.institutional.Close()
	f.institutional.Server = httptest.NewServer(front)
	t.Cleanup(f.institutional.Close)
	f.config = Config{
		Subgraphs: map[string]string{
			"tracking":      f.tracking.URL,
			"identity":      f.identity.URL,
			"institutional": f.institutional.URL,
			"connectors":    f.institutional.URL,
		},
		Verifier: token.NewVerifier(jose.JSONWebKeySet{Keys: []jose.JSONWebKey{key.Public()}}),
		Panel:    panelFiles,
		Meter:    f.metrics,
		Tracer:   sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(f.spans)).Tracer("test"),
		Log:      slog.New(slog.NewTextHandler(&f.logs, &slog.HandlerOptions{Level: slog.LevelDebug})),
	}
	f.handler, err = newHandler(t.Context(), f.config, timeout)
	require.NoError(t, err)
	return f
}

func (f *fixture) bearer(issued time.Time) string {
	signed, err := f.signer.Sign(token.Caller{ID: uuid.New(), Tenant: uuid.New()}, issued)
	require.NoError(f.t, err)
	return "Bearer " + signed
}

func trackingGraph() http.Handler {
	property := object{"__typename": "DigitalProperty", "id": "d1"}
	leads := []object{
		{"__typename": "Lead", "id": "l1", "property": property, "person": object{"__typename": "Person", "id": "p1"}},
		{"__typename": "Lead", "id": "l2", "property": property, "person": object{"__typename": "Person", "id": "p2"}},
	}
	return subgraph(object{"leads": resolver(func(_ *http.Request, arguments object) any {
		if first, ok := arguments["first"].(float64); ok {
			return object{"nodes": leads[:min(int(first), len(leads))]}
		}
		return object{"nodes": leads}
	})})
}

func (f *fixture) identityGraph() http.Handler {
	names := map[string]string{"p1": "Ana Lima", "p2": "Bruno Lima"}
	return subgraph(object{
		"revealPerson": object{"name": names["p1"]},
		"_entities": entities(func(id string) object {
			return object{"__typename": "Person", "displayName": resolver(func(r *http.Request, _ object) any {
				if r.Header.Get("Authorization") == f.admin {
					return names[id]
				}
				return "*****"
			})}
		}),
	})
}

func (f *fixture) institutionalRoutes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST /graphql", subgraph(object{
		"addCatalogEntry": resolver(func(_ *http.Request, arguments object) any { return arguments }),
		"createProperty":  resolver(func(_ *http.Request, arguments object) any { return arguments["input"] }),
		"_entities": entities(
			func(string) object { return object{"__typename": "DigitalProperty", "name": "Vestibular"} },
		),
	}))
	mux.HandleFunc("POST /token/exchange", func(w http.ResponseWriter, r *http.Request) {
		_ = json.NewEncoder(w).Encode(object{"access_token": "for-" + r.PostFormValue("audience")})
	})
	mux.HandleFunc("POST /session/token", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Cookie") != liveSession {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		_ = json.NewEncoder(w).Encode(object{"access_token": strings.TrimPrefix(f.admin, "Bearer ")})
	})
	return mux
}

// send makes a request. The headers are names and values in turn; an empty value removes the header.
func (f *fixture) send(method, target string, body io.Reader, headers ...string) reply {
	request := httptest.NewRequestWithContext(f.t.Context(), method, target, body)
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
		if pair[1] == "" {
			request.Header.Del(pair[0])
		}
	}
	recorder := httptest.NewRecorder()
	f.handler.ServeHTTP(recorder, request)
	return reply{recorder, f.t}
}

// post sends a body to /graphql as JSON from the administrator, unless the headers say otherwise.
func (f *fixture) post(body string, headers ...string) reply {
	headers = append([]string{"Content-Type", mediaJSON, "Authorization", f.admin}, headers...)
	return f.send(http.MethodPost, "/graphql", strings.NewReader(body), headers...)
}

func (f *fixture) ask(query string, variables object, headers ...string) reply {
	return f.post(encode(f.t, object{"query": query, "variables": variables}), headers...)
}

func encode(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	require.NoError(t, err)
	return string(text)
}

type reply struct {
	*httptest.ResponseRecorder

	t *testing.T
}

func (r reply) is(body string) {
	r.t.Helper()
	require.JSONEq(r.t, body, r.Body.String())
	require.Equal(r.t, http.StatusOK, r.Code)
}

// fails requires exactly one error, with this code, and returns the response.
func (r reply) fails(status int, code fault.Kind) engine.Response {
	r.t.Helper()
	var response engine.Response
	require.NoError(r.t, json.Unmarshal(r.Body.Bytes(), &response))
	require.Len(r.t, response.Errors, 1, r.Body.String())
	require.Equal(r.t, code, response.Errors[0].Extensions.Code, r.Body.String())
	require.Equal(r.t, status, r.Code, r.Body.String())
	return response
}
