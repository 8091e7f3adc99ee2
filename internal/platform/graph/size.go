package graph

import (
	"context"
	"io"
	"reflect"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"cortex/internal/platform/admission"
)

// Limits are those of the gate that the subgraphs of one process share. With the gateway's, they keep
// `cortex serve all` under 512 MB. The wait leaves time to answer before the gateway gives up.
var Limits = admission.Limits{
	Requests: 48 << 20,
	Small:    32 << 20, MaxSmall: 4 << 20,
	Large: 184 << 20, MaxLarge: 176 << 20,
	Wait: 4 * time.Second,
}

// These say roughly how much memory the parts of an operation take.
const (
	// baseBytes lets most operations finish within their first claim.
	baseBytes = 128 << 10
	// bytesPerBodyByte is for the variables, once decoded.
	bytesPerBodyByte = 24
	// bytesPerCost is a guess at a field's part of everything below, and of the rows that are read for it.
	bytesPerCost = 160
	// bytesPerObject and bytesPerField are for what gqlgen keeps until it writes the answer.
	bytesPerObject = 192
	bytesPerField  = 48
	// bytesPerAnswerByte allows for the answer's buffer growing.
	bytesPerAnswerByte = 2
)

// countObjects counts the objects that a field returns before gqlgen builds them, so `__typename`, which passes
// through no middleware, counts too. It also resolves nothing more once the operation has been stopped.
func countObjects(ctx context.Context, next graphql.Resolver) (any, error) {
	field := graphql.GetFieldContext(ctx)
	if len(field.Field.Selections) == 0 && !field.IsResolver {
		return next(ctx)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	result, err := next(ctx)
	if err != nil || len(field.Field.Selections) == 0 {
		return result, err
	}

	objects := 1
	if value := reflect.ValueOf(result); value.Kind() == reflect.Slice {
		objects = value.Len()
	}
	fields := graphql.CollectFields(graphql.GetOperationContext(ctx), field.Field.Selections, nil)
	return result, admission.Use(ctx, int64(objects*(bytesPerObject+len(fields)*bytesPerField)))
}

// countAnswer counts the bytes of a root field as they are written. An alias or a text that is repeated in every row
// takes no memory until then.
func countAnswer(ctx context.Context, next graphql.RootResolver) graphql.Marshaler {
	value := next(ctx)
	if value == graphql.Null || value == graphql.RequiredNull { // gqlgen knows these two by their identity
		return value
	}
	return graphql.WriterFunc(func(w io.Writer) {
		defer func() {
			if cause := recover(); cause != nil && cause != (stopWriting{}) {
				panic(cause)
			}
		}()
		counted := &countedWriter{ctx: ctx, out: w}
		value.MarshalGQL(counted)
	})
}

// stopWriting is the panic that ends a write, since gqlgen's marshalers ignore their writer's errors.
type stopWriting struct{}

type countedWriter struct {
	ctx context.Context
	out io.Writer
	// uncounted saves asking the claim about each of many small writes.
	uncounted int
}

func (w *countedWriter) Write(p []byte) (int, error) {
	w.count(len(p))
	return w.out.Write(p)
}

func (w *countedWriter) WriteString(s string) (int, error) {
	w.count(len(s))
	return io.WriteString(w.out, s)
}

func (w *countedWriter) count(bytes int) {
	w.uncounted += bytes
	if w.uncounted < 4<<10 {
		return
	}
	if admission.Use(w.ctx, int64(w.uncounted)*bytesPerAnswerByte) != nil || w.ctx.Err() != nil {
		panic(stopWriting{})
	}
	w.uncounted = 0
}
