package hooks

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"sync"

	"github.com/google/uuid"
	"golang.org/x/sync/semaphore"

	"cortex/internal/platform/fault"
	"cortex/internal/platform/httpserver"
)

const (
	// maxBody is the most that WhatsApp sends in one call.
	maxBody = 3 << 20
	// usualBody is as much as a request's headers may hold, and far more than one sale or message.
	usualBody = 64 << 10
	// maxLargeBodies is how many larger ones are held at once.
	maxLargeBodies = 16
)

// limits bound what callers can cost before they have proved anything, since a signature needs the whole body.
type limits struct {
	rate  *httpserver.RateLimit
	large *semaphore.Weighted
	// known are the connectors that have been found. Each has a budget of its own, which no guess at an id spends.
	known sync.Map
}

func newLimits(perMinute int) *limits {
	return &limits{
		rate:  httpserver.NewRateLimit(perMinute, "from this address"),
		large: semaphore.NewWeighted(maxLargeBodies),
	}
}

// admit applies the rate limit. All the calls from one address to unknown connectors share one budget.
func (l *limits) admit(w http.ResponseWriter, r *http.Request, connector uuid.UUID) error {
	if _, known := l.known.Load(connector); !known {
		connector = uuid.Nil
	}
	return l.rate.Take(w, r, httpserver.SourceOf(r)+" "+connector.String())
}

// withBody passes the whole body to use. A usual body never waits for room, so large ones cannot keep it out.
func (l *limits) withBody(w http.ResponseWriter, r *http.Request, use func([]byte) error) error {
	var body bytes.Buffer
	source := http.MaxBytesReader(w, r.Body, maxBody)
	if _, err := body.ReadFrom(io.LimitReader(source, usualBody)); err != nil {
		return readFailure(err)
	}
	if body.Len() < usualBody {
		return use(body.Bytes())
	}

	if !l.large.TryAcquire(1) {
		return fault.LimitExceeded.Errorf("more than %d large bodies at once: try again shortly", maxLargeBodies)
	}
	defer l.large.Release(1)
	if _, err := body.ReadFrom(source); err != nil {
		return readFailure(err)
	}
	return use(body.Bytes())
}

// readFailure drops the text of a network error, because it holds the caller's address, which must not be logged.
func readFailure(err error) error {
	if errors.As(err, new(*http.MaxBytesError)) {
		return err
	}
	return fault.BadInput.Errorf("the body did not arrive whole")
}
