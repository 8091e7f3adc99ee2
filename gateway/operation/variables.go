package operation

import (
	"encoding/json"

	"github.com/vektah/gqlparser/v2/ast"

	"cortex/internal/platform/fault"
)

// encodeVariables returns the declared variables that have a value. The engine
// applies defaults too, but loses those of variables inside an object literal.
func encodeVariables(declared ast.VariableDefinitionList, given map[string]any) (map[string]json.RawMessage, error) {
	encoded := map[string]json.RawMessage{}
	for _, definition := range declared {
		value, ok := given[definition.Variable]
		if !ok && definition.DefaultValue == nil {
			continue
		}
		if !ok {
			value = literalValue(definition.DefaultValue)
		}
		text, err := json.Marshal(value)
		if err != nil {
			return nil, fault.BadInput.Errorf("the variable $%s is not JSON", definition.Variable)
		}
		encoded[definition.Variable] = text
	}
	return encoded, nil
}

// literalValue is like [ast.Value.Value], whose empty list would be encoded as null.
func literalValue(value *ast.Value) any {
	switch value.Kind {
	case ast.ListValue:
		list := make([]any, len(value.Children))
		for i, item := range value.Children {
			list[i] = literalValue(item.Value)
		}
		return list
	case ast.ObjectValue:
		object := map[string]any{}
		for _, member := range value.Children {
			object[member.Name] = literalValue(member.Value)
		}
		return object
	case ast.IntValue, ast.FloatValue, ast.BooleanValue, ast.NullValue:
		return json.RawMessage(value.Raw)
	default:
		return value.Raw
	}
}
