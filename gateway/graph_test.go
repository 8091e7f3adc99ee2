package gateway

import (
	"fmt"
	"net/http"
	"sync"
	"testing"

	"github.com/99designs/gqlgen/graphql/introspection"
	"github.com/stretchr/testify/require"

	"cortex/internal/platform/fault"
)

func TestAListIsJoinedWithOneRequestToEachSubgraph(t *testing.T) {
	t.Parallel()
	f := start(t)

	f.ask(`{ leads { nodes { person { displayName } property { name } } } }`, nil).is(`{"data":{"leads":{"nodes":[
		{"person":{"displayName":"Ana Lima"},"property":{"name":"Vestibular"}},
		{"person":{"displayName":"Bruno Lima"},"property":{"name":"Vestibular"}}]}}}`)

	for _, s := range []*service{f.tracking, f.identity, f.institutional} {
		require.Len(t, s.requests(), 1)
	}
}

// Identity can hold revealPerson to once per operation only if it sees the aliases together.
func TestAliasesOfARootFieldReachTheSubgraphTogether(t *testing.T) {
	t.Parallel()
	f := start(t)

	f.ask(`{ a: revealPerson(ref: "p1", purpose: CRM) { name } leads(first: 0) { nodes { id } } ...More }
		fragment More on Query { b: revealPerson(ref: "p2", purpose: CRM) { name } }`, nil).
		is(`{"data":{"a":{"name":"Ana Lima"},"leads":{"nodes":[]},"b":{"name":"Ana Lima"}}}`)

	require.Len(t, f.identity.requests(), 1)
}

// Identity answers nobody until every caller's own request has arrived, so the
// requests are all in flight at once. If two were shared, the wait would time out.
func TestIdenticalRequestsInFlightAreNeverShared(t *testing.T) {
	t.Parallel()
	f := startWithTimeout(t, serviceTimeout)
	callers := []string{f.admin, f.viewer, f.admin, f.viewer, f.admin, f.viewer}

	everyone, graph := make(chan struct{}), f.identityGraph()
	release := sync.OnceFunc(func() { close(everyone) })
	f.identity.become(func(w http.ResponseWriter, r *http.Request) {
		if len(f.identity.requests()) == len(callers) {
			release()
		}
		select {
		case <-everyone:
			graph.ServeHTTP(w, r)
		case <-r.Context().Done():
		}
	})

	replies := make([]reply, len(callers))
	var group sync.WaitGroup
	for i, caller := range callers {
		group.Go(func() { replies[i] = f.ask(leadNames, nil, "Authorization", caller) })
	}
	group.Wait()

	require.Len(t, f.identity.requests(), len(callers))
	for i, caller := range callers {
		replies[i].is(map[string]string{f.admin: clearNames, f.viewer: maskedNames}[caller])
	}
}

func TestCachedPlansAnswerEachRequestOnItsOwnTerms(t *testing.T) {
	t.Parallel()
	const (
		paged    = `query($n: Int = 1) { leads(first: $n) { nodes { id } } }`
		optional = `query($n: Int) { leads(first: $n) { nodes { id } } }`
		toggled  = `query($name: Boolean = true, $bare: Boolean!) {
			leads(first: 1) { nodes { id @skip(if: $bare) ...Name @include(if: $name) } } }
			fragment Name on Lead { person { displayName } }`
		twofold = `query One { leads(first: 1) { nodes { ...Id } } } query Two { leads { nodes { ...Key } } }
			fragment Id on Lead { id } fragment Key on Lead { key: id }`
		one  = `{"leads":{"nodes":[{"id":"l1"}]}}`
		both = `{"leads":{"nodes":[{"id":"l1"},{"id":"l2"}]}}`
	)
	cases := []struct {
		query, name string
		variables   object
		data        string
	}{
		{query: `{ leads(first: 1) { nodes { id } } }`, data: one},
		{query: `{ leads(first: 2) { nodes { id } } }`, data: both},
		{query: `{ leads(first: 2) { nodes { id } } }`, variables: object{"a": 1}, data: both},
		{query: `query($a: String) { leads(first: 1, after: $a) { nodes { id } } }`, data: one},
		{query: paged, data: one},
		{query: paged, variables: object{"n": 2}, data: both},
		{query: optional, data: both},
		{query: optional, variables: object{"n": 1}, data: one},
		{query: toggled, variables: object{"bare": false, "name": false}, data: one},
		{query: toggled, variables: object{"bare": true, "name": false}, data: `{"leads":{"nodes":[{}]}}`},
		{
			query:     toggled,
			variables: object{"bare": true},
			data:      `{"leads":{"nodes":[{"person":{"displayName":"Ana Lima"}}]}}`,
		},
		{query: twofold, name: "One", data: one},
		{query: twofold, name: "Two", data: `{"leads":{"nodes":[{"key":"l1"},{"key":"l2"}]}}`},
		{
			query: `{ a: leads(first: 1) { nodes { id } } b: leads(first: 1) { nodes { id } } }`,
			data:  `{"a":{"nodes":[{"id":"l1"}]},"b":{"nodes":[{"id":"l1"}]}}`,
		},
		{
			query: `{ a: leads(first: 1) { nodes { id } } b: leads(first: 0) { nodes { id } } }`,
			data:  `{"a":{"nodes":[{"id":"l1"}]},"b":{"nodes":[]}}`,
		},
		{
			query: `{ leads(first: 1) { nodes { id: person { id: displayName } } } }`,
			data:  `{"leads":{"nodes":[{"id":{"id":"Ana Lima"}}]}}`,
		},
		{query: `{ leads(first: 1) { nodes { ... @defer { id } } } }`, data: one},
		{query: `{ leads @skip(if: true) { nodes { id } } }`, data: `{}`},
		{query: `{ __typename }`, data: `{"__typename":"Query"}`},
		{query: `mutation { __typename }`, data: `{"__typename":"Mutation"}`},
	}
	f := start(t)

	replies := make([]reply, 8*len(cases))
	var group sync.WaitGroup
	for i := range replies {
		c := cases[i%len(cases)]
		body := encode(t, object{"query": c.query, "operationName": c.name, "variables": c.variables})
		group.Go(func() { replies[i] = f.post(body) })
	}
	group.Wait()

	for i, got := range replies {
		c := cases[i%len(cases)]
		require.JSONEq(t, `{"data":`+c.data+`}`, got.Body.String(), "%s with %v", c.query, c.variables)
	}
}

