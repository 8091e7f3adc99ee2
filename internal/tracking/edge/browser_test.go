package edge

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/internal/platform/httpserver"
	"cortex/internal/shared/browserdetails"
	"cortex/internal/shared/formfields"
)

func TestTheTagsIDsAreReadFromTheirCookies(t *testing.T) {
	t.Parallel()
	for cookie, want := range map[string]string{
		"_fbp=fb.1.1747197726331.1159118":             `{"fbp":"fb.1.1747197726331.1159118"}`,
		"_ga=GA1.2.470503137.1761640339":              `{"ga_client_id":"470503137.1761640339"}`,
		"_ga_AB12=GS1.1.1690013078.2.1.1690013090.0":  `{"ga_session_id:G-AB12":"1690013078"}`,
		"_ga_AB12=GS2.1.s1747323152$o28$g0$t17473231": `{"ga_session_id:G-AB12":"1747323152"}`,
		"_ga_AB12=GS2.1.o28$s1747323152":              `{"ga_session_id:G-AB12":"1747323152"}`,
		"_ga_AB12=GS2.1.s1747323152%24o28":            `{"ga_session_id:G-AB12":"1747323152"}`,
		"_ga_AB12=GS3.1.s1747323152":                  ``,
		"_ga_AB12=deleted":                            ``,
		"_fbp=ana@example.com":                        ``,
		"session=GA1.2.470503137.1761640339":          ``,
		"":                                            ``,
	} {
		require.Equal(t, want, parseCookies([]string{cookie}).Encode().Expose(), cookie)
	}
}

func TestOnlyAVisitorsOwnPublicAddressIsKept(t *testing.T) {
	t.Parallel()
	const chrome = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) " +
		"Chrome/140.0.0.0 Safari/537.36"
	proxies := []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}
	for name, c := range map[string]struct {
		trusted                      []netip.Prefix
		agent, peer, forwarded, want string
	}{
		"direct":                {nil, chrome, "203.0.113.7:1", "", "203.0.113.7"},
		"the whole of IPv6":     {nil, chrome, "[2001:db8::7]:1", "", "2001:db8::7"},
		"a trusted proxy":       {proxies, chrome, "10.0.0.1:1", "203.0.113.7", "203.0.113.7"},
		"two trusted proxies":   {proxies, chrome, "10.0.0.1:1", "203.0.113.7, 10.0.0.2", "203.0.113.7"},
		"a CDN, or a forgery":   {proxies, chrome, "10.0.0.1:1", "203.0.113.7, 198.51.100.1", ""},
		"a proxy not listed":    {proxies, chrome, "198.51.100.9:1", "203.0.113.7", ""},
		"a carrier's network":   {nil, chrome, "100.64.0.4:1", "", ""},
		"an unknown proxy":      {nil, chrome, "198.51.100.9:1", "203.0.113.7", ""},
		"a private address":     {nil, chrome, "192.168.0.4:1", "", ""},
		"a program, not a page": {nil, "curl/8.5.0", "203.0.113.7:1", "", ""},
	} {
		request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/forms", nil)
		request.RemoteAddr = c.peer
		request.Header.Set("User-Agent", c.agent)
		request.Header.Set("X-Forwarded-For", c.forwarded)
		var details browserdetails.Details
		read := http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			details = readBrowser(r, object{}, []facts.ConsentPart{facts.Ads})
		})
		httpserver.FindSource(c.trusted)(read).ServeHTTP(httptest.NewRecorder(), request)
		require.Equal(t, c.want, details[browserdetails.IPAddress].Expose(), name)
		require.Equal(t, c.agent == chrome, details[browserdetails.UserAgent] != "", name)
	}
}

func TestACDNsAddressIsKnownByItsOwnHeader(t *testing.T) {
	t.Parallel()
	cdn := netip.MustParseAddr("198.51.100.9")
	require.True(t, isProxy(cdn, http.Header{"X-Forwarded-For": {"198.51.100.9"}, "Cf-Connecting-Ip": {"203.0.113.7"}}))
}

func TestDetailsAreSealedOnlyIfNeededAndAllowed(t *testing.T) {
	t.Parallel()
	type names = []browserdetails.Name
	given := browserdetails.Details{"user_agent": "Chrome", "ga_client_id": "1.2"}
	both := []facts.ConsentPart{facts.Ads, facts.Analytics}
	granted := facts.Consent{Analytics: facts.Granted, Ads: facts.Granted}
	for name, c := range map[string]struct {
		needed []facts.ConsentPart
		banner facts.Consent
		own    formfields.Consent
		want   names
	}{
		"all":                {needed: both, banner: granted, want: names{"ga_client_id", "user_agent"}},
		"no connector":       {banner: granted},
		"only Meta":          {needed: both[:1], banner: granted, want: names{"user_agent"}},
		"no answer":          {needed: both, banner: facts.Unanswered},
		"a box that refuses": {both, granted, formfields.Consent{Ads: "denied"}, names{"ga_client_id"}},
		"a box that grants":  {both, facts.Unanswered, formfields.Consent{Ads: "granted"}, names{"user_agent"}},
	} {
		kept := detailsToSeal(given, c.needed, facts.Web, c.banner, c.own)
		require.ElementsMatch(t, c.want, slices.Collect(maps.Keys(kept)), name)
	}
}
