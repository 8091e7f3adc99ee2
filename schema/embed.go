// Package schema holds the public contracts: the graph that compose.ts makes of the subgraphs, and the edge's
// description.
package schema

import _ "embed"

// Graph is the schema that clients see, in SDL.
//
//go:embed composed/graph.graphql
var Graph string

// Router tells the federation engine which subgraph resolves what. It is the rest of
// a composition.Graph, in JSON, and holds no address.
//
//go:embed composed/router.json
var Router []byte

// Edge describes the edge's REST API, in OpenAPI 3.
//
//go:embed edge.openapi.yaml
var Edge []byte

// Facts describes every message on the broker, in AsyncAPI 3. It is generated from internal/facts.
//
//go:embed facts.asyncapi.yaml
var Facts []byte
