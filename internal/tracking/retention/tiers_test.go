package retention

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/internal/tracking/partitions"
)

func TestHowLongAnEventIsKept(t *testing.T) {
	t.Parallel()
	granted := facts.Consent{Analytics: facts.Granted, Ads: facts.Denied}
	onlyAds := facts.Consent{Analytics: facts.Denied, Ads: facts.Granted}

	for _, test := range []struct {
		name       string
		consent    facts.Consent
		now        string
		oldestKept string
	}{
		{"with no answer", facts.Unanswered, "2027-09-15T12:00:00Z", "2027-03-01T00:00:00Z"},
		{"with consent to ads alone", onlyAds, "2027-09-15T12:00:00Z", "2027-03-01T00:00:00Z"},
		{"with consent to analytics", granted, "2027-09-15T12:00:00Z", "2025-09-01T00:00:00Z"},
		{"at the end of a long month", facts.Unanswered, "2027-08-31T23:59:59Z", "2027-02-01T00:00:00Z"},
		{"a second later", facts.Unanswered, "2027-09-01T00:00:00Z", "2027-03-01T00:00:00Z"},
		{"when only UTC is in the new month", facts.Unanswered, "2027-08-31T22:00:00-03:00", "2027-03-01T00:00:00Z"},
		{"across a new year", facts.Unanswered, "2027-01-01T00:00:00Z", "2026-07-01T00:00:00Z"},
	} {
		now, err := time.Parse(time.RFC3339, test.now)
		require.NoError(t, err)
		cutoff := tierCutoff(partitions.TierOf(test.consent), now)
		require.Equal(t, test.oldestKept, cutoff.Format(time.RFC3339), test.name)
	}
}

func TestAClientIDOutlivesTheOldestEventThatCanArrive(t *testing.T) {
	t.Parallel()
	now := time.Date(2027, time.March, 14, 12, 0, 0, 0, time.UTC)
	oldestEvent := partitions.Clamp(now.AddDate(-1, 0, 0), now)
	require.True(t, cutoffsAt(now).dedup.Before(oldestEvent))
}
