// Package edge is the part of tracking that faces the internet. It checks and
// scrubs what pages send, names everything that it refuses, keeps the rest, and
// answers only after the commit.
package edge

import (
	"io"
	"io/fs"
	"log/slog"
	"net/http"
	"net/netip"
	"slices"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/tink-crypto/tink-go/v2/tink"
	"go.opentelemetry.io/otel/trace"

	"cortex/internal/facts"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/httpserver"
	"cortex/internal/platform/keyring"
	"cortex/internal/tracking/config"
	"cortex/internal/tracking/ingest"
	"cortex/internal/tracking/robots"
	"cortex/internal/tracking/scrub"
	"cortex/internal/tracking/sightings"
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

	// RateLimit is the requests a minute from one address to one route. Zero turns every rate limit off.
	RateLimit      int
	TrustedProxies []netip.Prefix

	byAddress, byKey *httpserver.RateLimit
}

// Handler returns the edge's routes.
func (e *Edge) Handler() http.Handler {
	e.byAddress, e.byKey = httpserver.NewRateLimit(e.RateLimit, "from this address"), httpserver.NewRateLimit(e.RateLimit*keyFactor, "with this key")

	router := chi.NewRouter()
	router.Use(middleware.StripSlashes, httpserver.FindSource(e.TrustedProxies))
	for _, method := range []string{http.MethodPost, http.MethodGet, http.MethodHead} {
		router.Method(method, "/hooks/forms/{secret}", httpserver.Handle(e.Log, e.hook))
	}
	router.Get("/sdk.js", e.serveSDK)
	router.Group(func(pages chi.Router) {
		pages.Use(crossOrigin)
		for path, handle := range map[string]func(http.ResponseWriter, *http.Request) error{"/collect": e.collect, "/forms": e.forms} {
			pages.Post(path, httpserver.Handle(e.Log, handle))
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

// request is a page's request whose key and origin have been checked.
type request struct {
	body   object
	source *config.Source
	visit  ingest.Visit
	last   place
}

// open reads the members that /collect and /forms share.
func (e *Edge) open(w http.ResponseWriter, r *http.Request) (*request, error) {
	if err := e.byAddress.Take(w, r, httpserver.SourceOf(r)); err != nil {
		return nil, err
	}
	raw, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if err != nil {
		return nil, unreadable(err)
	}
	body, err := parseObject(raw)
	if err != nil {
		return nil, err
	}

	key := body.text("write_key", maxLabel)
	if key == "" {
		return nil, fault.Unauthenticated.Errorf("write_key is required")
	}
	source, err := e.Sources.Find(r.Context(), facts.WriteKey, key)
	if err != nil {
		return nil, err
	}
	if origin := r.Header.Get("Origin"); origin != "" && !slices.Contains(source.Origins, origin) {
		denyOrigin(w)
		return nil, e.turnAway(r, source, wrongOrigin, origin, fault.Forbidden.Errorf("this key's property does not list the origin %q", origin))
	}
	if err := source.Retired(); err != nil {
		return nil, e.turnAway(r, source, retiredKey, r.Header.Get("Origin"), err)
	}
	if err := e.byKey.Take(w, r, source.KeyID.String()); err != nil {
		return nil, err
	}

	// The key alone says whose request this is.
	body.ignore("tenant_id", "property_id", "digital_property_id")
	visit := newVisit(source, facts.Web)
	visit.CookieLead, visit.KeyHash = e.cookieLead(r, source.Tenant), e.visitorKeyHash(body, source.Tenant)
	visit.Consent, visit.Robot = readConsent(body), robots.Is(r.UserAgent())
	return &request{body: body, source: source, visit: visit}, nil
}

func newVisit(source *config.Source, channel facts.Channel) ingest.Visit {
	return ingest.Visit{Tenant: source.Tenant, Channel: channel, PropertyID: source.PropertyID, KeyID: source.KeyID}
}

// turnAway notes, for the property's install check, why a whole request is refused, and returns the refusal.
func (e *Edge) turnAway(r *http.Request, source *config.Source, code, name string, refusal error) error {
	visit := newVisit(source, facts.Web)
	visit.Refusals = []sightings.Cause{sightings.NewCause(code, scrub.Text(name))}
	_, _ = e.Writer.Append(r.Context(), &visit) // the request is refused whether or not that is noted
	return refusal
}
