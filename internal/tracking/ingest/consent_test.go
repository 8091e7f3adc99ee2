package ingest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
)

func TestWhichAnswerReplacesABrowsersConsent(t *testing.T) {
	t.Parallel()
	noon := time.Date(2027, 3, 14, 12, 0, 0, 0, time.UTC)
	granted := facts.Consent{Analytics: facts.Granted, Ads: facts.Granted}
	denied := facts.Consent{Analytics: facts.Granted, Ads: facts.Denied}

	for _, test := range []struct {
		name            string
		current, answer facts.Consent
		later           time.Duration
		want            bool
	}{
		{"a later grant", denied, granted, time.Second, true},
		{"a grant that was overtaken by a refusal", denied, granted, -time.Second, false},
		{"a later refusal", granted, denied, time.Second, true},
		{"a refusal that was overtaken by a grant", granted, denied, -time.Second, true},
		{"the same answer again", granted, granted, time.Second, false},
	} {
		browser := lead{Consent: test.current, ConsentAt: noon}
		require.Equal(t, test.want, browser.consentIsReplacedBy(test.answer, noon.Add(test.later)), test.name)
	}
}

func TestAnAnswerIsDatedByTheBrowsersClockIfThatIsPlausible(t *testing.T) {
	t.Parallel()
	noon := time.Date(2027, 3, 14, 12, 0, 0, 0, time.UTC)
	for _, test := range []struct {
		name          string
		claimed, want time.Time
	}{
		{"an hour slow", noon.Add(-time.Hour), noon.Add(-time.Hour)},
		{"a day fast", noon.Add(maxClockError), noon},
		{"not given", time.Time{}, noon},
	} {
		events := []*Event{{OccurredAt: noon, ClaimedAt: test.claimed}, {OccurredAt: noon.Add(-2 * time.Hour)}}
		require.Equal(t, test.want, answeredAt(events), test.name)
	}
}
