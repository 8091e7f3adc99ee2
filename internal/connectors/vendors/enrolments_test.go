package vendors_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cortex/internal/connectors/ads"
	"cortex/internal/connectors/ads/adstest"
	"cortex/internal/facts"
)

func TestAnEnrolmentHasTheSourceThatIsTrueForIt(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		source                 facts.EnrolmentSource
		inPerson, meta, google string
	}{
		{facts.FromCRM, "on", "system_generated", "OTHER"},
		{facts.FromSpreadsheet, "", "system_generated", "OTHER"},
		{facts.FromService, "", "system_generated", "OTHER"},
		{facts.FromOperator, "", "other", "OTHER"},
		{facts.FromOperator, "on", "physical_store", "IN_STORE"},
	} {
		c := enrolment(test.source)
		meta, metaServer := start(t, "meta")
		metaServer.Settings["in_person"] = test.inPerson
		require.NoError(t, meta.send(t.Context(), c))
		require.JSONEq(t, fmt.Sprintf(`["Purchase", %q, 1999.05]`, test.meta),
			metaServer.Events()[0].Get("[event_name,action_source,custom_data.value,event_source_url]").Raw)

		google := startGoogle(t)
		google.Settings["in_person"] = test.inPerson
		require.Equal(t, ads.Recorded, google.outcomeOf(c).Status)
		require.Equal(t, test.google, google.Events()[0].Get("eventSource").Str)

		ga4, ga4Server := start(t, "ga4")
		require.NoError(t, ga4.send(t.Context(), c))
		require.JSONEq(t, fmt.Sprintf(`["purchase", %q]`, test.source),
			ga4Server.Events()[0].Get("[name,params.enrolment_source,params.page_location]").Raw)
	}
}

func TestTikTokGetsAnEnrolmentOnlyAsAnOfflineEvent(t *testing.T) {
	t.Parallel()
	tikTok, server := start(t, "tiktok")
	require.False(t, tikTok.IsSetUp(server.Settings, ads.Enrolment))
	require.True(t, tikTok.IsSetUp(server.Settings, ads.Purchase))

	server.Settings["offline_event_set_id"] = adstest.TikTokOfflineSet
	require.True(t, tikTok.IsSetUp(server.Settings, ads.Enrolment))
	require.NoError(t, tikTok.send(t.Context(), enrolment(facts.FromCRM)))
	require.JSONEq(t, `["offline", "Purchase"]`, server.Events()[0].Get("[event_source,event,page,user.ttclid]").Raw)
}

func TestAMetaLeadsEnrolmentIsAlsoItsLastStageUnlessItsIDIsMadeUp(t *testing.T) {
	t.Parallel()
	for leadID, want := range map[string][]string{
		"12345678901234567": {`["Purchase",12345678901234567]`, `["lead_enrolled",12345678901234567,"crm"]`},
		"42":                {`["Purchase"]`},
		"1234567890123456x": {`["Purchase"]`},
	} {
		meta, server := start(t, "meta")
		c := enrolment(facts.FromCRM)
		c.Clicks["meta_lead_id"] = ads.Click{ID: leadID, At: time.Now().AddDate(0, 0, -30)}
		require.NoError(t, meta.send(t.Context(), c))
		var got []string
		for _, event := range server.Events() {
			got = append(got, event.Get("[event_name,user_data.lead_id,custom_data.event_source]").Raw)
		}
		require.Equal(t, want, got)
	}
}
