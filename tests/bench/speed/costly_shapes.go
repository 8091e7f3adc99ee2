package main

import (
	"fmt"
	"strings"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/tests/bench/rig"
)

// costlyRequest is an operation that is as costly as the limits admit, in one way.
type costlyRequest struct {
	// subgraph is the one to call directly, or empty for the gateway.
	subgraph  string
	query     string
	variables rig.Object
}

// costlyShape is a set of requests that are sent in turn.
type costlyShape struct {
	name     string
	requests []costlyRequest
}

// aliases repeats a field under numbered aliases.
func aliases(count int, prefix, field string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "%s%d: %s ", prefix, i, field)
	}
	return text.String()
}

func eventPages(leads int, arguments, selection string) string {
	return fmt.Sprintf(`{ leads(first: %d) { nodes { events(%s) { nodes { %s } } } } }`, leads, arguments, selection)
}

func costlyShapes() []costlyShape {
	const (
		full  = `first: 200`
		texts = `first: 200, types: ["doc_read"]`
		lists = `first: 200, types: ["click"]`

		tenFields   = `id type occurredAt url referrer sourceRef metadata session { id startedAt lastSeenAt }`
		schemaTexts = `__schema { types { name description fields { name description } } }`
	)
	people := make([]rig.Object, 55_000)
	for i := range people {
		people[i] = rig.Object{"__typename": "Person", "id": uuid.New()}
	}
	types := make([]string, 9_000)
	for i := range types {
		types[i] = fmt.Sprintf("type_%019d", i)
	}
	var conflicts strings.Builder
	for i := range 300 {
		fmt.Fprintf(&conflicts, "leads(first: %d) ", i)
	}
	var plans []costlyRequest
	for i := range costlyCrowd * costlyRounds {
		person := `lead(id: "` + uuid.NewString() + `") { person { displayName } }`
		plans = append(plans, costlyRequest{query: "{" + aliases(200, fmt.Sprintf("p%d_", i), person) + "}"})
	}

	aliasedIDs := costlyRequest{query: eventPages(200, full, aliases(23, "a", "id"))}
	direct := costlyRequest{subgraph: facts.Tracking, query: eventPages(200, full, aliases(48, "a", "type"))}
	personIDs := aliases(30, "a", "id")
	keys := costlyRequest{
		subgraph:  facts.Identity,
		variables: rig.Object{"keys": people},
		query:     `query($keys: [_Any!]!) { _entities(representations: $keys) { ... on Person {` + personIDs + `} } }`,
	}
	one := func(name, query string) costlyShape { return costlyShape{name, []costlyRequest{{query: query}}} }
	return []costlyShape{
		one("23 aliases of a word", eventPages(200, full, aliases(23, "a", "type"))),
		{"23 aliases of an id", []costlyRequest{aliasedIDs}},
		one("full pages of ten fields", eventPages(200, full, tenFields)),
		one("the longest aliases", eventPages(200, full, aliases(23, strings.Repeat("a", 250), "__typename"))),
		one("long texts, too many", eventPages(200, texts, `url metadata`)),
		one("long texts that fit", eventPages(14, texts, `url metadata`)),
		one("metadata of many values", eventPages(2, lists, `metadata`)),
		one("40,000 entities", `{ leads(first: 200) { nodes { submissions(first: 200) { nodes { person {`+
			aliases(20, "a", "displayName")+`} } } } } }`),
		one("introspection", "{"+aliases(20, "s", schemaTexts)+"}"),
		one("conflicting fields", "{"+conflicts.String()+"}"),
		{"200 calls, never the same plan", plans},
		{"large variables", []costlyRequest{{
			query:     `query($types: [String!]) ` + eventPages(200, `first: 1, types: $types`, `id`),
			variables: rig.Object{"types": types},
		}}},
		{"a subgraph, 48 aliases", []costlyRequest{direct}},
		{"a subgraph, 55,000 keys", []costlyRequest{keys}},
		{"the gateway and two subgraphs", []costlyRequest{aliasedIDs, direct, keys}},
	}
}
