package gateway

import (
	"context"
	"net/http"
	"net/http/httputil"
	"net/url"
	"time"

	"cortex/internal/platform/httpserver"
)

// importTimeout is for sending a large file, and for all of its rows to be stored.
const importTimeout = 15 * time.Minute

// importsProxy streams a file on to the connectors, which check its size and the caller's permission.
func (e *endpoint) importsProxy(connectors *url.URL, transport http.RoundTripper) http.Handler {
	proxy := &httputil.ReverseProxy{
		Transport: transport,
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(connectors)
			r.Out.Header.Del("Cookie")
		},
		// The error is not logged, because it repeats the URL, and so the file's name.
		ErrorHandler: func(w http.ResponseWriter, r *http.Request, _ error) {
			e.log.WarnContext(r.Context(), "an upload did not reach the connectors")
			httpserver.WriteProblem(w, http.StatusServiceUnavailable, "imports are unavailable: try again shortly")
		},
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, authorization, err := e.authenticate(r)
		if err != nil {
			httpserver.WriteProblem(w, statusOf(err), err.Error())
			return
		}
		httpserver.Allow(w, importTimeout)
		ctx, cancel := context.WithTimeout(r.Context(), importTimeout)
		defer cancel()
		r = r.Clone(ctx)
		r.Header.Set("Authorization", authorization)
		proxy.ServeHTTP(w, r)
	})
}
