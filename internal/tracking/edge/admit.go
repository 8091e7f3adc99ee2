package edge

import (
	"bytes"
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"cortex/internal/facts"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/httpserver"
	"cortex/internal/platform/words"
	"cortex/internal/tracking/config"
	"cortex/internal/tracking/discovery"
	"cortex/internal/tracking/ingest"
	"cortex/internal/tracking/robots"
)

// storeTimeout is how long an admitted request waits for its turn and its commit.
const storeTimeout = time.Minute

// bodyBuffers are reused, so that the bodies of a flood's refused requests make no garbage.
var bodyBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// request is a page's request whose key and origin have been checked.
type request struct {
	body    object
	source  *config.Source
	payload ingest.Payload
	// location is that of the event that was read last.
	location location
	// sentAt is when the request left, by its sender's clock, or zero.
	sentAt time.Time
	// release gives back the request's part of its route's capacity.
	release func()
}

// admit accepts or refuses a request to /collect or /forms, and reads the members that the two share. Of a request
// that it refuses, it reads only the write key. The caller must release the request that it returns.
func (e *Edge) admit(w http.ResponseWriter, r *http.Request, route *capacity) (*request, error) {
	raw, _ := bodyBuffers.Get().(*bytes.Buffer)
	defer bodyBuffers.Put(raw)
	raw.Reset()
	if _, err := raw.ReadFrom(http.MaxBytesReader(w, r.Body, maxBody)); err != nil {
		return nil, blameSender(err)
	}

	source, err := e.findWriteKey(r.Context(), raw.Bytes())
	if err != nil {
		return nil, e.countKeyless(w, r, err)
	}
	if err := e.checkPage(w, r, source); err != nil {
		return nil, err
	}
	release, err := route.admit(source.Tenant, raw.Len())
	if err != nil {
		return nil, err
	}
	body, err := parseObject(raw.Bytes())
	if err != nil {
		release()
		return nil, err
	}

	// The key alone says whose request this is.
	body.ignore("write_key", "tenant_id", "property_id", "digital_property_id")
	payload := newPayload(source, facts.Web)
	payload.CookieLead = e.cookieLead(r, source.Tenant)
	payload.KeyHash = e.visitorKeyHash(body, source.Tenant)
	payload.Consent = readConsent(body)
	payload.Robot = robots.Is(r.UserAgent())
	sentAt := readTime(body, "sent_at")
	return &request{body: body, source: source, payload: payload, sentAt: sentAt, release: release}, nil
}

// findWriteKey returns the source of a body's write key. It does not parse a body that has one.
func (e *Edge) findWriteKey(ctx context.Context, body []byte) (*config.Source, error) {
	if key := gjson.GetBytes(body, "write_key").Str; key != "" {
		return e.Sources.Find(ctx, facts.WriteKey, key)
	}
	if _, err := parseObject(body); err != nil {
		return nil, err
	}
	return nil, fault.Unauthenticated.Errorf("write_key is required")
}

// countKeyless counts a request that has no known key against its address, apart from those that have one.
// It returns the rate limit's refusal if there is one, and otherwise the reason that it was given.
func (e *Edge) countKeyless(w http.ResponseWriter, r *http.Request, reason error) error {
	if fault.KindOf(reason) == fault.Unavailable {
		return reason // The key may be a good one.
	}
	if err := e.byAddress.Take(w, r, httpserver.SourceOf(r)); err != nil {
		return err
	}
	return reason
}

// checkPage applies the rate limits, and checks the origin and that the key is still in use. An address
// has a rate for each tenant, so one tenant's flood costs nothing to another's visitors behind the same NAT.
func (e *Edge) checkPage(w http.ResponseWriter, r *http.Request, source *config.Source) error {
	if err := e.byAddress.Take(w, r, httpserver.SourceOf(r)+" "+source.Tenant.String()); err != nil {
		return err
	}
	origin := r.Header.Get("Origin")
	if origin != "" && !slices.Contains(source.Origins, origin) {
		denyOrigin(w)
		e.recordRefusal(r.Context(), source, wrongOrigin, origin)
		return fault.Forbidden.Errorf("this key's property does not list the origin %q", origin)
	}
	if err := source.Retired(); err != nil {
		e.recordRefusal(r.Context(), source, retiredKey, origin)
		return err
	}
	return e.byKey.Take(w, r, source.KeyID.String())
}

// recordRefusal stores, for the property's install check, why a whole request is refused. On every route the record
// uses the capacity of /collect, so that it takes none from a form, and it is dropped if that is full.
func (e *Edge) recordRefusal(ctx context.Context, source *config.Source, code, name string) {
	release, err := e.collectCapacity.admit(source.Tenant, len(name))
	if err != nil {
		return
	}
	defer release()

	payload := newPayload(source, facts.Web)
	payload.Refusals = []discovery.Cause{discovery.NewCause(code, words.Clean(name))}
	_, _ = e.store(ctx, &payload) // The request is refused whether or not this is recorded.
}

// store commits an admitted payload, even if its sender stops waiting. The request keeps
// its part of the capacity until then, so a sender cannot get past the limit by hanging up.
func (e *Edge) store(ctx context.Context, payload *ingest.Payload) (*ingest.Receipt, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), storeTimeout)
	defer cancel()
	return e.Writer.Append(ctx, payload)
}
