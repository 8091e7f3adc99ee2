package gateway

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cortex/internal/platform/fault"
	"cortex/schema/composition"
)

const (
	leadScores = `{ leads { nodes { person { displayName score } } } }`
	withScores = `{"data":{"leads":{"nodes":[{"person":{"displayName":"Ana Lima","score":7}},` +
		`{"person":{"displayName":"Bruno Lima","score":7}}]}}}`
)

const scoresSDL = `
	extend schema @link(url: "https://specs.apollo.dev/federation/v2.5",
		import: ["@key", "@external", "@requires", "@inaccessible"])
	scalar Time
	type Query { best: Person! ranks: [Rank!]! pages(last: Int): [Rank!]! }
	type Rank { tier: Tier above: [Rank!]! secret: String @inaccessible }
	enum Tier { GOLD TRIAL @inaccessible }
	type Person @key(fields: "id") {
		id: ID!
		score: Int!
		presences: [ServicePresence!] @external
		reach: String @requires(fields: "presences { service }")
		events(first: Int! = 50, after: String, from: Time, to: Time, types: [String!]): EventConnection! @external
		interest: Int @requires(fields: "events(first: 200) { nodes { type } }")
	}
	type ServicePresence { service: String! @external }
	type EventConnection { nodes: [Event!]! @external }
	type Event { type: String! @external }`

// scoresAddress stands for the address of each test's own service, since composing takes seconds.
const scoresAddress = "http://scores.test"

var graphWithScores = sync.OnceValues(func() ([]byte, error) {
	outside := []composition.Subgraph{{Name: "scores", URL: scoresAddress, SDL: scoresSDL}}
	graph, err := composition.Compose(context.Background(), outside)
	if err != nil {
		return nil, err
	}
	return json.Marshal(graph)
})

// registerScores starts an outside service, and has institutional offer a graph with it.
func (f *fixture) registerScores() *service {
	scores := startService(f.t, scoresGraph())
	graph, err := graphWithScores()
	require.NoError(f.t, err)
	f.registry.become(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("If-None-Match") == `"1"` {
			w.WriteHeader(http.StatusNotModified)
			return
		}
		w.Header().Set("ETag", `"1"`)
		answering(http.StatusOK, strings.Replace(string(graph), scoresAddress, scores.URL, 1))(w, r)
	})
	return scores
}

func scoresGraph() http.HandlerFunc {
	return subgraph(object{
		"best":  object{"__typename": "Person", "id": "p2"},
		"ranks": []object{{"tier": "GOLD"}, {"tier": "TRIAL"}},
		"_entities": entities(
			func(string) object { return object{"__typename": "Person", "score": 7, "reach": "wide"} },
		),
	})
}

// startWithScores returns a gateway that was started after the service was registered.
func startWithScores(t *testing.T, timeout time.Duration) (*fixture, *service) {
	t.Helper()
	f := start(t)
	scores := f.registerScores()
	var err error
	f.handler, err = newHandler(t.Context(), f.config, timeout)
	require.NoError(t, err)
	return f, scores
}

func (f *fixture) waitUntil(condition func() bool) {
	f.t.Helper()
	require.Eventually(f.t, condition, time.Minute, 10*time.Millisecond)
}

func (f *fixture) hasScores() bool {
	return strings.Contains(f.ask(`{ __type(name: "Rank") { name } }`, nil).Body.String(), "Rank")
}

func TestAnOperationFinishesOnTheGraphThatItBeganOn(t *testing.T) {
	t.Parallel()
	f := start(t)
	require.Equal(t, "/graph", f.registry.requests()[0].Path)
	f.ask(leadScores, nil).fails(http.StatusOK, fault.BadInput)

	scores := f.registerScores()
	f.waitUntil(f.hasScores)
	arrived, proceed := make(chan struct{}), make(chan struct{})
	f.tracking.become(func(w http.ResponseWriter, r *http.Request) {
		close(arrived)
		<-proceed
		trackingGraph().ServeHTTP(w, r)
	})
	answered := make(chan reply)
	go func() { answered <- f.ask(leadScores, nil) }()
	<-arrived

	f.registry.become(answering(http.StatusNoContent, ""))
	f.waitUntil(func() bool { return !f.hasScores() })
	close(proceed)

	(<-answered).is(withScores)
	require.Len(t, scores.requests(), 1)
}

func TestTheGraphStaysWhenInstitutionalHasNoBetterOne(t *testing.T) {
	t.Parallel()
	for name, answer := range map[string]http.HandlerFunc{
		"for this release": answering(http.StatusNotFound, ""),
		"while it is down": droppingTheConnection,
		"that loads":       answering(http.StatusOK, `{"clientSchema":"{","sources":[{"name":"identity"}]}`),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := start(t)
			f.registerScores()
			f.waitUntil(f.hasScores)

			f.registry.become(answer)
			asked := len(f.registry.requests())
			f.waitUntil(func() bool { return len(f.registry.requests()) >= asked+3 })

			f.ask(leadScores, nil).is(withScores)
			require.Equal(t, 1, strings.Count(f.logs.String(), "the graph cannot be updated"))
		})
	}
}
