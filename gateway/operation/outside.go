package operation

import (
	"fmt"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"

	"cortex/schema/composition"
)

// assumedListSize stands for the length of an outside service's list that is not a page. Cortex's own such lists are
// known to be short and never lead back to themselves, and nothing is known of another's.
const assumedListSize = 10

type coordinate struct{ typeName, fieldName string }

// outsideFields are the fields that outside services resolve. Each has the cost of what it @requires, which the
// gateway fetches although the client did not select it.
type outsideFields map[coordinate]int64

func findOutsideFields(graph composition.Graph, types *ast.Schema) (outsideFields, error) {
	fields := outsideFields{}
	for _, source := range graph.Sources {
		if !source.IsOutside() {
			continue
		}
		for _, node := range slices.Concat(source.RootNodes, source.ChildNodes) {
			for _, name := range node.FieldNames {
				fields[coordinate{node.TypeName, name}] = 0
			}
		}
		for _, required := range source.Requires {
			cost, err := requiredCost(required, types)
			if err != nil {
				return nil, fmt.Errorf("read the @requires of %s.%s: %w", required.TypeName, required.FieldName, err)
			}
			fields[coordinate{required.TypeName, required.FieldName}] = cost
		}
	}
	return fields, nil
}

// requiredCost is over the limit for a selection that no client could make, so each use of that field is refused.
func requiredCost(required composition.FieldSet, types *ast.Schema) (int64, error) {
	text := fmt.Sprintf("fragment Required on %s { %s }", required.TypeName, required.SelectionSet)
	document, err := parser.ParseQuery(&ast.Source{Input: text})
	if err != nil {
		return 0, err
	}
	validator.Walk(types, document, &validator.Events{}) // It gives each field its definition.
	cost, err := new(meter).cost(document.Fragments[0].SelectionSet, false)
	if err != nil {
		return maxCost + 1, nil //nolint:nilerr // one field must not keep the whole graph from loading
	}
	return cost, nil
}

// assumedRows returns how many objects an outside field of this type is taken to give.
func assumedRows(declared *ast.Type) int64 {
	rows := int64(1)
	for ; declared.Elem != nil && rows <= maxCost; declared = declared.Elem {
		rows *= assumedListSize
	}
	return rows
}