func TestTextReachesTheSubgraphAndComesBackUnchanged(t *testing.T) {
	t.Parallel()
	f := start(t)
	const mutation = `mutation%s { addCatalogEntry(catalog: BUSINESS_KEY, key: "k", label: %s) { label } }`

	for _, text := range []string{
		"", "  São João d'Ávila 🎓 ", `"},"url":"x`, `ends in \`, `\\"\n`, "line\nbreak\ttab\x00\x1f\u2028", "<b>&",
		"$$0$$ {{ .arguments.key }}", "null",
	} {
		literal := encode(t, text)
		want := `{"data":{"addCatalogEntry":{"label":` + literal + `}}}`
		f.ask(fmt.Sprintf(mutation, "", literal), nil).is(want)
		f.ask(fmt.Sprintf(mutation, "($v: String!)", "$v"), object{"v": text}).is(want)
		f.ask(fmt.Sprintf(mutation, "($v: String = "+literal+")", "$v"), nil).is(want)
	}
	f.ask(fmt.Sprintf(mutation, "", "\"\"\"\n  a \"b\"\n    c\\n\n\"\"\""), nil).
		is(`{"data":{"addCatalogEntry":{"label":"a \"b\"\n  c\\n"}}}`)
}

func TestInputObjectsAreCoerced(t *testing.T) {
	t.Parallel()
	f := start(t)
	const want = `{"data":{"createProperty":{"name":"A \"b\"","origins":["https://a.example"]}}}`

	f.ask(`mutation($in: PropertyInput!) { createProperty(input: $in) { name origins } }`,
		object{"in": object{"name": `A "b"`, "origins": "https://a.example"}}).is(want)
	f.ask(`mutation($n: String!, $o: String!) { createProperty(input: {name: $n, origins: [$o]}) { name origins } }`,
		object{"n": `A "b"`, "o": "https://a.example"}).is(want)
	f.ask(`mutation($n: String = "A \"b\"", $o: [String!] = ["https://a.example"]) {
		createProperty(input: {name: $n, origins: $o}) { name origins } }`, nil).
		is(want)
	f.ask(`mutation($in: PropertyInput = {name: "A", origins: []}) { createProperty(input: $in) { origins } }`, nil).
		is(`{"data":{"createProperty":{"origins":[]}}}`)
}

func TestIntrospectionShowsTheGraphWithoutFederation(t *testing.T) {
	t.Parallel()
	f := start(t)

	body := f.ask(introspection.Query, nil).Body.String()

	require.NotContains(t, body, `"errors":`)
	require.Contains(t, body, `"name":"revealPerson"`)
	require.Contains(t, body, "An instant in RFC 3339.")
	for _, hidden := range []string{"_entities", "_service", "_Any", "entityResolver", "openfed", `"name":"can"`} {
		require.NotContains(t, body, hidden)
	}
	f.ask(`{ __type(name: "Lead") { kind } }`, nil).is(`{"data":{"__type":{"kind":"OBJECT"}}}`)
}

func TestAnInvalidOperationIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	f := start(t)

	for _, c := range []struct {
		query     string
		variables object
		cause     string
	}{
		{query: `{ leads { `, cause: "line 1"},
		{query: `{ leads(after: "open) { nodes { id } } }`, cause: "line 1"},
		{query: ` # nothing`, cause: "holds 0"},
		{query: `{ _service { sdl } }`, cause: `"_service"`},
		{query: `{ _entities(representations: []) { __typename } }`, cause: `"_entities"`},
		{query: `{ viewer { id nickname @skip(if: true) } }`, cause: `"nickname"`},
		{query: `subscription { viewer { id } }`, cause: "subscription"},
		{query: `query A { __typename } query B { __typename }`, cause: "operationName"},
		{query: `{ ...A } fragment A on Query { ...B } fragment B on Query { ...A }`, cause: "within itself"},
		{query: `query($id: ID!) { lead(id: $id) { id } }`, cause: "variable.id"},
		{query: `query($n: Int!) { leads(first: $n) { nodes { id } } }`, variables: object{"n": "900"}, cause: `"$n"`},
		{
			query:     `query($b: Boolean = true) { viewer @skip(if: $b) { id } }`,
			variables: object{"b": "no"},
			cause:     "variable.b",
		},
		{
			query:     `query($p: Purpose!) { revealPerson(ref: "p1", purpose: $p) { name } }`,
			variables: object{"p": "crm"},
			cause:     `"$p"`,
		},
	} {
		response := f.ask(c.query, c.variables).fails(http.StatusOK, fault.BadInput)
		require.Contains(t, response.Errors[0].Message, c.cause)
		require.Nil(t, response.Data)
	}
	require.Empty(t, f.tracking.requests())
	require.Empty(t, f.identity.requests())
}
