package edge

import (
	"net/http"
	"time"

	"cortex/internal/platform/fault"
	"cortex/internal/platform/httpserver"
	"cortex/internal/platform/worker"
)

const (
	// undelayedRefusals is how many times a minute one address is told at once to try a route again later.
	undelayedRefusals = 1000
	// refusalDelay is how long each further refusal is held back. It is the wait that Retry-After asks for.
	refusalDelay = 5 * time.Second
)

type handlerFunc = func(http.ResponseWriter, *http.Request) error

// slowDown delays the 429 and 503 answers of an address that keeps getting them. A flood sends its next request
// as soon as the last is refused, so prompt refusals would keep every core busy, and forms would wait for seconds.
// A delayed request holds its connection, but neither its body nor any of its route's capacity.
func slowDown(refusals *httpserver.RateLimit, handle handlerFunc) handlerFunc {
	return func(w http.ResponseWriter, r *http.Request) error {
		err := handle(w, r)
		kind := fault.KindOf(err)
		tryLater := kind == fault.LimitExceeded || kind == fault.Unavailable
		if !tryLater {
			return err
		}
		if tooOften := refusals.Take(w, r, httpserver.SourceOf(r)); tooOften != nil {
			worker.Sleep(r.Context(), refusalDelay)
		}
		return err
	}
}
