package edge

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cortex/internal/platform/fault"
	"cortex/internal/platform/httpserver"
)

func TestOnlyTheRefusalsOfAnAddressThatKeepsBeingRefusedAreDelayed(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		refusals := httpserver.NewRateLimit(2, "refused")
		delay := func(address string, outcome error) time.Duration {
			handle := slowDown(refusals, func(http.ResponseWriter, *http.Request) error { return outcome })
			handler := httpserver.FindSource(nil)(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				assert.Equal(t, outcome, handle(w, r))
			}))
			request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/collect", nil)
			request.RemoteAddr = address + ":1"
			began := time.Now() // the clock is the test's own, and moves only during a sleep
			handler.ServeHTTP(httptest.NewRecorder(), request)
			return time.Since(began)
		}
		const flooder, visitor = "192.0.2.1", "192.0.2.2"
		full, tooFast := fault.Unavailable.Errorf("full"), fault.LimitExceeded.Errorf("too fast")

		require.Zero(t, delay(flooder, full))
		require.Zero(t, delay(flooder, tooFast))
		require.Equal(t, refusalDelay, delay(flooder, full))
		require.Equal(t, refusalDelay, delay(flooder, tooFast))

		require.Zero(t, delay(flooder, nil))
		require.Zero(t, delay(flooder, fault.BadInput.Errorf("malformed")))
		require.Zero(t, delay(visitor, full))
	})
}
