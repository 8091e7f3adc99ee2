package httpserver

import (
	"net/http"
	"net/netip"

	"github.com/go-chi/chi/v5/middleware"
	"github.com/go-chi/httprate"
)

// FindSource works out where each request comes from, for [SourceOf]. It
// believes X-Forwarded-For only from a trusted proxy.
func FindSource(trusted []netip.Prefix) func(http.Handler) http.Handler {
	if len(trusted) == 0 {
		return middleware.ClientIPFromRemoteAddr
	}
	prefixes := make([]string, len(trusted))
	for i, prefix := range trusted {
		prefixes[i] = prefix.String()
	}
	return middleware.ClientIPFromXFF(prefixes...)
}

// SourceOf returns the client's IPv4 address or IPv6 /64. It is personal data:
// use it to count, and never log it or store it in clear.
func SourceOf(r *http.Request) string {
	return httprate.CanonicalizeIP(middleware.GetClientIP(r.Context()))
}

// AddressOf returns the client's whole address, or an invalid one if it is not known. It is personal data too.
func AddressOf(r *http.Request) netip.Addr {
	address, _ := netip.ParseAddr(middleware.GetClientIP(r.Context()))
	return address.Unmap().WithZone("")
}
