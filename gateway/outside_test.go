package gateway

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/stretchr/testify/require"

	"cortex/internal/platform/fault"
)

const withoutScores = `{"errors":[{"message":"scores is unavailable","extensions":{"code":"UNAVAILABLE"}}],
	"data":{"leads":{"nodes":[{"person":{"displayName":"Ana Lima","score":null}},
	{"person":{"displayName":"Bruno Lima","score":null}}]}}}`

// twoPeople answers for both people with the same members.
func twoPeople(members string) http.HandlerFunc {
	return answering(http.StatusOK, fmt.Sprintf(`{"data":{"_entities":[{%s},{%[1]s}]}}`, members))
}

func TestAnOutsideSubgraphGetsOnlyATokenMadeForIt(t *testing.T) {
	t.Parallel()
	f, scores := startWithScores(t, time.Minute)

	f.ask(leadNames, nil).is(clearNames)
	require.Empty(t, f.institutional.requests(), "no token is made until one is needed")

	f.ask(`{ best { displayName } leads { nodes { person { score } } } }`, nil,
		"Authorization", "", "Cookie", liveSession).
		is(`{"data":{"best":{"displayName":"Bruno Lima"},
			"leads":{"nodes":[{"person":{"score":7}},{"person":{"score":7}}]}}}`)

	require.Len(t, scores.requests(), 2)
	for _, request := range scores.requests() {
		require.Equal(t, "Bearer for-scores", request.Header.Get("Authorization"))
		require.NotContains(t, fmt.Sprint(request), strings.TrimPrefix(f.admin, "Bearer "))
		require.Empty(t, request.Header.Get("Cookie"))
	}
	signIns := f.institutional.requests()
	require.Len(t, signIns, 2, "one for the session, and one exchange for both fetches")
	require.Equal(t, f.admin, signIns[1].Header.Get("Authorization"))
}

func TestAnOutsideSubgraphIsNotCalledWithoutItsToken(t *testing.T) {
	t.Parallel()
	f, scores := startWithScores(t, time.Minute)
	f.institutional.become(answering(http.StatusUnauthorized, ""))

	f.ask(leadScores, nil).is(withoutScores)

	require.Empty(t, scores.requests())
}

func TestAFailingOutsideSubgraphFailsOnlyItsOwnFields(t *testing.T) {
	t.Parallel()
	for name, failure := range map[string]http.HandlerFunc{
		"dropping the connection": droppingTheConnection,
		"refusing the token":      answering(http.StatusUnauthorized, ""),
		"refusing it in GraphQL": answering(http.StatusOK,
			`{"errors":[{"message":"who?","extensions":{"code":"UNAUTHENTICATED"}}]}`),
		"redirecting":        http.RedirectHandler("/elsewhere", http.StatusTemporaryRedirect).ServeHTTP,
		"with a page":        answering(http.StatusOK, "<html>"),
		"with nothing":       answering(http.StatusOK, "{}"),
		"with odd errors":    answering(http.StatusOK, `{"errors":[{"message":["no"]}]}`),
		"with an odd path":   answering(http.StatusOK, `{"errors":[{"message":"no","path":["_entities",1e999]}]}`),
		"with a short list":  answering(http.StatusOK, `{"data":{"_entities":[{"score":1}]}}`),
		"with a wrong value": twoPeople(`"score":{"high":true}`),
		"with a wrong type":  twoPeople(`"__typename":"Rank","score":1`),
		"with many values":   twoPeople(`"score":1,"padding":[` + strings.Repeat("0,", 200_000) + `0]`),
		"with a huge, compressed body": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			compressed := gzip.NewWriter(w)
			_, _ = io.WriteString(compressed, strings.Repeat(" ", 8<<20))
			_, _ = io.WriteString(compressed, `{"data":{"_entities":[{"score":1},{"score":1}]}}`)
			_ = compressed.Close()
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f, scores := startWithScores(t, time.Minute)
			scores.become(failure)

			f.ask(leadScores, nil).is(withoutScores)
			require.Contains(t, f.logs.String(), "subgraph=scores")
		})
	}
}

func TestOperationsDoNotPileUpBehindASilentSubgraph(t *testing.T) {
	t.Parallel()
	f, scores := startWithScores(t, 2*time.Second)
	scores.become(hanging)
	f.ask(`{ a: best { id } b: leads { nodes { person { score } } } c: leads { nodes { person { score } } } }`, nil)
	require.Len(t, scores.requests(), 3)

	arrived, proceed := make(chan struct{}), make(chan struct{})
	scores.become(func(w http.ResponseWriter, r *http.Request) {
		close(arrived)
		<-proceed
		scoresGraph()(w, r)
	})
	tried := make(chan reply)
	go func() { tried <- f.ask(leadScores, nil) }()
	<-arrived
	f.ask(leadScores, nil).is(withoutScores)
	require.Len(t, scores.requests(), 4)

	close(proceed)
	<-tried
	scores.become(scoresGraph())
	f.ask(leadScores, nil).is(withScores)
}

func TestAnOutsideSubgraphsOwnRefusalReachesTheClient(t *testing.T) {
	t.Parallel()
	f, scores := startWithScores(t, time.Minute)
	scores.become(answering(http.StatusOK,
		`{"data":{"best":null},"errors":[{"message":"no","path":["best"],"extensions":{"code":"FORBIDDEN"}}]}`))

	f.ask(`{ best { id } }`, nil).
		is(`{"data":{"best":null},"errors":[{"message":"no","path":["best"],"extensions":{"code":"FORBIDDEN"}}]}`)
}

