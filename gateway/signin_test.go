package gateway

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestSignInRoutesPassThroughWithTheirCookies(t *testing.T) {
	t.Parallel()
	f := start(t)
	f.institutional.become(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Set-Cookie", "cortex_session=new; HttpOnly")
		w.WriteHeader(http.StatusNoContent)
	})

	for i, path := range []string{"/auth/login", "/auth/logout", "/auth/switch", "/auth/token"} {
		got := f.send(
			http.MethodPost,
			path,
			strings.NewReader("a=b"),
			"Cookie",
			liveSession,
			"X-Forwarded-For",
			"203.0.113.9",
		)

		require.Equal(t, http.StatusNoContent, got.Code)
		require.Equal(t, "cortex_session=new; HttpOnly", got.Header().Get("Set-Cookie"))
		sent := f.institutional.requests()[i]
		require.Equal(t, path, sent.Path)
		require.Equal(t, "a=b", sent.Body)
		require.Equal(t, liveSession, sent.Header.Get("Cookie"))
		require.Equal(t, "192.0.2.1", sent.Header.Get("X-Forwarded-For"), "a client cannot choose its address")
	}
}

func TestNothingElseReachesInstitutional(t *testing.T) {
	t.Parallel()
	f := start(t)

	require.Equal(
		t,
		http.StatusMethodNotAllowed,
		f.send(http.MethodPost, "/session/token", nil, "Cookie", liveSession).Code,
	)
	require.Equal(t, http.StatusMethodNotAllowed, f.send(http.MethodGet, "/auth/logout", nil).Code)
	large := strings.NewReader(strings.Repeat("x", maxSignInBytes+1))
	require.Equal(t, http.StatusRequestEntityTooLarge, f.send(http.MethodPost, "/auth/login", large).Code)

	require.Empty(t, f.institutional.requests())
}

func TestSignInSaysSoWhenInstitutionalIsDown(t *testing.T) {
	t.Parallel()
	f := startWithTimeout(t, 100*time.Millisecond)

	for _, failure := range []http.HandlerFunc{droppingTheConnection, hanging} {
		f.institutional.become(failure)
		got := f.send(http.MethodPost, "/auth/login", strings.NewReader("{}"))

		require.Equal(t, http.StatusServiceUnavailable, got.Code)
		require.Equal(t, "application/problem+json", got.Header().Get("Content-Type"))
		require.JSONEq(
			t,
			`{"title":"Service Unavailable","status":503,"detail":"sign-in is unavailable: try again shortly"}`,
			got.Body.String(),
		)
	}
}
