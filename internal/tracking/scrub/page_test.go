package scrub_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/internal/platform/words"
	"cortex/internal/shared/pii"
	"cortex/internal/tracking/scrub"
)

const site = "https://lp.example.com"

type params = map[string]string

var pages = map[string]scrub.Page{
	"": {},
	"HTTPS://ana:senha@LP.Example.com:443\r\n": {URL: site + "/"},
	"http://[::1]:8080/Direito#preco":          {URL: "http://[::1]:8080/Direito"},
	site + "/?UTM_Source=meta&utm_medium=cpc&utm_campaign=ver%C3%A3o+26" +
		"&utm_term=a&utm_content=b&utm_id=7&utm_source_platform=x": {
		URL:      site + "/",
		Campaign: facts.Campaign{Source: "meta", Medium: "cpc", Name: "verão 26", Term: "a", Content: "b", ID: "7"},
		Params:   params{"utm_source_platform": "x"},
	},
	site + "/obrigado?email=ana%40example.com&cpf=529.982.247-25&utm_source=meta": {
		URL: site + "/obrigado", Campaign: facts.Campaign{Source: "meta"},
		Params: params{"email": pii.Redacted, "cpf": pii.Redacted}, Redactions: 2,
	},
	site + "/?nomeCompleto=Ana&accessToken=abc&x=ana%2540example.com&utm_term=41988880000&bia@example.com": {
		URL:      site + "/",
		Campaign: facts.Campaign{Term: pii.Redacted},
		Params: params{
			"nomecompleto": pii.Redacted,
			"accesstoken":  pii.Redacted,
			"x":            pii.Redacted,
			"redacted":     "",
		},
		Redactions: 5,
	},
	site + "/?next=%2Fok%3Fnome%3DAna%2BLima%26polo%3Dsul": {
		URL: site + "/", Params: params{"next": "/ok?nome=[redacted]&polo=sul"}, Redactions: 1,
	},
	site + "/aluno/52998224725;jsessionid=AB12": {URL: site + "/aluno/[redacted];jsessionid=[redacted]", Redactions: 2},
	site + "/?utm_id=21987654321&utm_campaign=21987654321&gad_campaignid=52998224725" +
		"&gclid=41988880000&fbclid=ana@example.com": {
		URL:        site + "/",
		Campaign:   facts.Campaign{ID: "21987654321", Name: "21987654321"},
		Params:     params{"gad_campaignid": "52998224725", "gclid": "41988880000", "fbclid": pii.Redacted},
		Redactions: 1,
	},
	site + "/50%-off;v=2?utm_campaign=50%+off;hoje&amp;utm_source=%00me%ffta": {
		URL: site + "/50%-off;v=2", Campaign: facts.Campaign{Name: "50% off;hoje", Source: "me\ufffdta"},
	},
	site + "/??utm_source=&utm_source=meta&utm_source=google&&": {
		URL:      site + "/",
		Campaign: facts.Campaign{Source: "meta"},
	},
	site + "/#form?utm_source=meta": {
		URL:      site + "/",
		Campaign: facts.Campaign{Source: "meta"},
	},
	site + "/app?a=1#/curso/ana@example.com?b=2": {
		URL: site + "/app#/curso/[redacted]", Params: params{"a": "1", "b": "2"}, Redactions: 1,
	},
	site + "/#access_token=abc": {URL: site + "/"},
	site + "/?Conv%C3%AAnio+Novo=a&polo[]=b&курс=c&" + strings.Repeat("x", 70) + "=d": {
		URL: site + "/", Params: params{"convenio_novo": "a", "polo": "b", "_": "c", strings.Repeat("x", 60): "d"},
	},
	site + "/?ttclid=" + strings.Repeat("E", 600) + "&utm_campaign=" + strings.Repeat("c", 300) +
		"&x=" + strings.Repeat("x", 1025): {
		URL:     site + "/",
		Params:  params{"ttclid": strings.Repeat("E", 600)},
		TooLong: []string{"utm_campaign", "x"},
	},
	site + "/?utm_term=" + strings.Repeat("ã", 255): {
		URL:      site + "/",
		Campaign: facts.Campaign{Term: strings.Repeat("ã", 255)},
	},
}

func TestPagesAreTakenApartAsBrowsersSendThem(t *testing.T) {
	t.Parallel()
	for raw, want := range pages {
		got, err := scrub.ParsePage(raw)
		require.NoError(t, err, raw)
		require.Equal(t, want, got, raw)
	}
}

func TestAFloodOfParametersDisplacesNoClickIDOrUTM(t *testing.T) {
	t.Parallel()
	var query strings.Builder
	for i := range scrub.MaxParams {
		fmt.Fprintf(&query, "p%d=x&", i)
	}
	page, err := scrub.ParsePage(site + "/?" + query.String() + "GCLID=abc&utm_source=google")
	require.NoError(t, err)
	require.Len(t, page.Params, scrub.MaxParams)
	require.Equal(t, "abc", page.Params["gclid"])
	require.Equal(t, "google", page.Campaign.Source)
	require.Equal(t, []string{"p49"}, page.TooLong)
}

func TestOnlyWebAddressesArePages(t *testing.T) {
	t.Parallel()
	for _, raw := range []string{
		"/direito", "lp.example.com", "javascript:alert(1)", "file:///a.html", "android-app://com.example", "https://",
		"https://ana@", "https://a b/", "https://example.com:port/", "https://:80/",
	} {
		_, err := scrub.ParsePage(raw)
		require.ErrorIs(t, err, scrub.ErrNotWebURL, raw)
	}
	_, err := scrub.ParsePage(site + "/" + strings.Repeat("a", scrub.MaxURLBytes))
	require.ErrorIs(t, err, scrub.ErrURLTooLong)
}

func TestReferrerKeepsOriginAndPath(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct {
		raw, want  string
		redactions int
	}{
		{"https://www.example.com/search?q=ana@example.com#top", "https://www.example.com/search", 0},
		{"https://wa.me/5541988880000", "https://wa.me/[redacted]", 1},
		{"android-app://com.google.android.gm/", "android-app://com.google.android.gm/", 0},
		{"about:blank", "", 0},
		{"", "", 0},
	} {
		got, n := scrub.Referrer(tc.raw)
		require.Equal(t, tc.want, got)
		require.Equal(t, tc.redactions, n, tc.raw)
	}
}

func TestTextIsFitToStore(t *testing.T) {
	t.Parallel()
	require.Equal(t, "ação já\ufffd!", words.Clean("a\x00ção\njá\xff\x7f\u009b!"))
}
