package e2e_test

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/tests/e2e"
)

func TestAWebhookGivesTheCampaignAsItsAuthorMeantIt(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	page := func(link string) url.Values { return url.Values{"page_url": {cortex.Origin + link}} }
	for want, form := range map[string]url.Values{
		`["meta",null,"Pós"]`:               page("/#inscricao?utm_source=meta&utm_campaign=P%25C3%25B3s"),
		`["google","cpc",null]`:             page("/?curso=direito?utm_source=google%26utm_medium%3Dcpc"),
		`["ig",null,"parceria@prof.julia"]`: page("/?utm_source=ig&utm_campaign=parceria@prof.julia"),
		`["hidden","cpc","parceria@prof.julia"]`: {
			"utm_source": {"hidden&utm_medium=cpc"}, "utm_campaign": {"parceria@prof.julia"},
		},
		`["mail",null,"[redacted]"]`: page("/?utm_source=mail&utm_campaign=ana@example.com"),
	} {
		form.Set("name", "Rui Prado")
		form.Set("email", "rui@example.com")
		lead := cortex.Processed(cortex.Hook(urlencoded, form.Encode()).Get("submission_id").String()).LeadID
		found := cortex.Viewer.Query(
			`query($id: ID!) { lead(id: $id) { sessions { nodes { campaign { source medium name } } } } }`, "id", lead)
		require.JSONEq(t, want, found.Get("lead.sessions.nodes.0.campaign.[source,medium,name]").Raw)
	}
}
