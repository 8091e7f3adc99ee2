package ingest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
)

func TestOnlyTheLatestAnswerGrantsAndADenialAlwaysCounts(t *testing.T) {
	t.Parallel()
	noon := time.Date(2027, 3, 14, 12, 0, 0, 0, time.UTC)
	const later, earlier = time.Second, -time.Second
	var (
		both          = facts.Consent{Analytics: facts.Granted, Ads: facts.Granted}
		onlyAnalytics = facts.Consent{Analytics: facts.Granted, Ads: facts.Denied}
		onlyAds       = facts.Consent{Analytics: facts.Denied, Ads: facts.Granted}
		neither       = facts.Consent{Analytics: facts.Denied, Ads: facts.Denied}
	)

	for _, test := range []struct {
		name                  string
		current, answer, want facts.Consent
		given                 time.Duration
	}{
		{"a later grant", onlyAnalytics, both, both, later},
		{"a later denial", both, onlyAnalytics, onlyAnalytics, later},
		{"a grant that a denial overtook", onlyAnalytics, both, onlyAnalytics, earlier},
		{"a denial that a grant overtook", both, onlyAnalytics, onlyAnalytics, earlier},
		{"an overtaken answer that denies one part and grants the other", onlyAnalytics, onlyAds, neither, earlier},
		{"a denial that a page with no banner overtook", facts.Unanswered, neither, neither, earlier},
	} {
		browser := lead{Consent: test.current, ConsentAt: noon}
		require.Equal(t, test.want, browser.consentAfter(test.answer, noon.Add(test.given)), test.name)
	}
}

func TestAWithdrawalOverridesTheBannerUntilTheBrowserSendsAForm(t *testing.T) {
	t.Parallel()
	banner := facts.Consent{Analytics: facts.Granted, Ads: facts.Granted}
	browser := lead{Withdrawn: []facts.ConsentPart{facts.Ads}}

	require.Equal(t, facts.Denied, browser.applyWithdrawal(banner, false).Ads)
	require.Equal(t, facts.Granted, browser.applyWithdrawal(banner, true).Ads)
	require.Equal(t, facts.Granted, browser.applyWithdrawal(banner, false).Ads)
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
