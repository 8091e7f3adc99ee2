package engine

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"cortex/internal/platform/fault"
)

// maxOutsideErrors leaves room in an answer for the errors of other subgraphs.
const maxOutsideErrors = 20

// Neither quotes the answer, because they are logged.
var (
	errNotGraphQL = errors.New("its answer is not GraphQL's JSON")
	errWrongShape = errors.New("its answer does not fit its schema")
)

// subgraphTypes are an outside subgraph's types, by name.
type subgraphTypes map[string]*ast.Definition

func readTypes(sdl string) (subgraphTypes, error) {
	document, err := parser.ParseSchema(&ast.Source{Input: sdl})
	if err != nil {
		return nil, err
	}
	types := subgraphTypes{}
	for _, definition := range document.Definitions {
		types[definition.Name] = definition
	}
	return types, nil
}

// outsideAnswer is all that is kept of an outside subgraph's answer.
type outsideAnswer struct {
	Data   map[string]any `json:"data"`
	Errors []outsideError `json:"errors,omitempty"`
}

type outsideError struct {
	Message    string `json:"message"`
	Path       []any  `json:"path,omitempty"`
	Extensions struct {
		Code any `json:"code,omitempty"`
	} `json:"extensions"`
}

// checkAnswer returns an answer with only what the question selected, or an error if it does not fit the schema. The
// resolver merges whatever it is given, so an answer could otherwise replace a person's id or name.
func (types subgraphTypes) checkAnswer(question, text []byte) ([]byte, error) {
	var answer outsideAnswer
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if decoder.Decode(&answer) != nil || (answer.Data == nil && len(answer.Errors) == 0) {
		return nil, errNotGraphQL
	}

	answer.Errors = answer.Errors[:min(len(answer.Errors), maxOutsideErrors)]
	for i, reported := range answer.Errors {
		code, _ := reported.Extensions.Code.(string)
		// A client would take this code to mean that its own session has ended.
		if fault.Kind(code) == fault.Unauthenticated {
			return nil, errors.New("it did not accept its token")
		}
		if slices.ContainsFunc(reported.Path, isNotPathStep) {
			return nil, errNotGraphQL
		}
		answer.Errors[i].Extensions.Code = code
	}
	if answer.Data != nil {
		var err error
		if answer.Data, err = types.checkData(question, answer.Data); err != nil {
			return nil, err
		}
	}
	return json.Marshal(answer)
}

func isNotPathStep(step any) bool {
	_, isName := step.(string)
	index, _ := step.(json.Number)
	_, err := index.Int64()
	return !isName && err != nil
}

// representation is the part of an entity's key that says what it is.
type representation struct {
	TypeName string `json:"__typename"`
}

func (types subgraphTypes) checkData(question []byte, data map[string]any) (map[string]any, error) {
	var request struct {
		Query     string                     `json:"query"`
		Variables map[string]json.RawMessage `json:"variables"`
	}
	if err := json.Unmarshal(question, &request); err != nil {
		return nil, redactedError("read the request", err)
	}
	document, err := parser.ParseQuery(&ast.Source{Input: request.Query})
	if err != nil {
		return nil, redactedError("parse the request", err)
	}
	operation := document.Operations[0]
	if operation.Operation == ast.Mutation {
		return types.checkObject(data, "Mutation", operation.SelectionSet)
	}
	first, ok := operation.SelectionSet[0].(*ast.Field)
	if !ok || first.Name != "_entities" {
		return types.checkObject(data, "Query", operation.SelectionSet)
	}

	var asked []representation
	if err := json.Unmarshal(request.Variables["representations"], &asked); err != nil {
		return nil, redactedError("read the request's keys", err)
	}
	entities, err := types.checkEntities(data["_entities"], asked, first.SelectionSet)
	return map[string]any{"_entities": entities}, err
}

