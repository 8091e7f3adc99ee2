// Package operation admits GraphQL requests: it parses them, holds them to the
// gateway's limits and validates them, cheapest check first. The federation
// engine validates only what is left once it has expanded the fragments and
// applied @skip, which is too late for both purposes.
package operation

import (
	"cmp"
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
)

// Request is what a client asks for. Numbers in Variables are [json.Number].
type Request struct {
	Query         string         `json:"query"`
	OperationName string         `json:"operationName"`
	Variables     map[string]any `json:"variables"`
}

// Operation is a request that is valid and within the limits.
type Operation struct {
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
type Schema struct{ types *ast.Schema }

// NewSchema reads a graph's SDL.
func NewSchema(sdl string) (*Schema, error) {
	types, err := gqlparser.LoadSchema(&ast.Source{Input: sdl})
	if err != nil {
		return nil, fmt.Errorf("load the graph: %w", err)
	}
	return &Schema{types}, nil
}

// Admit returns the request's operation, or refuses it as [fault.BadInput] or
// [fault.LimitExceeded]. It reserves the memory for validation in ctx's [admission] claim.
func (s *Schema) Admit(ctx context.Context, request Request) (Operation, error) {
	source := &ast.Source{Input: request.Query}
	if err := cmp.Or(checkText(source), checkVariables(request.Variables)); err != nil {
		return Operation{}, err
	}
	document, err := parser.ParseQuery(source)
	if err != nil {
		return Operation{}, invalid(err)
	}
	planning, err := expansionLimits.Check(document)
	if err != nil {
		return Operation{}, err
	}
	if err := admission.Reserve(ctx, planning); err != nil {
		return Operation{}, err
	}
	if problems := validator.ValidateWithRules(s.types, document, nil); len(problems) > 0 {
		return Operation{}, invalid(problems[0])
	}
	chosen, err := choose(document, request.OperationName)
	if err != nil {
		return Operation{}, err
	}
	if _, err := validator.VariableValues(s.types, chosen, request.Variables); err != nil {
		return Operation{}, invalid(err)
	}
	variables, err := encodeVariables(chosen.VariableDefinitions, request.Variables)
	if err != nil {
		return Operation{}, err
	}
	m := &meter{variables: variables}
	cost, err := m.cost(chosen.SelectionSet)
	if err != nil {
		return Operation{}, err
	}
	op, err := isolate(chosen, document.Fragments, variables)
	op.Memory = max(planning, m.memory(cost))
	return op, err
}

func choose(document *ast.QueryDocument, name string) (*ast.OperationDefinition, error) {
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

func isolate(
	chosen *ast.OperationDefinition,
	fragments ast.FragmentDefinitionList,
	values map[string]json.RawMessage,
) (Operation, error) {
	variables, err := json.Marshal(values)
	if err != nil {
		return Operation{}, fmt.Errorf("encode the variables: %w", err)
	}

	var text strings.Builder
	formatter.NewFormatter(&text, formatter.WithoutDescription()).
		FormatQueryDocument(&ast.QueryDocument{Operations: ast.OperationList{chosen}, Fragments: fragments})
	return Operation{Mutation: chosen.Operation == ast.Mutation, Document: text.String(), Variables: variables}, nil
}

// invalid turns an error of gqlparser into a refusal that says where it is.
func invalid(err error) error {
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
