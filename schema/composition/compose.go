package composition

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"cortex/internal/platform/fault"
)

// maxSDLBytes is about five times the length of Cortex's own graph.
const maxSDLBytes = 256 << 10

// Compose adds outside subgraphs to Cortex's own. It takes seconds of one processor. A schema that does not compose,
// or that breaks a rule in src/rules.ts, is refused as [fault.BadInput], with a line for each cause.
// The order of the subgraphs does not affect the result.
func Compose(ctx context.Context, outside []Subgraph) (Graph, error) {
	own := Own()
	if len(outside) == 0 {
		return own, nil
	}
	if err := checkSubgraphs(own, outside); err != nil {
		return Graph{}, err
	}
	byName := func(a, b Subgraph) int { return strings.Compare(a.Name, b.Name) }
	input := map[string]any{"own": own, "outside": slices.SortedFunc(slices.Values(outside), byName)}
	graph, err := runScript[Graph](ctx, "compose", input)
	if err != nil {
		return Graph{}, err
	}
	// The gateway's parser is stricter than the composition library in places.
	if _, err := gqlparser.LoadSchema(&ast.Source{Name: "the composed graph", Input: graph.ClientSchema}); err != nil {
		return Graph{}, fault.BadInput.Errorf("the schemas do not compose: %v", err)
	}
	return graph, nil
}

// BreakingChanges describes each change that would make an operation on one graph fail on the next, or ask it for
// something else.
func BreakingChanges(ctx context.Context, before, after Graph) ([]string, error) {
	if before.ClientSchema == after.ClientSchema {
		return nil, nil
	}
	input := map[string]string{"before": before.ClientSchema, "after": after.ClientSchema}
	return runScript[[]string](ctx, "breakingChanges", input)
}

func checkSubgraphs(own Graph, outside []Subgraph) error {
	taken := map[string]bool{}
	for _, source := range own.Sources {
		taken[source.Name] = true
	}
	for _, subgraph := range outside {
		if subgraph.Name == "" || taken[subgraph.Name] {
			return fault.BadInput.Errorf("a subgraph needs a name of its own, and %q is not one", subgraph.Name)
		}
		taken[subgraph.Name] = true
		if err := checkURL(subgraph.URL); err != nil {
			return err
		}
		if len(subgraph.SDL) > maxSDLBytes {
			return fault.BadInput.Errorf("the schema of %s is over the limit of %d bytes", subgraph.Name, maxSDLBytes)
		}
	}
	return nil
}

// checkURL does not quote the address, in case it holds a password.
func checkURL(address string) error {
	parsed, err := url.Parse(address)
	isWebAddress := err == nil && parsed.Host != "" && (parsed.Scheme == "http" || parsed.Scheme == "https")
	if !isWebAddress {
		return fault.BadInput.Errorf("a subgraph's address must be a URL such as http://orders:4000/graphql")
	}
	if parsed.User != nil {
		return fault.BadInput.Errorf("a subgraph's address must hold no user or password: the gateway sends a token")
	}
	return nil
}
