package edge

import (
	"cmp"
	"maps"
	"net/http"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"cortex/internal/facts"
	"cortex/internal/platform/httpserver"
	"cortex/internal/platform/words"
	"cortex/internal/shared/browserdetails"
	"cortex/internal/shared/formfields"
	"cortex/internal/shared/pii"
	"cortex/internal/tracking/robots"
)

const (
	maxUserAgent = 1000
	// maxCookies is far more than the tags of one site set.
	maxCookies = 50
)

// Each pattern's group is the value to keep. Google's session cookie has two formats: in GS1 the session is the first
// of some numbers, and in GS2 it is the one that is marked with an s.
var (
	pixelCookie   = regexp.MustCompile(`^(fb\.\d\.\d{10,16}\.[\w.-]{1,64})$`)
	clientCookie  = regexp.MustCompile(`^GA1\.[\d-]{1,5}\.([1-9]\d{0,19}\.[1-9]\d{0,19})$`)
	sessionCookie = regexp.MustCompile(`^(?:GS1\.[\d-]{1,5}\.|GS2\.[\d-]{1,5}\.(?:[^$]*\$)*s)(\d{1,19})(?:[.$]|$)`)
	streamCookie  = regexp.MustCompile(`^_ga_([A-Z0-9]{4,20})$`)
)

// clientHeaders are where proxies and CDNs write the address that called them.
var clientHeaders = []string{"X-Forwarded-For", "Cf-Connecting-Ip", "True-Client-Ip"}

// carrierNetwork is private to a carrier or a cloud, though [netip.Addr.IsPrivate] does not say so.
var carrierNetwork = netip.MustParsePrefix("100.64.0.0/10")

// readBrowser returns all that a page's request says of its browser, whatever the consent, if any part is needed.
func readBrowser(r *http.Request, body object, needed []facts.ConsentPart) browserdetails.Details {
	var cookies []string
	if !body.decode("cookies", &cookies) {
		cookies = nil
	}
	if len(needed) == 0 {
		return browserdetails.Details{}
	}
	details := parseCookies(cookies[:min(len(cookies), maxCookies)])

	// A program that posts a form for somebody has a user agent and an address of its own.
	if robots.Is(r.UserAgent()) {
		return details
	}
	if agent := words.Truncate(words.Clean(r.UserAgent()), maxUserAgent); agent != "" {
		details[browserdetails.UserAgent] = pii.Text(agent)
	}
	if address := httpserver.AddressOf(r); isPublic(address) && !isProxy(address, r.Header) {
		details[browserdetails.IPAddress] = pii.Text(address.String())
	}
	return details
}

func isPublic(address netip.Addr) bool {
	return address.IsGlobalUnicast() && !address.IsPrivate() && !carrierNetwork.Contains(address)
}

// isProxy reports whether a request says that it began somewhere other than at the address. Anybody can write those
// headers, so they can only rule an address out.
func isProxy(address netip.Addr, header http.Header) bool {
	return slices.ContainsFunc(clientHeaders, func(name string) bool {
		first, _, _ := strings.Cut(header.Get(name), ",")
		origin, _ := netip.ParseAddr(strings.TrimSpace(first))
		return first != "" && origin.Unmap() != address
	})
}

// parseCookies takes the tags' ids from cookies that are written as NAME=VALUE. It passes over any other cookie, and
// one in a format that it does not know, since a change in a tag must not make every form an error.
func parseCookies(cookies []string) browserdetails.Details {
	details := browserdetails.Details{}
	keep := func(name browserdetails.Name, pattern *regexp.Regexp, value string) {
		if match := pattern.FindStringSubmatch(value); match != nil && details[name] == "" {
			details[name] = pii.Text(match[1])
		}
	}
	for _, cookie := range cookies {
		name, value, _ := strings.Cut(cookie, "=")
		stream := streamCookie.FindStringSubmatch(name)
		switch {
		case name == "_fbp":
			keep(browserdetails.PixelCookie, pixelCookie, value)
		case name == "_ga":
			keep(browserdetails.GAClientID, clientCookie, value)
		case stream != nil:
			keep(browserdetails.GASessionID("G-"+stream[1]), sessionCookie, strings.ReplaceAll(value, "%24", "$"))
		}
	}
	return details
}

// detailsToSeal returns the details that a connector needs and that the sender allows. A form's own answer goes before
// its banner's.
//
// A webhook brings only the form's id, and its consent may be its browser's, which the edge does not know. So that id
// is sealed unless it is refused, and identity keeps it only with consent.
func detailsToSeal(
	given browserdetails.Details, needed []facts.ConsentPart, channel facts.Channel,
	banner facts.Consent, own formfields.Consent,
) browserdetails.Details {
	if len(needed) == 0 {
		return nil
	}
	answers := map[facts.ConsentPart]facts.ConsentState{
		facts.Analytics: cmp.Or(facts.ConsentState(own.Analytics), banner.Analytics),
		facts.Ads:       cmp.Or(facts.ConsentState(own.Ads), banner.Ads),
	}
	kept := maps.Clone(given)
	maps.DeleteFunc(kept, func(name browserdetails.Name, _ pii.Text) bool {
		answer := answers[name.Part()]
		isAllowed := answer == facts.Granted || (channel == facts.Webhook && answer != facts.Denied)
		return !isAllowed || !slices.Contains(needed, name.Part())
	})
	return kept
}
