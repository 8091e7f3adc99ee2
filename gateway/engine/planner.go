package engine

import (
	"context"
	"fmt"

	"github.com/wundergraph/astjson"
	"github.com/wundergraph/graphql-go-tools/v2/pkg/ast"
	"github.com/wundergraph/graphql-go-tools/v2/pkg/astnormalization"
	"github.com/wundergraph/graphql-go-tools/v2/pkg/astparser"
	"github.com/wundergraph/graphql-go-tools/v2/pkg/astprinter"
	"github.com/wundergraph/graphql-go-tools/v2/pkg/asttransform"
	"github.com/wundergraph/graphql-go-tools/v2/pkg/astvalidation"
	"github.com/wundergraph/graphql-go-tools/v2/pkg/engine/plan"
	"github.com/wundergraph/graphql-go-tools/v2/pkg/engine/postprocess"
	"github.com/wundergraph/graphql-go-tools/v2/pkg/engine/resolve"
	"github.com/wundergraph/graphql-go-tools/v2/pkg/variablesvalidation"

	"cortex/gateway/operation"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/heap"
	"cortex/schema/composition"
)

// cachedOperationBytes is several times the length of all of the panel's operations.
const cachedOperationBytes = 128 << 10

// Planner plans the operations of one graph. It keeps only what can be shared. The library's normalizers, validators
// and planners hold state, so each operation gets its own.
type Planner struct {
	// An operation is checked against the clients' schema, and planned on the whole one, because a key or a required
	// field may be @inaccessible.
	client, whole *ast.Document
	config        plan.Configuration
	reserved      reservedNames
	plans         *heap.Cache[*resolve.GraphQLResponse]
}

// NewPlanner prepares a graph for [Engine.Execute]. A planner that is no longer used needs no closing.
func (e *Engine) NewPlanner(ctx context.Context, graph composition.Graph) (*Planner, error) {
	client, err := parseSchema(graph.ClientSchema)
	if err != nil {
		return nil, err
	}
	whole := client
	if graph.WholeSchema != "" {
		if whole, err = parseSchema(graph.WholeSchema); err != nil {
			return nil, err
		}
	}
	config, err := e.configure(ctx, graph, client)
	if err != nil {
		return nil, err
	}
	return &Planner{
		client:   client,
		whole:    whole,
		config:   config,
		reserved: findReservedNames(graph),
		plans:    heap.NewCache[*resolve.GraphQLResponse](cachedOperationBytes),
	}, nil
}

func parseSchema(sdl string) (*ast.Document, error) {
	document, report := astparser.ParseGraphqlDocumentString(sdl)
	if report.HasErrors() {
		return nil, fmt.Errorf("parse the composed graph: %w", &report)
	}
	if err := asttransform.MergeDefinitionWithBaseSchema(&document); err != nil {
		return nil, fmt.Errorf("add the built-in types: %w", err)
	}
	return &document, nil
}

// prepare returns the operation's plan and the variables to run it with.
//
// Plans are cached by the normalized operation, in which @skip and @include
// have been applied and every literal and default has become a variable. So a
// plan suits whoever gets it, and the cache holds nobody's values.
func (p *Planner) prepare(op operation.Operation) (*resolve.GraphQLResponse, *astjson.Value, error) {
	document, err := p.normalize(op)
	if err != nil {
		return nil, nil, err
	}
	variables, err := astjson.ParseBytes(document.Input.Variables)
	if err != nil {
		return nil, nil, redactedError("read the normalized variables", err)
	}
	text, err := astprinter.PrintString(document)
	if err != nil {
		return nil, nil, redactedError("print the normalized operation", err)
	}

	if cached, ok := p.plans.Get(text); ok {
		return cached, variables, nil
	}
	prepared, err := p.plan(text)
	if err != nil {
		return nil, nil, err
	}
	p.plans.Add(text, prepared)
	return prepared, variables, nil
}

func (p *Planner) normalize(op operation.Operation) (*ast.Document, error) {
	document, report := astparser.ParseGraphqlDocumentString(op.Document)
	document.Input.Variables = op.Variables
	if !report.HasErrors() {
		astnormalization.NewWithOpts(
			astnormalization.WithInlineFragmentSpreads(),
			astnormalization.WithRemoveFragmentDefinitions(),
			astnormalization.WithExtractVariables(),
			astnormalization.WithRemoveUnusedVariables(),
		).NormalizeOperation(&document, p.client, &report)
	}
	if !report.HasErrors() {
		astvalidation.DefaultOperationValidator().Validate(&document, p.client, &report)
	}
	if len(report.ExternalErrors) > 0 {
		return nil, fault.BadInput.Errorf("%s", report.ExternalErrors[0].Message)
	}
	if report.HasErrors() {
		return nil, redactedError("normalize the operation", report.InternalErrors[0])
	}

	options := variablesvalidation.VariablesValidatorOptions{DisableExposingVariablesContent: true}
	validator := variablesvalidation.NewVariablesValidator(options)
	if err := validator.Validate(&document, p.client, document.Input.Variables); err != nil {
		return nil, fault.BadInput.Errorf("%v", err)
	}
	return &document, nil
}

// plan parses the text anew, because a plan keeps its document alive and the
// client's own still holds the literals.
func (p *Planner) plan(normalized string) (*resolve.GraphQLResponse, error) {
	fresh, err := plan.NewPlanner(p.config)
	if err != nil {
		return nil, fmt.Errorf("new planner: %w", err)
	}
	document, report := astparser.ParseGraphqlDocumentString(normalized)
	p.reserved.prefixAliases(&document)
	planned, ok := fresh.Plan(&document, p.whole, "", &report).(*plan.SynchronousResponsePlan)
	if !ok || report.HasErrors() {
		return nil, redactedError("plan the operation", &report)
	}
	postprocess.NewProcessor().Process(planned)
	restoreAliases(planned.Response.Data, map[*resolve.Field]bool{})
	return planned.Response, nil
}
