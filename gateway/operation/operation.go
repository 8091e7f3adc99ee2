// Package operation admits GraphQL requests: it parses them, holds them to the
// gateway's limits and validates them, cheapest check first. The federation
// engine validates only what is left once it has expanded the fragments and
// applied @skip, which is too late for both purposes. Begin with [Schema.Admit].
package operation

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/formatter"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"
	"github.com/vektah/gqlparser/v2/validator/rules"

	"cortex/internal/platform/admission"
	"cortex/internal/platform/fault"
	"cortex/schema/composition"
)

// Request is what a client asks for. Numbers in Variables are [json.Number].
type Request struct {
	Query         string         `json:"query"`
	OperationName string         `json:"operationName"`
	Variables     map[string]any `json:"variables"`
}

// Operation is a request that is valid and within the limits.
type Operation struct {
	// Name is empty for an anonymous operation.
	Name     string
	Mutation bool
	// Document holds this one operation and the fragments. It is printed from
	// the syntax tree that was checked, so no other parser can read more into it.
	Document string
	// Variables is a JSON object of the declared variables, as given or by default.
	Variables []byte
	// Memory is roughly what it will take to answer, in bytes, if every page is full.
	Memory int64
}

// Schema admits the operations of one graph. It is safe for concurrent use.
type Schema struct {
	types   *ast.Schema
	outside outsideFields
}

// NewSchema reads a graph.
func NewSchema(graph composition.Graph) (*Schema, error) {
	types, err := gqlparser.LoadSchema(&ast.Source{Input: graph.ClientSchema})
	if err != nil {
		return nil, fmt.Errorf("load the graph: %w", err)
	}
	outside, err := findOutsideFields(graph, types)
	if err != nil {
		return nil, err
	}
	return &Schema{types: types, outside: outside}, nil
}

// Admit returns the request's operation, or refuses it as [fault.BadInput] or
// [fault.LimitExceeded]. It reserves the memory for validation in ctx's [admission] claim.
func (s *Schema) Admit(ctx context.Context, request Request) (Operation, error) {
	document, err := parse(request)
	if err != nil {
		return Operation{}, err
	}
	planningBytes, err := expansionLimits.Check(document)
	if err != nil {
		return Operation{}, err
	}
	if err := admission.Reserve(ctx, planningBytes); err != nil {
		return Operation{}, err
	}
	chosen, err := s.validate(document, request)
	if err != nil {
		return Operation{}, err
	}

	variables, err := encodeVariables(chosen.VariableDefinitions, request.Variables)
	if err != nil {
		return Operation{}, err
	}
	estimate := &meter{variables: variables, outside: s.outside}
	cost, err := estimate.cost(chosen.SelectionSet, false)
	if err != nil {
		return Operation{}, err
	}
	variablesJSON, err := json.Marshal(variables)
	if err != nil {
		return Operation{}, fmt.Errorf("encode the variables: %w", err)
	}
	return Operation{
		Name:      chosen.Name,
		Mutation:  chosen.Operation == ast.Mutation,
		Document:  printOperation(chosen, document.Fragments),
		Variables: variablesJSON,
		Memory:    max(planningBytes, estimate.memory(cost)),
	}, nil
}

// parse checks the size of a request, and only then parses its query.
func parse(request Request) (*ast.QueryDocument, error) {
	source := &ast.Source{Input: request.Query}
	if err := checkText(source); err != nil {
		return nil, err
	}
	if err := checkVariables(request.Variables); err != nil {
		return nil, err
	}
	document, err := parser.ParseQuery(source)
	if err != nil {
		return nil, refusalOf(err)
	}
	return document, nil
}

// validate checks the document and the variables against the schema, and returns the operation to run.
func (s *Schema) validate(document *ast.QueryDocument, request Request) (*ast.OperationDefinition, error) {
	if problems := validator.ValidateWithRules(s.types, document, nil); len(problems) > 0 {
		return nil, refusalOf(problems[0])
	}
	chosen, err := chooseOperation(document, request.OperationName)
	if err != nil {
		return nil, err
	}
	if _, err := validator.VariableValues(s.types, chosen, request.Variables); err != nil {
		return nil, refusalOf(err)
	}
	return chosen, nil
}

// chooseOperation returns the named operation, or the only one if there is no name.
func chooseOperation(document *ast.QueryDocument, name string) (*ast.OperationDefinition, error) {
	if name == "" && len(document.Operations) != 1 {
		return nil, fault.BadInput.Errorf("without operationName the query must hold one operation, and it holds %d",
			len(document.Operations))
	}
	chosen := document.Operations.ForName(name)
	if chosen == nil {
		return nil, fault.BadInput.Errorf("the query holds no operation named %q", name)
	}
	return chosen, nil
}

func printOperation(chosen *ast.OperationDefinition, fragments ast.FragmentDefinitionList) string {
	document := &ast.QueryDocument{Operations: ast.OperationList{chosen}, Fragments: fragments}
	var text strings.Builder
	formatter.NewFormatter(&text, formatter.WithoutDescription()).FormatQueryDocument(document)
	return text.String()
}

// refusalOf turns an error of gqlparser into a refusal that says where it is.
func refusalOf(err error) error {
	problem := gqlerror.WrapIfUnwrapped(err)
	switch {
	case problem.Rule == rules.MaxIntrospectionDepth.Name:
		return fault.LimitExceeded.Errorf("the query is over the introspection depth limit")
	case len(problem.Path) > 0:
		return fault.BadInput.Errorf("%s: %s", problem.Path, problem.Message)
	case len(problem.Locations) > 0:
		at := problem.Locations[0]
		return fault.BadInput.Errorf("line %d, column %d: %s", at.Line, at.Column, problem.Message)
	default:
		return fault.BadInput.Errorf("%s", problem.Message)
	}
}
