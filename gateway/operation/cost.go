package operation

import (
	"encoding/json"
	"strconv"

	"github.com/vektah/gqlparser/v2/ast"

	"cortex/internal/platform/fault"
)

// These limits bound the subgraphs' work. A full page of leads, each with a
// full page of events of ten fields, costs about 440,000.
const (
	maxPageSize = 200
	maxCost     = 1_000_000
	// maxArgumentBytes counts a variable each time it is used, as the engine may copy it that often.
	maxArgumentBytes = 512 << 10
	maxSchemas       = 20
)

// These say roughly how much memory the gateway needs for the parts of an operation.
const (
	bytesPerCost         = 224
	bytesPerArgumentByte = 16
	// bytesPerSchema is for a `__schema` field, for which the engine builds the whole schema, whatever is selected.
	bytesPerSchema = 3 << 20
)

// meter estimates the cost and the memory of one validated operation.
type meter struct {
	variables     map[string]json.RawMessage
	outside       outsideFields
	argumentBytes int
	schemas       int
}

// memory returns what an operation of this cost is likely to need, once [meter.cost] has run.
func (m *meter) memory(cost int64) int64 {
	return cost*bytesPerCost + int64(m.argumentBytes)*bytesPerArgumentByte + int64(m.schemas)*bytesPerSchema
}

// cost is the number of fields in the answer if every page is full. Each alias
// counts, and so does a field that @skip leaves out. In a page, the rows of a list have already been counted.
func (m *meter) cost(set ast.SelectionSet, inPage bool) (int64, error) {
	var total int64
	for _, selection := range set {
		var (
			part int64
			err  error
		)
		switch selection := selection.(type) {
		case *ast.Field:
			part, err = m.fieldCost(selection, inPage)
		case *ast.InlineFragment:
			part, err = m.cost(selection.SelectionSet, inPage)
		case *ast.FragmentSpread:
			part, err = m.cost(selection.Definition.SelectionSet, inPage)
		}
		if err != nil {
			return 0, err
		}
		total += part
		// Stopping at the first part that is over also keeps the products from overflowing.
		if total > maxCost {
			return 0, fault.LimitExceeded.Errorf(
				"the query is over the cost limit of %d fields in the answer: ask for smaller pages or fewer fields",
				maxCost,
			)
		}
	}
	return total, nil
}

func (m *meter) fieldCost(field *ast.Field, inPage bool) (int64, error) {
	if field.Definition == nil {
		return 1, nil // Only @requires can select a field that clients do not see.
	}
	if field.Name == "__schema" {
		m.schemas++
		if m.schemas > maxSchemas {
			return 0, fault.LimitExceeded.Errorf("the query is over the limit of %d __schema fields", maxSchemas)
		}
	}
	for _, argument := range field.Arguments {
		m.argumentBytes += m.size(argument.Value)
		if m.argumentBytes > maxArgumentBytes {
			return 0, fault.LimitExceeded.Errorf(
				"the arguments are over the limit of %d bytes, counting each use of a variable", maxArgumentBytes)
		}
	}
	rows, isPaged, err := m.pageSize(field)
	if err != nil {
		return 0, err
	}
	requiredCost, isOutside := m.outside[coordinate{field.ObjectDefinition.Name, field.Name}]
	if isOutside && !isPaged && !inPage {
		rows = assumedRows(field.Definition.Type)
	}
	isConnection := isPaged && field.Definition.Type.Elem == nil
	costPerRow, err := m.cost(field.SelectionSet, isConnection)
	if err != nil {
		return 0, err
	}
	return 1 + requiredCost + rows*costPerRow, nil
}

// size returns the length of an argument in bytes, with each variable replaced by its value.
func (m *meter) size(value *ast.Value) int {
	if value.Kind == ast.Variable {
		return len(m.variables[value.Raw])
	}
	total := len(value.Raw)
	for _, child := range value.Children {
		total += 1 + len(child.Name) + m.size(child.Value)
	}
	return total
}

// pageSize returns the most rows that a field's `first` or `last` asks for, or 1 for a field that has neither.
func (m *meter) pageSize(field *ast.Field) (rows int64, isPaged bool, err error) {
	for _, name := range [...]string{"first", "last"} {
		definition := field.Definition.Arguments.ForName(name)
		if definition == nil || definition.Type.NamedType != "Int" {
			continue
		}
		isPaged = true
		size, isGiven := m.intArgument(field, definition)
		if size > maxPageSize {
			return 0, false, fault.LimitExceeded.Errorf("%s(%s: %d) is over the page size limit of %d",
				field.Name, name, size, maxPageSize)
		}
		if isGiven {
			rows = max(rows, size, 1)
		}
	}
	if isPaged && rows == 0 {
		return maxPageSize, true, nil // absent or null, so the subgraph chooses
	}
	return max(rows, 1), isPaged, nil
}

// intArgument returns the value that the subgraph will see, if it will see one.
func (m *meter) intArgument(field *ast.Field, definition *ast.ArgumentDefinition) (int64, bool) {
	var text string
	if definition.DefaultValue != nil {
		text = definition.DefaultValue.Raw
	}
	if argument := field.Arguments.ForName(definition.Name); argument != nil {
		if argument.Value.Kind != ast.Variable {
			text = argument.Value.Raw
		} else if given, ok := m.variables[argument.Value.Raw]; ok {
			text = string(given)
		}
	}
	value, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, false
	}
	return value, true
}
