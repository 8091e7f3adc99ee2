package graph

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"cortex/internal/platform/fault"
)

const internalCode = "INTERNAL"

var errInternal = &fault.Error{Kind: internalCode, Message: "internal error"}

// presenter gives every error a code. A refusal keeps its message; anything
// unforeseen goes to the log, and the caller learns only that it happened.
// It drops an error that repeats another, and those of an operation that was stopped, which gets one error instead.
func presenter(log *slog.Logger) graphql.ErrorPresenterFunc {
	return func(ctx context.Context, err error) *gqlerror.Error {
		if ctx.Err() != nil {
			return nil //nolint:nilerr // nil tells gqlgen to drop the error
		}
		presented := *graphql.DefaultErrorPresenter(ctx, err)
		refusal := refusalFor(ctx, err, &presented)
		presented.Message = refusal.Message
		presented.Extensions = extensionsOf(refusal)

		failures, isCounted := ctx.Value(failuresKey{}).(*Failures)
		if isCounted && !failures.IsNew(presented.Message, steps(presented.Path)) {
			return nil
		}
		if refusal.Kind == internalCode || refusal.Kind == fault.Unavailable {
			log.ErrorContext(ctx, "resolver failed", "error", errors.Unwrap(&presented))
		}
		return &presented
	}
}

// refusalFor returns what the caller is told of an error that gqlgen has located.
func refusalFor(ctx context.Context, err error, located *gqlerror.Error) *fault.Error {
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		return refusal
	}
	field := graphql.GetFieldContext(ctx)
	if field != nil && !inArgument(located.Path, field) {
		return errInternal
	}
	// The operation did not parse or validate, or an argument's value was wrong.
	return &fault.Error{Kind: fault.BadInput, Message: located.Message}
}

// refuse answers a whole operation with one error. Only the text of a [fault.Error] is shown.
func refuse(err error) *graphql.Response {
	refusal, ok := errors.AsType[*fault.Error](err)
	if !ok {
		refusal = errInternal
	}
	return &graphql.Response{Errors: gqlerror.List{{Message: refusal.Message, Extensions: extensionsOf(refusal)}}}
}

func extensionsOf(refusal *fault.Error) map[string]any {
	if refusal.Reason == "" {
		return map[string]any{"code": refusal.Kind}
	}
	return map[string]any{"code": refusal.Kind, "reason": refusal.Reason, "values": refusal.Values}
}

// steps spells a path as [Failures.IsNew] takes it.
func steps(path ast.Path) []any {
	return Map(path, func(step ast.PathElement) any {
		if name, ok := step.(ast.PathName); ok {
			return string(name)
		}
		return step
	})
}

func recovered(_ context.Context, cause any) error {
	return fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
}

// inArgument reports whether gqlgen's error is about the value given for one of the field's arguments.
func inArgument(path ast.Path, field *graphql.FieldContext) bool {
	depth := len(field.Path())
	if len(path) <= depth {
		return false
	}
	name, _ := path[depth].(ast.PathName)
	return field.Field.Definition.Arguments.ForName(string(name)) != nil
}