// checkEntities wants one entity or null for each key. With fewer, nothing says which row each belongs to.
func (types subgraphTypes) checkEntities(value any, asked []representation, set ast.SelectionSet) ([]any, error) {
	entities, _ := value.([]any)
	if len(entities) != len(asked) {
		return nil, fmt.Errorf("it gave %d entities for %d keys", len(entities), len(asked))
	}
	for i, key := range asked {
		var err error
		if entities[i], err = types.checkValue(entities[i], ast.NamedType(key.TypeName, nil), set); err != nil {
			return nil, err
		}
	}
	return entities, nil
}

// checkValue leaves a null where none may be to the resolver, which knows how far up it must go.
func (types subgraphTypes) checkValue(value any, declared *ast.Type, set ast.SelectionSet) (any, error) {
	list, isList := value.([]any)
	object, isObject := value.(map[string]any)
	switch {
	case value == nil:
		return value, nil
	case declared.Elem != nil && isList:
		for i, item := range list {
			var err error
			if list[i], err = types.checkValue(item, declared.Elem, set); err != nil {
				return nil, err
			}
		}
		return list, nil
	case declared.Elem == nil && len(set) > 0 && isObject:
		return types.checkObject(object, declared.NamedType, set)
	case declared.Elem == nil && len(set) == 0 && types.isLeafOf(value, declared.NamedType):
		return value, nil
	default:
		return nil, errWrongShape
	}
}

func (types subgraphTypes) checkObject(
	object map[string]any,
	declared string,
	set ast.SelectionSet,
) (map[string]any, error) {
	typeName := declared
	if given, ok := object["__typename"].(string); ok && declared != "Query" && declared != "Mutation" {
		typeName = given
	}
	if !types.isA(typeName, declared) {
		return nil, errWrongShape
	}

	selected := map[string]selectedField{}
	types.collectFields(typeName, set, selected)
	checked := make(map[string]any, len(selected))
	for key, field := range selected {
		if field.name == "__typename" {
			checked[key] = typeName
			continue
		}
		definition := types[typeName].Fields.ForName(field.name)
		if definition == nil {
			return nil, errWrongShape
		}
		var err error
		if checked[key], err = types.checkValue(object[key], definition.Type, field.set); err != nil {
			return nil, err
		}
	}
	return checked, nil
}

type selectedField struct {
	name string
	set  ast.SelectionSet
}

// collectFields gathers what a set selects of one type, by its key in the answer. The planner writes no named fragment.
func (types subgraphTypes) collectFields(typeName string, set ast.SelectionSet, into map[string]selectedField) {
	for _, selection := range set {
		switch selection := selection.(type) {
		case *ast.Field:
			merged := slices.Concat(into[selection.Alias].set, selection.SelectionSet)
			into[selection.Alias] = selectedField{name: selection.Name, set: merged}
		case *ast.InlineFragment:
			if selection.TypeCondition == "" || types.isA(typeName, selection.TypeCondition) {
				types.collectFields(typeName, selection.SelectionSet, into)
			}
		}
	}
}

// isA reports whether a type is the other, implements it, or is a member of it.
func (types subgraphTypes) isA(typeName, other string) bool {
	if types[typeName] == nil || types[other] == nil {
		return false
	}
	return typeName == other ||
		slices.Contains(types[typeName].Interfaces, other) ||
		slices.Contains(types[other].Types, typeName)
}

func (types subgraphTypes) isLeafOf(value any, typeName string) bool {
	text, isText := value.(string)
	number, isNumber := value.(json.Number)
	switch typeName {
	case "String":
		return isText
	case "ID":
		return isText || isNumber
	case "Float":
		return isNumber
	case "Int":
		float, err := number.Float64()
		return err == nil && float == math.Trunc(float)
	case "Boolean":
		return value == true || value == false
	}
	if definition := types[typeName]; definition != nil && definition.Kind == ast.Enum {
		return definition.EnumValues.ForName(text) != nil
	}
	return true // A custom scalar can be any JSON.
}
