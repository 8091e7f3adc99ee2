// Package composition makes the graph that a gateway serves: Cortex's own subgraphs, and those of outside services.
// Begin with [Compose].
//
// The composing and its rules are TypeScript, in src/, because the composition library is. The same code writes
// schema/composed at build time, and runs inside the binary when a service is admitted.
package composition

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"sync"

	"cortex/schema"
)

// format is part of the [Digest]. Raise it when [Graph] changes, or when a rule in src/ becomes stricter, so that
// stored graphs are composed again.
const format = 1

// Subgraph is an outside service's part of the graph.
type Subgraph struct {
	Name string `json:"name"`
	// URL is its whole GraphQL endpoint.
	URL string `json:"url"`
	SDL string `json:"sdl"`
}

// Graph is all that a gateway needs to answer operations, except the addresses of Cortex's own subgraphs.
type Graph struct {
	// ClientSchema is the SDL that clients see.
	ClientSchema string `json:"clientSchema"`
	// WholeSchema also has what is @inaccessible. It is empty if nothing is.
	WholeSchema string      `json:"wholeSchema,omitempty"`
	Sources     []Source    `json:"sources"`
	Arguments   []Arguments `json:"arguments"`
}

// Source says what one subgraph resolves.
type Source struct {
	Name string `json:"name"`
	// URL is empty for Cortex's own subgraphs.
	URL string `json:"url"`
	// SDL has federation's directives. Schema has none, and has each type's extensions merged into it.
	SDL    string `json:"sdl"`
	Schema string `json:"schema"`
	// A fetch can begin at a root node: Query, Mutation or an entity. A child node is reached only through one.
	RootNodes        []TypeFields      `json:"rootNodes"`
	ChildNodes       []TypeFields      `json:"childNodes"`
	Keys             []FieldSet        `json:"keys"`
	Requires         []FieldSet        `json:"requires"`
	Provides         []FieldSet        `json:"provides"`
	EntityInterfaces []Implementations `json:"entityInterfaces"`
	InterfaceObjects []Implementations `json:"interfaceObjects"`
}

// IsOutside reports whether the subgraph belongs to an outside service.
func (s Source) IsOutside() bool { return s.URL != "" }

// TypeFields are the fields of one type that a subgraph resolves, and those that it only names.
type TypeFields struct {
	TypeName           string   `json:"typeName"`
	FieldNames         []string `json:"fieldNames"`
	ExternalFieldNames []string `json:"externalFieldNames,omitempty"`
}

// FieldSet is one use of @key, @requires or @provides. A key has no FieldName.
type FieldSet struct {
	TypeName              string         `json:"typeName"`
	FieldName             string         `json:"fieldName"`
	SelectionSet          string         `json:"selectionSet"`
	DisableEntityResolver bool           `json:"disableEntityResolver,omitempty"`
	Conditions            []KeyCondition `json:"conditions,omitempty"`
}

// KeyCondition is a path by which a subgraph can give a key that it cannot give everywhere.
type KeyCondition struct {
	// Coordinates are written as "Type.field".
	Coordinates []string `json:"coordinates"`
	FieldPath   []string `json:"fieldPath"`
}

// Implementations are the types behind an interface that has a key.
type Implementations struct {
	InterfaceTypeName string   `json:"interfaceTypeName"`
	ConcreteTypeNames []string `json:"concreteTypeNames"`
}

// Arguments are those of one field.
type Arguments struct {
	TypeName  string   `json:"typeName"`
	FieldName string   `json:"fieldName"`
	Names     []string `json:"names"`
}

// Own returns the graph of Cortex alone, as it was composed at build time.
func Own() Graph {
	graph := Graph{ClientSchema: schema.Graph}
	if err := json.Unmarshal(schema.Router, &graph); err != nil {
		panic(fmt.Errorf("read the embedded router.json: %w", err)) // It is generated, and every test reads it.
	}
	return graph
}

// Digest identifies Cortex's own schemas and the format of [Graph]. A graph suits only the binaries that have the
// digest of the one that composed it.
func Digest() string { return digest() }

var digest = sync.OnceValue(func() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d\n%s\n%s", format, schema.Graph, schema.Router))
	return hex.EncodeToString(sum[:16])
})
