package gateway

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cortex/internal/platform/fault"
)

func TestTheGatewayNeedsAnAddressForEverySubgraph(t *testing.T) {
	t.Parallel()
	config := start(t).config

	for _, address := range []string{"", "identity:8080"} {
		config.Subgraphs["identity"] = address
		_, err := New(t.Context(), config)
		require.ErrorContains(t, err, "subgraph identity: its address must be a URL")
	}
}

func TestWithoutAValidCallerNothingIsRead(t *testing.T) {
	t.Parallel()
	f := start(t)

	for _, headers := range [][]string{
		{"Authorization", ""},
		{"Authorization", f.bearer(time.Now().Add(-time.Hour))},
		{"Authorization", start(t).admin},
		{"Authorization", "", "Cookie", "cortex_session=ended"},
		{"Authorization", "Bearer wrong", "Cookie", liveSession},
	} {
		got := f.post("not even JSON", headers...)
		got.fails(http.StatusUnauthorized, fault.Unauthenticated)
		require.Equal(t, "Bearer", got.Header().Get("WWW-Authenticate"))
	}
}

func TestASessionBecomesATokenAndSubgraphsGetNothingElse(t *testing.T) {
	t.Parallel()
	f := start(t)

	for range 2 {
		cookies := "theme=dark; " + liveSession
		f.ask(leadNames, nil, "Authorization", "Basic cHJveHk6", "Cookie", cookies, "X-Tenant-Id", "other").
			is(clearNames)
	}

	require.Len(t, f.institutional.requests(), 2, "the session is checked on each request")
	require.Equal(t, liveSession, f.institutional.requests()[0].Header.Get("Cookie"))
	for _, request := range append(f.tracking.requests(), f.identity.requests()...) {
		require.Equal(t, f.admin, request.Header.Get("Authorization"))
		require.ElementsMatch(
			t,
			[]string{
				"Authorization",
				"Accept",
				"Accept-Encoding",
				"Content-Length",
				"Content-Type",
				"User-Agent",
				"Traceparent",
			},
			slices.Collect(maps.Keys(request.Header)),
		)
	}
}

func TestWhileInstitutionalIsDownSessionsWaitAndTokensWork(t *testing.T) {
	t.Parallel()
	f := startWithTimeout(t, 2*time.Second)

	for _, failure := range []http.HandlerFunc{
		droppingTheConnection, hanging, answering(http.StatusInternalServerError, ""), answering(http.StatusOK, "{}"),
	} {
		f.institutional.become(failure)
		got := f.ask(leadNames, nil, "Authorization", "", "Cookie", liveSession)
		got.fails(http.StatusServiceUnavailable, fault.Unavailable)
		require.NotContains(t, got.Body.String(), "127.0.0.1")
	}
	f.ask(leadNames, nil).is(clearNames)
}

func TestGetRunsQueriesButNoMutation(t *testing.T) {
	t.Parallel()
	f := start(t)
	get := func(name, variables string) reply {
		return f.send(http.MethodGet, "/graphql?"+url.Values{
			"query": {
				`query Read($n: Int!) { leads(first: $n) { nodes { id } } }
				mutation Write { addCatalogEntry(catalog: BUSINESS_KEY, key: "k", label: "l") { key } }`,
			},
			"operationName": {name},
			"variables":     {variables},
		}.Encode(), nil, "Authorization", f.admin)
	}

	get("Read", `{"n":1}`).is(`{"data":{"leads":{"nodes":[{"id":"l1"}]}}}`)
	get("Read", `[1]`).fails(http.StatusBadRequest, fault.BadInput)
	get("Other", "").fails(http.StatusOK, fault.BadInput)
	refused := get("Write", "")
	refused.fails(http.StatusMethodNotAllowed, fault.BadInput)
	require.Equal(t, "POST", refused.Header().Get("Allow"))
	require.Empty(t, f.institutional.requests())
}

func TestAnotherOriginIsRefused(t *testing.T) {
	t.Parallel()
	f := start(t)

	for _, from := range [][]string{
		{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, {"Origin", "https://other.example"},
	} {
		headers := append([]string{"Authorization", "", "Cookie", liveSession}, from...)
		f.ask(createKey, nil, headers...).fails(http.StatusForbidden, fault.Forbidden)
		f.send(http.MethodGet, "/graphql?query={viewer{id}}", nil, headers...).
			fails(http.StatusForbidden, fault.Forbidden)
		require.Equal(t, http.StatusForbidden, f.send(http.MethodPost, "/auth/login", nil, headers...).Code)
	}
	require.Empty(t, f.institutional.requests())
	f.ask(createKey, nil, "Origin", "http://example.com").is(`{"data":{"addCatalogEntry":{"label":"Curso"}}}`)
}

func TestTheAcceptedMediaTypeDecidesTheStatusOfARefusal(t *testing.T) {
	t.Parallel()
	f := start(t)

	for _, c := range []struct {
		accept, media string
		status        int
	}{
		{"", mediaJSON, http.StatusOK},
		{"*/*", mediaJSON, http.StatusOK},
		{mediaGraphQL + ";q=0.5, " + mediaJSON, mediaJSON, http.StatusOK},
		{mediaGraphQL + ", " + mediaJSON, mediaGraphQL, http.StatusBadRequest},
		{"text/html", mediaJSON, http.StatusNotAcceptable},
	} {
		got := f.ask(`{ unknown }`, nil, "Accept", c.accept)
		got.fails(c.status, fault.BadInput)
		require.Equal(t, c.media+"; charset=utf-8", got.Header().Get("Content-Type"))
		require.Equal(t, "no-store", got.Header().Get("Cache-Control"))
	}
}

func TestAMalformedRequestIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	f := start(t)

	for body, cause := range map[string]string{
		``:                                "the body must be JSON, in UTF-8",
		`{"query":"{a}"} {}`:              "the body must be JSON, in UTF-8",
		"{\"query\":\"S\xe3o\"}":          "the body must be JSON, in UTF-8",
		`[{"query":"{a}"}]`:               "the body must be one JSON object",
		`{}`:                              "the request has no query",
		`{"query":1}`:                     "query cannot be a JSON number",
		`{"query":"{a}","variables":""}`:  "variables cannot be a JSON string",
		`{"query":"{a}","extensions":[]}`: "extensions cannot be a JSON array",
	} {
		require.Equal(t, cause, f.post(body).fails(http.StatusBadRequest, fault.BadInput).Errors[0].Message)
	}
	for _, contentType := range []string{"", "text/plain", "application/json; charset=latin1"} {
		f.ask(leadNames, nil, "Content-Type", contentType).fails(http.StatusUnsupportedMediaType, fault.BadInput)
	}
	f.send(http.MethodPut, "/graphql", nil).fails(http.StatusMethodNotAllowed, fault.BadInput)
}

func TestARequestOverALimitReachesNoSubgraph(t *testing.T) {
	t.Parallel()
	f := start(t)

	f.ask(leadNames, object{"pad": strings.Repeat("x", maxRequestBytes)}).
		fails(http.StatusRequestEntityTooLarge, fault.LimitExceeded)
	f.ask(`query($n: Int!) { leads(first: $n) { nodes { id } } }`, object{"n": 201}).
		fails(http.StatusOK, fault.LimitExceeded)

	require.Empty(t, f.tracking.requests())
}
