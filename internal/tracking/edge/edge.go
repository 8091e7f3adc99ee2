// Package edge is the part of tracking that faces the internet. It checks and
// scrubs what pages send, names everything that it refuses, keeps the rest, and
// answers only after the commit.
package edge

import (
	"cmp"
	"context"
	"io/fs"
	"log/slog"
	"net/http"
	"net/netip"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/klauspost/compress/gzhttp"
	"github.com/tink-crypto/tink-go/v2/tink"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/metric/noop"
	"go.opentelemetry.io/otel/trace"

	"cortex/internal/facts"
	"cortex/internal/platform/httpserver"
	"cortex/internal/platform/keyring"
	"cortex/internal/tracking/config"
	"cortex/internal/tracking/ingest"
)

// Edge is the public REST API.
type Edge struct {
	Sources *config.Sources
	Writer  *ingest.Writer
	Cookies tink.MAC
	Hasher  keyring.Hasher
	Sealer  tink.HybridEncrypt
	SDK     fs.FS
	Log     *slog.Logger
	Tracer  trace.Tracer
	Meter   metric.Meter

	// RateLimit is the requests a minute from one address to one route, for one tenant.
	// Zero turns every rate limit off.
	RateLimit      int
	TrustedProxies []netip.Prefix

	byAddress, byKey                  *httpserver.RateLimit
	collectRoom, formsRoom, hooksRoom *capacity
	withoutContact                    metric.Int64Counter
}

// Handler returns the edge's routes.
func (e *Edge) Handler() http.Handler {
	e.byAddress, e.byKey = httpserver.NewRateLimit(
		e.RateLimit,
		"from this address",
	), httpserver.NewRateLimit(
		e.RateLimit*keyFactor,
		"with this key",
	)
	e.collectRoom = newCapacity(collectBudget, "events")
	e.formsRoom = newCapacity(formsBudget, "forms")
	e.hooksRoom = newCapacity(hooksBudget, "form webhooks")

	// It fails only for an invalid name. It starts at zero, so that an alert sees the first increase.
	e.withoutContact, _ = cmp.Or[metric.Meter](e.Meter, noop.Meter{}).Int64Counter("hooks_without_contact",
		metric.WithDescription("Forms that came by webhook with no e-mail or phone."))
	e.withoutContact.Add(context.Background(), 0)

	var refusals *httpserver.RateLimit
	if e.RateLimit > 0 {
		refusals = httpserver.NewRateLimit(promptRefusals, "refused")
	}
	route := func(handle handlerFunc) http.HandlerFunc {
		return httpserver.Handle(e.Log, slowDown(refusals, handle))
	}

	router := chi.NewRouter()
	router.Use(middleware.StripSlashes, httpserver.FindSource(e.TrustedProxies))
	for _, method := range []string{http.MethodPost, http.MethodGet, http.MethodHead} {
		router.Method(method, "/hooks/forms/{secret}", route(e.hook))
	}
	router.Get("/sdk.js", gzhttp.GzipHandler(http.HandlerFunc(e.serveSDK)))
	router.Group(func(pages chi.Router) {
		pages.Use(crossOrigin)
		for path, handle := range map[string]handlerFunc{"/collect": e.collect, "/forms": e.forms} {
			pages.Post(path, route(handle))
			pages.Options(path, preflight)
		}
	})
	return router
}

func (e *Edge) serveSDK(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "public, max-age=300")
	w.Header().Set("Access-Control-Allow-Origin", "*")
	http.ServeFileFS(w, r, e.SDK, "sdk.js")
}

func newVisit(source *config.Source, channel facts.Channel) ingest.Visit {
	return ingest.Visit{Tenant: source.Tenant, Channel: channel, PropertyID: source.PropertyID, KeyID: source.KeyID}
}
