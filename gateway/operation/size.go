package operation

import (
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/lexer"

	"cortex/internal/platform/fault"
	"cortex/internal/platform/graph"
)

// These limits bound the gateway's own work. For scale, the standard
// introspection query is 15 fields deep and expands to about 230 selections.
const (
	maxQueryBytes = 100 << 10
	maxNameBytes  = 256 // an alias is repeated in every row of the answer
	maxTokens     = 10_000
	maxNesting    = 64 // brackets of any kind in the query; lists and objects in the variables
	maxValues     = 10_000
)

var expansionLimits = graph.Expansion{
	MaxDepth:      20,
	MaxSelections: 1_000,
	MaxAliases:    200, // each can be a fetch of its own, and planning is worse than linear in fetches
}

// checkText bounds what the parser will be given. It leaves syntax errors to
// the parser, which stops at the same place.
func checkText(source *ast.Source) error {
	if len(source.Input) > maxQueryBytes {
		return fault.LimitExceeded.Errorf("the query is over the size limit of %d bytes", maxQueryBytes)
	}
	tokens := lexer.New(source)
	nesting := 0
	for range maxTokens + 1 {
		token, err := tokens.ReadToken()
		if err != nil {
			return nil //nolint:nilerr // the parser reports it
		}
		switch token.Kind {
		case lexer.EOF:
			return nil
		case lexer.BraceL, lexer.BracketL, lexer.ParenL:
			nesting++
		case lexer.BraceR, lexer.BracketR, lexer.ParenR:
			nesting--
		default:
		}
		if token.Kind == lexer.Name && len(token.Value) > maxNameBytes {
			return fault.LimitExceeded.Errorf("a name in the query is over the length limit of %d", maxNameBytes)
		}
		if nesting > maxNesting {
			return fault.LimitExceeded.Errorf("the query is over the nesting limit of %d", maxNesting)
		}
	}
	return fault.LimitExceeded.Errorf("the query is over the limit of %d tokens", maxTokens)
}

// checkVariables bounds the nesting and the number of values. It walks a level at a time, so it needs no recursion.
func checkVariables(variables map[string]any) error {
	level := []any{variables}
	values := 0
	for nesting := 0; len(level) > 0; nesting++ {
		if nesting > maxNesting {
			return fault.LimitExceeded.Errorf("the variables are over the nesting limit of %d", maxNesting)
		}
		var next []any
		for _, value := range level {
			switch value := value.(type) {
			case []any:
				next = append(next, value...)
			case map[string]any:
				for _, member := range value {
					next = append(next, member)
				}
			}
		}
		values += len(next)
		if values > maxValues {
			return fault.LimitExceeded.Errorf("the variables are over the limit of %d values", maxValues)
		}
		level = next
	}
	return nil
}
