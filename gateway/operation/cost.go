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
	argumentBytes int
	schemas       int
}

// memory returns what an operation of this cost is likely to need, once [meter.cost] has run.
func (m *meter) memory(cost int64) int64 {
	return cost*bytesPerCost + int64(m.argumentBytes)*bytesPerArgumentByte + int64(m.schemas)*bytesPerSchema
}

// cost is the number of fields in the answer if every page is full. Each alias
// counts, and so does a field that @skip leaves out.
func (m *meter) cost(set ast.SelectionSet) (int64, error) {
	var total int64
	for _, selection := range set {
		var (
			part int64
			err  error
		)
		switch selection := selection.(type) {
		case *ast.Field:
			part, err = m.fieldCost(selection)
		case *ast.InlineFragment:
			part, err = m.cost(selection.SelectionSet)
		case *ast.FragmentSpread:
			part, err = m.cost(selection.Definition.SelectionSet)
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

func (m *meter) fieldCost(field *ast.Field) (int64, error) {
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
	rows := m.pageSize(field)
	if rows > maxPageSize {
		return 0, fault.LimitExceeded.Errorf("%s(first: %d) is over the page size limit of %d",
			field.Name, rows, maxPageSize)
	}
	costPerRow, err := m.cost(field.SelectionSet)
	if err != nil {
		return 0, err
	}
	return 1 + max(rows, 1)*costPerRow, nil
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

// pageSize returns the `first` that the subgraph will see, or 1 for a field that has none.
func (m *meter) pageSize(field *ast.Field) int64 {
	definition := field.Definition.Arguments.ForName("first")
	if definition == nil {
		return 1
	}
	var text string
	if definition.DefaultValue != nil {
		text = definition.DefaultValue.Raw
	}
	if argument := field.Arguments.ForName("first"); argument != nil {
		if argument.Value.Kind != ast.Variable {
			text = argument.Value.Raw
		} else if given, ok := m.variables[argument.Value.Raw]; ok {
			text = string(given)
		}
	}
	size, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return maxPageSize // absent or null, so the subgraph chooses
	}
	return size
}
