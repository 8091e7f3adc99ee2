package graph

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"cortex/internal/platform/token"
)

type callerKey struct{}

// Caller returns who sent the operation that ctx belongs to.
func Caller(ctx context.Context) token.Caller {
	caller, _ := ctx.Value(callerKey{}).(token.Caller) // the zero caller has no tenant and no permission
	return caller
}

// Can implements the @can directive.
func Can(ctx context.Context, _ any, next graphql.Resolver, permission *string, or []string) (any, error) {
	if permission != nil {
		if err := Caller(ctx).Require(*permission, or...); err != nil {
			return nil, err
		}
	}
	return next(ctx)
}