func TestAnOutsideErrorAboutNoRealFieldLeavesCortexsFieldsAlone(t *testing.T) {
	t.Parallel()
	f, scores := startWithScores(t, time.Minute)

	for _, path := range []string{`["_entities"]`, `["_entities",-1]`, `[9,"_entities",9,9]`, `["leads"]`} {
		scores.become(answering(http.StatusOK, `{"errors":[{"message":"no","path":`+path+`}]}`))
		response := f.ask(leadScores, nil).fails(http.StatusOK, "INTERNAL")
		require.Contains(t, string(response.Data), "Ana Lima", path)
	}
}

func TestAnOutsideSubgraphCannotReplaceCortexsFields(t *testing.T) {
	t.Parallel()
	f, scores := startWithScores(t, time.Minute)
	scores.become(twoPeople(`"__typename":"Person","score":7,"id":"p9","displayName":"Mallory"`))

	f.ask(`{ leads { nodes { person { id score } } } }`, nil).
		is(`{"data":{"leads":{"nodes":[{"person":{"id":"p1","score":7}},{"person":{"id":"p2","score":7}}]}}}`)
	f.ask(leadScores, nil).is(withScores)
}

func TestARequiredFieldIsFetchedAndNoAliasTakesItsPlace(t *testing.T) {
	t.Parallel()
	f, scores := startWithScores(t, time.Minute)
	f.identity.become(subgraph(object{"_entities": entities(func(string) object {
		return object{"__typename": "Person", "displayName": "Ana Lima", "presences": []object{{"service": "shop"}}}
	})}))

	f.ask(`{ leads(first: 1) { nodes { person { id: displayName presences: displayName reach } } } }`, nil).
		is(`{"data":{"leads":{"nodes":[{"person":{"id":"Ana Lima","presences":"Ana Lima","reach":"wide"}}]}}}`)

	sent := scores.requests()[0].Body
	require.Contains(t, sent, `"service":"shop"`)
	require.Contains(t, sent, `"id":"p1"`)
	require.NotContains(t, sent, "Ana")
}

func TestAFieldMayBeAliasedAsAKey(t *testing.T) {
	t.Parallel()
	f := start(t)
	submission := object{"__typename": "Submission", "id": "s1", "url": "https://escola.test/"}
	f.tracking.become(subgraph(object{"submissions": object{"nodes": []object{submission}}}))
	f.identity.become(subgraph(object{"_entities": entities(func(id string) object {
		return object{"__typename": "Submission", "match": object{"signal": "for " + id}}
	})}))

	for _, alias := range []string{"id", "__typename", "_alias_id"} {
		f.ask(`{ submissions(first: 1) { nodes { `+alias+`: url match { signal } } } }`, nil).
			is(`{"data":{"submissions":{"nodes":[{"` + alias + `":"https://escola.test/",
				"match":{"signal":"for s1"}}]}}}`)
	}

	f.identity.become(answering(http.StatusOK, `{"data":{"_entities":[null]},
		"errors":[{"message":"no","path":["_entities",0,"_alias_id"],"extensions":{"code":"FORBIDDEN"}}]}`))
	response := f.ask(`{ submissions { nodes { id: match { signal } } } }`, nil).fails(http.StatusOK, fault.Forbidden)
	require.Equal(t, []any{"submissions", "nodes", "id"}, response.Errors[0].Path)
}

func TestWhatIsInaccessibleIsNeitherSelectedNorShown(t *testing.T) {
	t.Parallel()
	f, _ := startWithScores(t, time.Minute)

	f.ask(`{ ranks { secret } }`, nil).fails(http.StatusOK, fault.BadInput)
	f.ask(`{ __type(name: "Tier") { enumValues { name } } }`, nil).
		is(`{"data":{"__type":{"enumValues":[{"name":"GOLD"}]}}}`)
	ranks := f.ask(`{ ranks { tier } }`, nil).Body.String()
	require.Contains(t, ranks, `[{"tier":"GOLD"},{"tier":null}]`)
	require.NotContains(t, ranks, "TRIAL")
}

func TestTheCostLimitCoversOutsideFields(t *testing.T) {
	t.Parallel()
	f, scores := startWithScores(t, time.Minute)

	for _, query := range []string{
		`{ ranks {` + strings.Repeat(" above {", 6) + " tier" + strings.Repeat(" }", 8),
		`{ pages(last: 201) { tier } }`,
		`{ leads(first: 200) { nodes { submissions(first: 50) { nodes { person { interest } } } } } }`,
	} {
		f.ask(query, nil).fails(http.StatusOK, fault.LimitExceeded)
	}
	require.Empty(t, scores.requests())
}

func TestThePublicKeysAreServedToAnybody(t *testing.T) {
	t.Parallel()
	f := start(t)

	var keys jose.JSONWebKeySet
	require.NoError(t, json.Unmarshal(f.send(http.MethodGet, "/.well-known/jwks.json", nil).Body.Bytes(), &keys))

	require.Len(t, keys.Keys, 1)
	require.True(t, keys.Keys[0].IsPublic())
	bearer := strings.TrimPrefix(f.admin, "Bearer ")
	signed, err := jose.ParseSignedCompact(bearer, []jose.SignatureAlgorithm{jose.EdDSA})
	require.NoError(t, err)
	_, err = signed.Verify(keys)
	require.NoError(t, err)
}
