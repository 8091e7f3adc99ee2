package graph

import (
	"context"
	"slices"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"cortex/internal/platform/fault"
)

// checkArguments refuses two mistakes of a caller's that gqlgen would let through,
// or report as its own: a null variable for an argument that has a default but
// cannot be null, and a key that names no entity.
func checkArguments(schema *ast.Schema) graphql.FieldMiddleware {
	return func(ctx context.Context, next graphql.Resolver) (any, error) {
		field := graphql.GetFieldContext(ctx)
		for _, argument := range field.Field.Arguments {
			if argument.Value.Kind != ast.Variable || !argument.Value.ExpectedType.NonNull {
				continue
			}
			if value, given := graphql.GetOperationContext(ctx).Variables[argument.Value.Raw]; given && value == nil {
				return nil, fault.BadInput.Errorf("%s cannot be null", argument.Name)
			}
		}

		keys, _ := field.Args["representations"].([]map[string]any)
		for _, key := range keys {
			name, _ := key["__typename"].(string)
			if _, err := UnmarshalID(key["id"]); err != nil || !slices.Contains(schema.Types["_Entity"].Types, name) {
				return nil, fault.BadInput.Errorf(
					"each representation needs an entity's __typename, and a UUID as its id",
				)
			}
		}
		return next(ctx)
	}
}
