package deliveries

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cortex/internal/connectors/ads"
	"cortex/internal/connectors/people"
)

func TestAConversionHasTheLastClicksBeforeItWithWhenEachWasFirstSeen(t *testing.T) {
	t.Parallel()
	day := func(n int) time.Time { return time.Date(2026, time.May, n, 0, 0, 0, 0, time.UTC) }
	sessions := []people.Session{
		{StartedAt: day(9), Params: map[string]string{"fbclid": "too late"}},
		{StartedAt: day(4), Params: map[string]string{"fbclid": "last"}},
		{StartedAt: day(3), Params: map[string]string{"fbclid": "last", "ttclid": "only"}},
		{StartedAt: day(1), Params: map[string]string{"fbclid": "earlier"}},
	}
	want := map[string]ads.Click{"fbclid": {ID: "last", At: day(3)}, "ttclid": {ID: "only", At: day(3)}}
	require.Equal(t, want, clicksUpTo(day(5), sessions))
}

func TestAClickIsLeftOutAfterNinetyDays(t *testing.T) {
	t.Parallel()
	now := time.Date(2027, time.May, 1, 0, 0, 0, 0, time.UTC)
	fresh := ads.Click{ID: "fresh", At: now.AddDate(0, 0, -90)}
	clicks := map[string]ads.Click{"gclid": fresh, "fbclid": {ID: "stale", At: fresh.At.Add(-time.Second)}}
	require.Equal(t, map[string]ads.Click{"gclid": fresh}, unexpired(clicks, now))
}
