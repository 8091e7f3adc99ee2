// Package edge is the public REST API that pages and form builders send to. It checks and scrubs what it is sent,
// names everything that it refuses, stores the rest, and answers only after the commit.
//
// [Edge.Handler] lists the routes. A form passes through these files:
//
//   - forms.go (from a page) or hooks.go (from a form builder's webhook) handles the request.
//   - admit.go finds the tenant, and applies the rate limits and the route's capacity.
//   - submission.go sorts the fields, seals the personal data, and hands the form to [ingest.Writer].
//   - repeats.go decides what to do if the form has been reported before.
package edge

import (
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
	// Sources finds the tenant and the property of a key.
	Sources *config.Sources
	Writer  *ingest.Writer
	// Cookies signs the cookie that names a browser's lead.
	Cookies tink.MAC
	// Hasher makes the keyed hashes of visitor keys and of forms' values.
	Hasher keyring.Hasher
	// Sealer encrypts personal data to identity's public key.
	Sealer tink.HybridEncrypt
	// SDK holds sdk.js.
	SDK    fs.FS
	Log    *slog.Logger
	Tracer trace.Tracer
	// Meter may be nil.
	Meter metric.Meter

	// RateLimit is the requests a minute from one address to one route, for one tenant.
	// Zero turns every rate limit off.
	RateLimit      int
	TrustedProxies []netip.Prefix

	byAddress       *httpserver.RateLimit
	byKey           *httpserver.RateLimit
	collectCapacity *capacity
	formsCapacity   *capacity
	hooksCapacity   *capacity
	withoutContact  metric.Int64Counter
}

// Handler returns the edge's routes.
func (e *Edge) Handler() http.Handler {
	e.byAddress = httpserver.NewRateLimit(e.RateLimit, "from this address")
	e.byKey = httpserver.NewRateLimit(e.RateLimit*keyFactor, "with this key")
	e.collectCapacity = newCapacity(collectBudget, "events")
	e.formsCapacity = newCapacity(formsBudget, "forms")
	e.hooksCapacity = newCapacity(hooksBudget, "form webhooks")

	e.withoutContact = newWithoutContactCounter(e.Meter)

	var refusals *httpserver.RateLimit
	if e.RateLimit > 0 {
		refusals = httpserver.NewRateLimit(undelayedRefusals, "refused")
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
		pages.Post("/collect", route(e.collect))
		pages.Options("/collect", preflight)
		pages.Post("/forms", route(e.forms))
		pages.Options("/forms", preflight)
	})
	return router
}

// newWithoutContactCounter returns a counter that starts at zero, so that an alert sees its first increase.
func newWithoutContactCounter(meter metric.Meter) metric.Int64Counter {
	if meter == nil {
		meter = noop.Meter{}
	}
	description := metric.WithDescription("Forms that came by webhook with no e-mail or phone.")
	counter, _ := meter.Int64Counter("hooks_without_contact", description) // It fails only for an invalid name.
	counter.Add(context.Background(), 0)
	return counter
}

func (e *Edge) serveSDK(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "public, max-age=300")
	w.Header().Set("Access-Control-Allow-Origin", "*")
	http.ServeFileFS(w, r, e.SDK, "sdk.js")
}

func newPayload(source *config.Source, channel facts.Channel) ingest.Payload {
	return ingest.Payload{Tenant: source.Tenant, Channel: channel, PropertyID: source.PropertyID, KeyID: source.KeyID}
}
