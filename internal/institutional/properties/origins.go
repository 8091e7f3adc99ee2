package properties

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/idna"

	"cortex/internal/platform/fault"
)

const maxOrigins = 100

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// parseOrigins spells each origin as a browser's Origin header does, since the
// edge compares them exactly. A pasted page address gives its origin.
func parseOrigins(typed []string) ([]string, error) {
	if len(typed) > maxOrigins {
		return nil, fault.LimitExceeded.Because("too_many_origins", "a property has at most %d origins", maxOrigins)
	}
	origins := []string{}
	for _, text := range typed {
		text = strings.TrimSpace(text)
		if text == "" {
			continue
		}
		origin, ok := parseOrigin(text)
		if !ok {
			return nil, fault.BadInput.Because(
				"not_an_origin",
				"%q is not an origin: write a scheme and one host, such as https://www.example.edu.br",
				text,
			)
		}
		if !slices.Contains(origins, origin) {
			origins = append(origins, origin)
		}
	}
	return origins, nil
}

func parseOrigin(text string) (string, bool) {
	if !strings.Contains(text, "://") {
		// A bare word is far more likely a mistake than a host on the local network.
		if !strings.ContainsAny(text, ".:") && text != "localhost" {
			return "", false
		}
		text = "https://" + text
	}
	address, err := url.Parse(text)
	if err != nil {
		return "", false
	}
	defaultPort, isWeb := defaultPorts[address.Scheme]
	if !isWeb || address.User != nil {
		return "", false
	}
	host, ok := asciiHost(address.Hostname())
	if !ok {
		return "", false
	}
	if port := address.Port(); port != "" && port != defaultPort {
		host += ":" + port
	}
	return address.Scheme + "://" + host, true
}

// asciiHost spells a host as browsers do: a name in lower-case Punycode, and an IPv6 address in brackets.
func asciiHost(hostname string) (string, bool) {
	if ip, err := netip.ParseAddr(hostname); err == nil && ip.Is6() {
		return "[" + ip.String() + "]", true
	}
	host, err := idna.Lookup.ToASCII(hostname)
	return host, err == nil && host != ""
}
