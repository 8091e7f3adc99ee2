package attribution

import (
	"net/url"
	"strings"

	"golang.org/x/net/publicsuffix"

	"cortex/internal/platform/words"
)

// The mediums that an untagged visit is given.
const (
	organicMedium  = "organic"
	socialMedium   = "social"
	emailMedium    = "email"
	messageMedium  = "message"
	referralMedium = "referral"
)

// Sites are a tenant's own, by registered domain or by host. A visit from one of them is no referral.
type Sites map[string]bool

// NewSites takes origins such as https://vestibular.aurora.edu.br, which makes all of aurora.edu.br the tenant's.
func NewSites(origins []string) Sites {
	sites := Sites{}
	for _, origin := range origins {
		if address, err := url.Parse(origin); err == nil {
			sites[siteOf(address.Hostname())] = true
		}
	}
	return sites
}

// siteOf returns a host's registered domain, unless that is a known platform's: a page on sites.google.com does not
// make Google's searches the tenant's own.
func siteOf(host string) string {
	domain := domainOf(host)
	if (Sites{}).referral(domain).Medium == referralMedium {
		return domain
	}
	return host
}

// domainOf returns the registered domain of a host, or the host itself if it has none.
func domainOf(host string) string {
	domain, err := publicsuffix.EffectiveTLDPlusOne(host)
	if err != nil {
		return host
	}
	return domain
}

// knownReferrers are by host, by registered domain, or by the name of an Android app.
var knownReferrers = originsByHost(map[Origin]string{
	{Source: "google", Medium: organicMedium}:     `com.google.android.googlequicksearchbox`,
	{Source: "bing", Medium: organicMedium}:       `bing.com`,
	{Source: "yahoo", Medium: organicMedium}:      `search.yahoo.com br.search.yahoo.com r.search.yahoo.com`,
	{Source: "duckduckgo", Medium: organicMedium}: `duckduckgo.com`,
	{Source: "ecosia", Medium: organicMedium}:     `ecosia.org`,
	{Source: "brave", Medium: organicMedium}:      `search.brave.com`,
	{Source: "yandex", Medium: organicMedium}:     `yandex.com yandex.ru`,

	{Source: "facebook", Medium: socialMedium}:  `facebook.com fb.com fb.me messenger.com com.facebook.katana`,
	{Source: "instagram", Medium: socialMedium}: `instagram.com com.instagram.android`,
	{Source: "threads", Medium: socialMedium}:   `threads.net threads.com`,
	{Source: "youtube", Medium: socialMedium}:   `youtube.com youtu.be com.google.android.youtube`,
	{Source: "tiktok", Medium: socialMedium}:    `tiktok.com com.zhiliaoapp.musically`,
	{Source: "linkedin", Medium: socialMedium}:  `linkedin.com lnkd.in com.linkedin.android`,
	{Source: "twitter", Medium: socialMedium}:   `twitter.com x.com t.co com.twitter.android`,
	{Source: "pinterest", Medium: socialMedium}: `pinterest.com com.pinterest`,
	{Source: "reddit", Medium: socialMedium}:    `reddit.com`,
	{Source: "kwai", Medium: socialMedium}:      `kwai.com`,
	{Source: "linktree", Medium: socialMedium}:  `linktr.ee`,

	{Source: "gmail", Medium: emailMedium}:   `mail.google.com com.google.android.gm`,
	{Source: "outlook", Medium: emailMedium}: `outlook.live.com outlook.office.com outlook.office365.com`,
	{Source: "yahoo", Medium: emailMedium}:   `mail.yahoo.com`,

	{Source: "whatsapp", Medium: messageMedium}: `whatsapp.com wa.me wl.co com.whatsapp`,
	{Source: "telegram", Medium: messageMedium}: `t.me telegram.org org.telegram.messenger`,
})

func originsByHost(hosts map[Origin]string) map[string]Origin {
	byHost := map[string]Origin{}
	for origin, list := range hosts {
		for host := range strings.FieldsSeq(list) {
			byHost[host] = origin
		}
	}
	return byHost
}

// detours are the payment and sign-in pages that a visitor is sent to, and comes back from.
var detours = words.NewSet(`
	hotmart.com kiwify.com.br kiwify.com eduzz.com monetizze.com.br asaas.com pagar.me iugu.com vindi.com.br
	mercadopago.com mercadopago.com.br pagseguro.uol.com.br pagbank.com.br cielo.com.br paypal.com stripe.com
	accounts.google.com accounts.google.com.br accounts.youtube.com login.microsoftonline.com login.live.com
	appleid.apple.com sso.acesso.gov.br auth0.com okta.com`)

// referral returns what a referrer stands for. It is direct for the tenant's own sites and for [detours].
func (own Sites) referral(referrer string) Origin {
	host, _, _ := strings.Cut(Fold(referrer), ":")
	domain := domainOf(host)
	host = strings.TrimPrefix(host, "www.")
	if host == "" || own[host] || own[domain] || detours[host] || detours[domain] {
		return Origin{}
	}
	for _, name := range []string{host, domain} {
		if known, isKnown := knownReferrers[name]; isKnown {
			return known
		}
	}
	// Google searches at a domain in each country. Its subdomains are other products.
	if host == domain && strings.HasPrefix(host, "google.") {
		return Origin{Source: "google", Medium: organicMedium}
	}
	return Origin{Source: host, Medium: referralMedium}
}
