package httpserver

import (
	"net/http"
	"time"

	"github.com/go-chi/httprate"

	"cortex/internal/platform/fault"
)

// RateLimit counts requests a minute, in this replica. A nil one allows everything.
type RateLimit struct {
	limiter *httprate.RateLimiter
	refusal error
}

// NewRateLimit returns nil for no limit. Its refusal ends with what, such as "from this address".
func NewRateLimit(perMinute int, what string) *RateLimit {
	if perMinute <= 0 {
		return nil
	}
	return &RateLimit{
		limiter: httprate.NewRateLimiter(
			perMinute,
			time.Minute,
			httprate.WithResponseHeaders(httprate.ResponseHeaders{}),
		),
		refusal: fault.LimitExceeded.Errorf("more than %d requests a minute %s", perMinute, what),
	}
}

// Take counts a request. Each route has its own budget, so that a flood of events cannot keep forms out.
func (l *RateLimit) Take(w http.ResponseWriter, r *http.Request, who string) error {
	if l != nil && l.limiter.OnLimit(w, r, r.Pattern+" "+who) {
		return l.refusal
	}
	return nil
}
