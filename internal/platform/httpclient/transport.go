// Package httpclient makes the connections of outgoing HTTP requests.
package httpclient

import (
	"net"
	"net/http"
	"time"
)

// connectTimeout is for a dial, and again for its TLS handshake.
const connectTimeout = 10 * time.Second

// Transport connects with the dialer, and never through a proxy from the environment.
// Connecting has limits of its own, because it goes on after the request that began it
// has timed out: a server that accepts and then says nothing would keep a socket for each.
func Transport(dialer net.Dialer) *http.Transport {
	dialer.Timeout = connectTimeout
	return &http.Transport{
		DialContext:         dialer.DialContext,
		TLSHandshakeTimeout: connectTimeout,
		IdleConnTimeout:     time.Minute,
		ForceAttemptHTTP2:   true,
	}
}
