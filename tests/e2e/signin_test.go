package e2e_test

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/app"
	"cortex/internal/demo"
	"cortex/internal/facts"
	"cortex/tests/e2e"
)

const viewerQuery = `{ viewer { permissions tenant { name } } }`

func TestASessionLastsUntilSignOut(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t, func(settings *app.Settings) { settings.PlainHTTP = false })
	login := cortex.System.Tenants[0].Viewer

	typed := e2e.Post(
		t,
		cortex.System.Gateway+"/auth/login",
		nil,
		demo.Login{Email: " " + strings.ToUpper(login.Email), Password: login.Password},
	)
	cookie, err := http.ParseSetCookie(typed.Header.Get("Set-Cookie"))
	require.NoError(t, err)
	require.True(t, cookie.HttpOnly && cookie.Secure)
	require.NotContains(t, cortex.Dump(facts.Institutional), cookie.Value)
	require.NotContains(t, cortex.Dump(facts.Institutional), login.Password)

	require.JSONEq(t,
		`{"permissions": ["leads.list.read"], "tenant": {"name": "Faculdade Aurora"}}`,
		cortex.Viewer.Query(viewerQuery).Get("viewer").Raw,
	)
	e2e.Post(t, cortex.System.Gateway+"/auth/logout", cortex.Viewer.Header(), nil)
	require.Equal(t, []string{"UNAUTHENTICATED"}, cortex.Viewer.Try(viewerQuery).Codes())

	cortex.Admin.Query(viewerQuery)
	cortex.SQL(facts.Institutional, `UPDATE sessions SET expires_at = now()`)
	require.Equal(t, []string{"UNAUTHENTICATED"}, cortex.Admin.Try(viewerQuery).Codes())
}

func TestGuessingIsThrottledAlikeForKnownAndUnknownAddresses(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	try := func(email string) e2e.Response {
		return e2e.Post(t, cortex.System.Gateway+"/auth/login", nil, demo.Login{Email: email, Password: "a guess"})
	}

	for attempt := range 11 {
		known, unknown := try(cortex.System.Tenants[0].Viewer.Email), try("nobody@example.com")
		require.Equal(t, known.Body, unknown.Body)
		require.Equal(t,
			map[bool]int{true: http.StatusUnauthorized, false: http.StatusTooManyRequests}[attempt < 10],
			known.Status,
		)
	}
	signIn := func(login demo.Login) int { return e2e.Post(t, cortex.System.Gateway+"/auth/login", nil, login).Status }
	require.Equal(t,
		http.StatusTooManyRequests,
		signIn(cortex.System.Tenants[0].Viewer),
		"nor may the right password show",
	)
	require.Equal(t,
		slices.Repeat([]int{http.StatusOK}, 12),
		e2e.Together(12, func(int) int { return signIn(cortex.System.Tenants[0].Admin) }),
	)

	cortex.SQL(facts.Institutional, `UPDATE sign_in_attempts SET expires_at = now()`)
	cortex.Viewer.Query(viewerQuery)
}

func TestAStrangersGuessesKeepNobodyElseOut(t *testing.T) {
	t.Parallel()
	const stranger, office, home = "203.0.113.7", "198.51.100.1", "198.51.100.2"
	cortex := e2e.StartOwn(t, func(settings *app.Settings) {
		settings.TrustedProxies = []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}
	})
	viewer, admin := cortex.System.Tenants[0].Viewer, cortex.System.Tenants[0].Admin
	signIn := func(source string, login demo.Login) int {
		return e2e.Post(t, cortex.System.Gateway+"/auth/login", http.Header{"X-Forwarded-For": {source}}, login).Status
	}
	guess := func(source, email string) int { return signIn(source, demo.Login{Email: email, Password: "a guess"}) }
	// Two guesses that share one counter single it out. It is then put one short of its limit.
	nearlyFill := func() {
		cortex.SQL(facts.Institutional, `UPDATE sign_in_attempts SET failures = 99 WHERE failures = 2`)
	}
	forget := func() { cortex.SQL(facts.Institutional, `DELETE FROM sign_in_attempts`) }

	statuses := e2e.Together(
		13,
		func(n int) int { return guess(fmt.Sprint("192.0.2.", n, ", ", stranger), viewer.Email) },
	)
	require.ElementsMatch(t,
		slices.Concat(slices.Repeat([]int{401}, 10), slices.Repeat([]int{429}, 3)),
		statuses,
		"only the proxy's word counts",
	)
	require.Zero(t,
		cortex.Count(facts.Institutional, "sign_in_attempts WHERE failures > 10"),
		"a refused guess fills no counter",
	)
	require.Equal(t, http.StatusTooManyRequests, signIn(stranger, viewer))
	require.Equal(t, http.StatusOK, signIn(office, viewer))
	require.Equal(t, http.StatusOK, signIn(stranger, admin))
	require.NotContains(t, cortex.Dump(facts.Institutional)+cortex.Log.String(), stranger)

	forget()
	guess(stranger, "a@example.com")
	guess(stranger, "b@example.com")
	nearlyFill()
	require.Equal(t, http.StatusUnauthorized, guess(stranger, "c@example.com"))
	require.Equal(t, http.StatusTooManyRequests, signIn(stranger, admin), "one source, many addresses")
	require.Equal(t, http.StatusOK, signIn(office, admin))

	forget()
	guess(stranger, viewer.Email)
	guess(home, viewer.Email)
	nearlyFill()
	require.Equal(t, http.StatusUnauthorized, guess(home, viewer.Email))
	require.Equal(t, http.StatusTooManyRequests, signIn(office, viewer), "one address, many sources")
	require.Equal(t, http.StatusOK, signIn(office, admin))
}

func TestAWithdrawnPermissionIsNotInTheNextToken(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	require.Equal(t,
		[]string{"leads.contacts.reveal", "leads.list.read"},
		cortex.Client.Query(viewerQuery).Strings("viewer.permissions"),
	)
	cortex.Viewer.Query(leadsQuery)

	cortex.SQL(facts.Institutional, `UPDATE roles SET permissions = '{}'`)
	require.Equal(t, []string{"FORBIDDEN"}, cortex.Viewer.Try(leadsQuery).Codes())
	require.Equal(t, []string{"FORBIDDEN"}, cortex.Client.Try(leadsQuery).Codes())
}

func TestClientCredentialsFollowOAuth(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	client := cortex.System.Tenants[0].Client
	request := func(grant, secret string) e2e.Response {
		return cortex.RequestToken(
			url.Values{"grant_type": {grant}, "client_id": {client.ID}, "client_secret": {secret}},
		)
	}

	granted := request("client_credentials", client.Secret)
	require.Equal(t, "Bearer", granted.Get("token_type").String())
	require.EqualValues(t, 30, granted.Get("expires_in").Int())
	require.Equal(t, "no-store", granted.Header.Get("Cache-Control"))
	require.Equal(t,
		"invalid_client",
		request("client_credentials", cortex.System.Tenants[1].Client.Secret).Get("error").String(),
	)
	require.Equal(t, "unsupported_grant_type", request("password", client.Secret).Get("error").String())

	basic := http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}
	(&http.Request{Header: basic}).SetBasicAuth(client.ID, client.Secret)
	require.Equal(t,
		http.StatusOK,
		e2e.Post(t, cortex.System.Gateway+"/auth/token", basic, "grant_type=client_credentials").Status,
	)
}
