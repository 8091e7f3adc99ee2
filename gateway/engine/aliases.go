package engine

import (
	"regexp"
	"slices"
	"strings"

	"github.com/wundergraph/graphql-go-tools/v2/pkg/ast"
	"github.com/wundergraph/graphql-go-tools/v2/pkg/engine/resolve"

	"cortex/schema/composition"
)

// The engine keeps a client's fields in one object with the keys and required fields that it fetches for itself. So
// `id: displayName` would take the place of a key, and a name would be sent to the next subgraph as an id. Such an
// alias has this prefix until the answer is written.
const aliasPrefix = "_alias_"

// placeholderAlias is how the normalizer fills a selection that @skip has emptied. The planner knows it by this name.
const placeholderAlias = "__internal_typename"

var namePattern = regexp.MustCompile(`\w+`)

// reservedNames are the fields that the engine may add to an operation.
type reservedNames map[string]bool

func findReservedNames(graph composition.Graph) reservedNames {
	reserved := reservedNames{}
	for _, source := range graph.Sources {
		for _, set := range slices.Concat(source.Keys, source.Requires) {
			for _, name := range namePattern.FindAllString(set.SelectionSet, -1) {
				reserved[name] = true
			}
		}
	}
	return reserved
}

// prefixAliases also takes those that begin with an underscore, as __typename and the engine's own aliases do.
func (reserved reservedNames) prefixAliases(operation *ast.Document) {
	for ref := range operation.Fields {
		alias := operation.FieldAliasOrNameString(ref)
		name := operation.FieldNameString(ref)
		isPlaceholder := alias == placeholderAlias && name == "__typename"
		if alias != name && !isPlaceholder && (reserved[alias] || strings.HasPrefix(alias, "_")) {
			operation.Fields[ref].Alias.Name = operation.Input.AppendInputString(aliasPrefix + alias)
		}
	}
}

// restoreAliases makes a plan write each field under the name that the client gave it.
func restoreAliases(node resolve.Node, restored map[*resolve.Field]bool) {
	switch node := node.(type) {
	case *resolve.Array:
		restoreAliases(node.Item, restored)
	case *resolve.Object:
		for _, field := range node.Fields {
			if restored[field] {
				continue
			}
			restored[field] = true
			field.Name = []byte(strings.TrimPrefix(string(field.Name), aliasPrefix))
			restoreAliases(field.Value, restored)
		}
	}
}

func restoreAliasesInPath(path []any) {
	for i, step := range path {
		if name, ok := step.(string); ok {
			path[i] = strings.TrimPrefix(name, aliasPrefix)
		}
	}
}
