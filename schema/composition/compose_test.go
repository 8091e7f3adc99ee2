package composition

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/platform/fault"
)

// The rules have their own tests in src/admit.test.ts, where composing is many times faster.

func scores(fields string) []Subgraph {
	sdl := `extend type Person @key(fields: "id") { id: ID! @external ` + fields + ` }`
	return []Subgraph{{Name: "scores", URL: "http://scores.test/graphql", SDL: sdl}}
}

func TestTheBinaryComposesAnOutsideSubgraph(t *testing.T) {
	t.Parallel()
	graph, err := Compose(t.Context(), scores(`score: Int!`))
	require.NoError(t, err)

	require.Contains(t, graph.ClientSchema, "  score: Int\n")
	added := graph.Sources[len(graph.Sources)-1]
	require.Equal(t, "http://scores.test/graphql", added.URL)
	require.Equal(t, Own().Sources, graph.Sources[:len(graph.Sources)-1], "Node and the binary must agree")

	text, err := json.Marshal(graph)
	require.NoError(t, err)
	var stored Graph
	require.NoError(t, json.Unmarshal(text, &stored))
	require.Equal(t, graph, stored)

	changes, err := BreakingChanges(t.Context(), graph, Own())
	require.NoError(t, err)
	require.Equal(t, []string{"Person.score was removed."}, changes)
}

func TestARefusalIsBadInputWithItsCause(t *testing.T) {
	t.Parallel()
	const address = "http://scores.test"
	for cause, outside := range map[string][]Subgraph{
		"scores asks for Person.displayName": scores(`displayName: String @external`),
		"cannot be read: line 1":             scores(`{`),
		"nested too deeply":                  scores(`score: ` + strings.Repeat("[", 10_000)),
		"over the limit":                     scores(strings.Repeat(" ", maxSDLBytes)),
		"a name of its own":                  {{Name: "identity", URL: address}},
		"must be a URL":                      {{Name: "scores"}},
		"no user or password":                {{Name: "scores", URL: "http://user:secret@scores.test"}},
	} {
		_, err := Compose(t.Context(), outside)
		require.ErrorContains(t, err, cause)
		require.Equal(t, fault.BadInput, fault.KindOf(err))
	}
}

func TestComposingEndsWithItsContext(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Compose(ctx, scores(`score: Int`))
	require.ErrorIs(t, err, context.Canceled)
}

func TestFetchingASchemaNamesWhatWentWrong(t *testing.T) {
	t.Parallel()
	fetch := func(status int, body string) (string, error) {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
		}))
		defer server.Close()
		return FetchSDL(t.Context(), server.URL)
	}

	sdl, err := fetch(http.StatusOK, `{"data":{"_service":{"sdl":"type Query { a: Int }"}}}`)
	require.NoError(t, err)
	require.Equal(t, "type Query { a: Int }", sdl)

	for _, c := range []struct {
		status      int
		body, cause string
	}{
		{http.StatusTemporaryRedirect, "", "redirects"},
		{http.StatusUnauthorized, "", "without a token"},
		{http.StatusNotFound, "", "status 404"},
		{http.StatusBadRequest, `{"errors":[{"message":"no _service"}]}`, "no _service"},
		{http.StatusOK, "<html>", "not GraphQL's JSON"},
		{http.StatusOK, `{"data":{}}`, "no _service.sdl"},
		{http.StatusOK, strings.Repeat(" ", 2*maxAnswerBytes), "over the limit"},
	} {
		_, err := fetch(c.status, c.body)
		require.ErrorContains(t, err, c.cause)
	}
}
