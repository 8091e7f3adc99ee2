package scrub_test

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/internal/shared/pii"
	"cortex/internal/tracking/scrub"
)

func TestACampaignIsReadAsItsAuthorMeantIt(t *testing.T) {
	t.Parallel()
	google, paid := facts.Campaign{Source: "google"}, facts.Campaign{Source: "google", Medium: "cpc"}
	for link, want := range map[string]struct {
		campaign facts.Campaign
		params   params
	}{
		"#inscricao?utm_source=google&utm_medium=cpc":     {paid, nil},
		"?a=1#inscricao&utm_source=google":                {google, params{"a": "1"}},
		"#utm_source=google&utm_medium=cpc":               {paid, nil},
		"#token=abc&utm_source=google":                    {google, nil},
		"?curso=direito?utm_source=google&utm_medium=cpc": {paid, params{"curso": "direito"}},
		"?curso=direito?gad_source=1?GCLID=41988880000": {
			params: params{"curso": "direito", "gad_source": "1", "gclid": "41988880000"},
		},
		"?utm_source=google?curso=direito":                  {google, params{"curso": "direito"}},
		"?utm_source=google%26utm_medium%3Dcpc":             {paid, nil},
		"?utm_source=google%26amp%3Butm_medium%3Dcpc":       {paid, nil},
		"?utm_source=google%2526utm_medium%253Dcpc":         {paid, nil},
		"?utm_source%3Dgoogle%26utm_medium%3Dcpc":           {paid, nil},
		"?gclid=a%26utm_source%3Dgoogle":                    {google, params{"gclid": "a"}},
		"?utm_source=google%26nome%3DAna%26de%3Da@b.com.br": {google, params{"nome": pii.Redacted, "de": pii.Redacted}},
		"?utm_source=google%26utm_term%3DP%25C3%25B3s":      {facts.Campaign{Source: "google", Term: "Pós"}, nil},

		// These were meant as they are written.
		"?q=como?quando=hoje":                  {params: params{"q": "como?quando=hoje"}},
		"?next=%2Fok%3Futm_source%3Dgoogle":    {params: params{"next": "/ok?utm_source=google"}},
		"?utm_content=youtube.com%2Fw%3Fid%3D": {facts.Campaign{Content: "youtube.com/w?id="}, nil},
		"?gclid=a%252Fb":                       {params: params{"gclid": "a%2Fb"}},
	} {
		page, err := scrub.ParsePage(site + "/" + link)
		require.NoError(t, err, link)
		require.Equal(t, site+"/", page.URL, link)
		require.Equal(t, want.campaign, page.Campaign, link)
		require.Equal(t, want.params, page.Params, link)
	}
}

func TestACampaignsNameLosesOnlyItsExtraEncodingAndContacts(t *testing.T) {
	t.Parallel()
	for written, want := range map[string]string{
		"P%C3%B3s":                  "Pós",
		"P%25C3%25B3s":              "Pós",
		"P%C3%B3s+EAD%20%2B%2026":   "Pós EAD + 26",
		"C++":                       "C++",
		"P&D":                       "P&D",
		"Vai estudar?":              "Vai estudar?",
		"50%desconto":               "50%desconto",
		"bolsa%50":                  "bolsa%50",
		"10%20%":                    "10%20%",
		"parceria@prof.julia":       "parceria@prof.julia",
		"Collab@Dra.Ana_vest26":     "Collab@Dra.Ana_vest26",
		"live@joao.pedro.silva":     "live@joao.pedro.silva",
		"a@prof.julia b@escola.org": "a@prof.julia " + pii.Redacted,
		"41988880000@prof.julia":    pii.Redacted + "@prof.julia",
		"ana@example.com":           pii.Redacted,
		"ana%40escola.edu.br":       pii.Redacted,
		"ana@escola.digital":        pii.Redacted,
		"ana@escola.com.promo":      pii.Redacted,
		"ana@escola.com_julho":      pii.Redacted + "_julho",
		"ana@escola.com26":          pii.Redacted + "26",
		"ana@escola.con":            pii.Redacted,
		"ana@gmail.coim":            pii.Redacted,
		"ana@escola.test":           pii.Redacted,
		"cpf 529.982.247-25":        "cpf " + pii.Redacted,
		"%2841%29%2098888-0000":     pii.Redacted,
	} {
		query := "utm_campaign=" + url.QueryEscape(written)
		inAddress, err := scrub.ParsePage(site + "/?" + query)
		require.NoError(t, err, written)
		require.Equal(t, want, inAddress.Campaign.Name, written)

		var inFields scrub.Page
		inFields.AddQuery(query)
		require.Equal(t, want, inFields.Campaign.Name, written)
	}

	page, err := scrub.ParsePage(site + "/?contato=ana@prof.julia&x=ana@prof.julia")
	require.NoError(t, err)
	require.Equal(t, params{"contato": pii.Redacted, "x": pii.Redacted}, page.Params, "only a UTM keeps a handle")
}
