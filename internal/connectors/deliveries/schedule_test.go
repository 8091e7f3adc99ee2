package deliveries

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cortex/internal/connectors/outbound"
)

func TestWhatFollowsAnAttempt(t *testing.T) {
	t.Parallel()
	now, down := time.Now(), &outbound.Error{Code: "http_status", Temporary: true}
	for name, c := range map[string]struct {
		result      error
		attempts    int
		tryingFor   time.Duration
		status      Status
		wait, pause time.Duration
	}{
		"success":        {status: Delivered},
		"a rule":         {result: errNoConsent, status: Skipped},
		"a refusal":      {result: &outbound.Error{Code: "http_status"}, status: Failed},
		"a first outage": {result: down, attempts: 1, status: Pending, wait: time.Second},
		"a fifth":        {result: down, attempts: 5, status: Pending, wait: 16 * time.Second},
		"a fiftieth": {
			result: down, attempts: 50, tryingFor: 71 * time.Hour,
			status: Pending, wait: time.Hour,
		},
		"three days of them": {result: down, attempts: 80, tryingFor: 72 * time.Hour, status: Failed},
		"Cortex's own outage": {
			result: errors.New("identity is down"), attempts: 1,
			status: Pending, wait: time.Second,
		},
		"Retry-After": {
			result: &outbound.Error{Temporary: true, After: time.Minute}, attempts: 1,
			status: Pending, wait: time.Minute, pause: time.Minute,
		},
		"an endless one": {
			result: &outbound.Error{Temporary: true, After: 9999 * time.Hour},
			status: Pending, wait: maxPause, pause: maxPause,
		},
	} {
		d := Delivery{Attempts: c.attempts, TryingSince: now.Add(-c.tryingFor), NextAttemptAt: now}
		pause := d.applyResult(c.result, now)
		require.Equal(t, []any{c.status, c.wait, c.pause}, []any{d.Status, d.NextAttemptAt.Sub(now), pause}, name)
	}
}
