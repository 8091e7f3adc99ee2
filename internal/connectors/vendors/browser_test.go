package vendors_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cortex/internal/connectors/ads"
	"cortex/internal/shared/browserdetails"
	"cortex/internal/shared/pii"
)

func TestMetaIsToldOfAWebsiteOnlyWithAUserAgentAndAPage(t *testing.T) {
	t.Parallel()
	platform, server := start(t, "meta")
	whole, noPage, noAgent := purchase(), purchase(), purchase()
	whole.Browser = browserdetails.Details{browserdetails.UserAgent: "Mozilla/5.0"}
	noPage.Browser = whole.Browser
	noPage.URL = ""
	require.NoError(t, platform.send(t.Context(), whole, noPage, noAgent))
	for i, event := range server.Events() {
		require.Equal(t, i == 0, event.Get("action_source").Str == "website", i)
	}
}

func TestGA4JoinsOnlyItsOwnStreamsSessionAndLeavesAGoogleClickToTheTag(t *testing.T) {
	t.Parallel()
	session := pii.Text(fmt.Sprint(time.Now().Add(-2 * time.Hour).Unix()))
	for name, c := range map[string]struct {
		stream, source         string
		inSession, hasCampaign bool
	}{
		"its own stream":     {"G-STANDIN000", "meta", true, true},
		"a click on Google":  {"G-STANDIN000", "google", true, false},
		"a different stream": {"G-ANOTHER000", "google", false, true},
	} {
		platform, server := start(t, "ga4")
		lead := purchase()
		lead.Kind = ads.Lead
		lead.Clicks = nil
		lead.Campaign.Source = c.source
		lead.Browser = browserdetails.Details{"ga_client_id": "12.34", browserdetails.GASessionID(c.stream): session}
		require.NoError(t, platform.send(t.Context(), lead))
		event := server.Events()[0]
		require.Equal(t, "12.34", event.Get("client_id").Str, name)
		require.Equal(t, c.inSession, event.Get("in_session").Bool(), name)
		require.Equal(t, c.hasCampaign, event.Get("campaign.source").Str == c.source, name)
		require.False(t, event.Get("params.source").Exists(), name)
	}
}
