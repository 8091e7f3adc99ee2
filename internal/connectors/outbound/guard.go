package outbound

import (
	"net/netip"
	"slices"
	"syscall"
)

// guard checks the address that is about to be dialled. Any name has been resolved by then, so no DNS answer can
// get round it.
type guard struct {
	allowed []netip.Prefix
	// public allows public addresses. It is false without TLS, because personal data crosses the internet only
	// encrypted.
	public bool
}

// reserved are the ranges that are not the public internet, besides those that netip knows.
// The IPv6 ones can carry any IPv4 address.
var reserved = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"),
	netip.MustParsePrefix("100.64.0.0/10"),
	netip.MustParsePrefix("192.0.0.0/24"),
	netip.MustParsePrefix("198.18.0.0/15"),
	netip.MustParsePrefix("240.0.0.0/4"),
	netip.MustParsePrefix("::/96"),
	netip.MustParsePrefix("64:ff9b::/32"),
	netip.MustParsePrefix("2001::/32"),
	netip.MustParsePrefix("2002::/16"),
	netip.MustParsePrefix("fec0::/10"),
}

func (g guard) control(_, address string, _ syscall.RawConn) error {
	target, err := netip.ParseAddrPort(address)
	if err != nil {
		return &Error{Code: "bad_address"}
	}
	ip := target.Addr().Unmap().WithZone("")
	containsIP := func(network netip.Prefix) bool { return network.Contains(ip) }
	switch {
	case slices.ContainsFunc(g.allowed, containsIP):
		return nil
	case !ip.IsGlobalUnicast() || ip.IsPrivate() || slices.ContainsFunc(reserved, containsIP):
		return &Error{Code: "private_address"}
	case !g.public:
		return &Error{Code: "needs_https"}
	}
	return nil
}
