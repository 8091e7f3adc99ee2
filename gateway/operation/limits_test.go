package operation_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/99designs/gqlgen/graphql/introspection"
	"github.com/stretchr/testify/require"

	"cortex/gateway/operation"
	"cortex/internal/platform/fault"
	"cortex/schema/composition"
)

func admit(t *testing.T, query string, variables map[string]any) error {
	t.Helper()
	graph, err := operation.NewSchema(composition.Own())
	require.NoError(t, err)
	_, err = graph.Admit(t.Context(), operation.Request{Query: query, Variables: variables})
	return err
}

// numbered repeats a format that takes the repetition's number and the next one.
func numbered(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i, i+1)
	}
	return text.String()
}

// chain nests pages of submissions, three fields deep for each.
func chain(pages int, arguments string) string {
	return `{ lead(id: "l") { ` + strings.Repeat("submissions"+arguments+" { nodes { lead { ", pages) +
		"id" + strings.Repeat(" } } }", pages) + " } }"
}

const fullPages = `leads(first: 200) { pageInfo { hasNextPage endCursor } nodes { id person { displayName }
	events(first: 200) { nodes { id type occurredAt url referrer sourceRef metadata
		session { id startedAt lastSeenAt } } } } }`

func TestRealUseIsWithinTheLimits(t *testing.T) {
	t.Parallel()
	for name, query := range map[string]string{
		"full pages of leads and their events": "{" + fullPages + "}",
		"the standard introspection":           introspection.Query,
		"three default pages":                  chain(3, ""),
		"the greatest depth":                   chain(6, "(first: 1)"),
		"a page of leads by alias":             "{" + numbered(200, `l%d: lead(id: "%d") { id lastSeenAt } `) + "}",
	} {
		require.NoError(t, admit(t, query, nil), name)
	}
}

func TestARefusalNamesTheLimit(t *testing.T) {
	t.Parallel()
	var nested any
	for range 65 {
		nested = []any{nested}
	}
	bomb := numbered(60, "fragment F%[1]d on Query { ...F%[2]d ...F%[2]d } ") + "fragment F60 on Query { __typename }"

	for name, c := range map[string]struct {
		query     string
		variables map[string]any
		limit     string
	}{
		"a long query": {
			query: `{ lead(id: "` + strings.Repeat("x", 100<<10) + `") { id } }`,
			limit: "size limit of 102400",
		},
		"a long alias": {
			query: "{ " + strings.Repeat("x", 257) + ": __typename }",
			limit: "length limit of 256",
		},
		"a variable used over and over": {
			query: "mutation($v: String!) {" +
				numbered(6, `p%d: createProperty(input: {name: "%d", origins: [$v]}) { id } `) + "}",
			variables: map[string]any{"v": strings.Repeat("x", 100<<10)}, limit: "limit of 524288 bytes",
		},
		"many directives": {
			query: "{ __typename" + strings.Repeat(" @a", 5000) + " }",
			limit: "10000 tokens",
		},
		"nested lists": {query: "{ lead(id: " + strings.Repeat("[", 2000), limit: "nesting limit of 64"},
		"nested variables": {
			query:     "{ __typename }",
			variables: map[string]any{"v": nested},
			limit:     "nesting limit of 64",
		},
		"many values": {
			query:     "{ __typename }",
			variables: map[string]any{"v": make([]any, 10_000)},
			limit:     "10000 values",
		},
		"depth": {query: chain(7, "(first: 1)"), limit: "depth limit of 20"},
		"depth by fragments": {
			query: `{ lead(id: "l") { ...F0 } }` +
				numbered(7, "fragment F%d on Lead { submissions { nodes { lead { ...F%d } } } } "),
			limit: "depth limit",
		},
		"many aliases": {
			query: "{" + numbered(201, `l%d: lead(id: "%d") { id } `) + "}",
			limit: "200 aliases",
		},
		"a fragment bomb": {query: "{ ...F0 } " + bomb, limit: "limit of repeats"},
		"an unused bomb":  {query: "{ __typename } " + bomb, limit: "limit of repeats"},
		"many selections": {
			query: "{" + numbered(200, `l%d: lead(id: "%d") { id robot birthSource firstSeenAt lastSeenAt } `) + "}",
			limit: "1000 selections",
		},
		"repeats": {query: "{" + numbered(301, "leads(first: %[1]d) ") + "}", limit: "limit of repeats"},
		"many schemas": {
			query: "{" + numbered(21, "s%[1]d: __schema { __typename } ") + "}",
			limit: "20 __schema fields",
		},
		"introspection": {
			query: "{ __schema { types { fields { type { fields { type { fields { name } } } } } } } }",
			limit: "introspection depth",
		},

		"a page by literal": {
			query: "{ leads(first: 201) { nodes { id } } }",
			limit: "page size limit of 200",
		},
		"a page by default": {
			query: "query($n: Int = 201) { leads(first: $n) { nodes { id } } }",
			limit: "page size",
		},
		"a page by variable": {
			query:     "query($n: Int = 1) { ...F } fragment F on Query { leads(first: $n) { nodes { id } } }",
			variables: map[string]any{"n": json.Number("201")},
			limit:     "page size",
		},

		"cost by literal":              {query: chain(3, "(first: 200)"), limit: "cost limit of 1000000"},
		"cost by the schema's default": {query: chain(4, ""), limit: "cost limit"},
		"cost by an unset variable": {
			query: "query($n: Int)" + chain(4, "(first: $n)"),
			limit: "cost limit",
		},
		"cost by variable": {
			query:     "query($n: Int!)" + chain(3, "(first: $n)"),
			variables: map[string]any{"n": json.Number("200")},
			limit:     "cost limit",
		},
		"cost by aliases": {
			query: fmt.Sprintf("{ a: %[1]s b: %[1]s c: %[1]s }", fullPages),
			limit: "cost limit",
		},
		"cost beside a negative page": {
			query: fmt.Sprintf("{ leads(first: -2000000) { nodes { id } } a: %[1]s b: %[1]s c: %[1]s }", fullPages),
			limit: "cost limit",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			err := admit(t, c.query, c.variables)
			require.ErrorContains(t, err, c.limit)
			require.Equal(t, fault.LimitExceeded, fault.KindOf(err))
		})
	}
}
