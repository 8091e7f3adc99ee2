package edge

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestASendersTimesArePutOnTheEdgesClock(t *testing.T) {
	t.Parallel()
	now := time.Date(2026, time.March, 14, 12, 0, 0, 0, time.UTC)
	const year = 365 * 24 * time.Hour
	// Each duration is from now.
	for name, tc := range map[string]struct{ claimed, sent, want time.Duration }{
		"right, with a late batch":  {claimed: -time.Hour, sent: 0, want: -time.Hour},
		"right, on a slow network":  {claimed: -20 * time.Second, sent: -19 * time.Second, want: -20 * time.Second},
		"ten minutes fast":          {claimed: 7 * time.Minute, sent: 10 * time.Minute, want: -3 * time.Minute},
		"a second fast":             {claimed: 0, sent: time.Second, want: -time.Second},
		"slow, on a slow network":   {claimed: -62 * time.Minute, sent: -3605 * time.Second, want: -2 * time.Minute},
		"years slow":                {claimed: -9*year - time.Minute, sent: -9 * year, want: -time.Minute},
		"put right after the event": {claimed: time.Hour, sent: 0, want: 0},
		"older than the partitions": {claimed: -year, sent: 0, want: -30 * 24 * time.Hour},
	} {
		require.Equal(t, now.Add(tc.want), occurredAt(now.Add(tc.claimed), now.Add(tc.sent), now), name)
	}

	var unsaid time.Time
	require.Equal(t, now.Add(-time.Hour), occurredAt(now.Add(-time.Hour), unsaid, now))
	require.Equal(t, now, occurredAt(unsaid, now.Add(time.Hour), now))
}
