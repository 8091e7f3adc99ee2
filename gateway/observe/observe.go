// Package observe measures and traces the gateway's operations, and their fetches from subgraphs. Of what a client
// sends, it keeps only the operation's name: never its text, its variables or the words of an error.
package observe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/trace"

	"cortex/internal/platform/fault"
)

// The outcomes that are not the code of an error.
const (
	outcomeOK       = "OK"
	outcomeCanceled = "CANCELED"
	outcomeInternal = "INTERNAL"
)

// Observer is safe for concurrent use.
type Observer struct {
	tracer              trace.Tracer
	operations, fetches metric.Float64Histogram
	names               nameLabels
}

// New registers the gateway's metrics.
func New(meter metric.Meter, tracer trace.Tracer) (*Observer, error) {
	histogram := func(name, help string) (metric.Float64Histogram, error) {
		return meter.Float64Histogram(name, metric.WithUnit("s"), metric.WithDescription(help),
			metric.WithExplicitBucketBoundaries(0.005, 0.025, 0.1, 0.25, 1, 5))
	}
	operations, err := histogram("graph_operation_duration", "The time to answer an operation.")
	if err != nil {
		return nil, fmt.Errorf("register the metric of operations: %w", err)
	}
	fetches, err := histogram("graph_fetch_duration", "The time that one call to a subgraph takes.")
	if err != nil {
		return nil, fmt.Errorf("register the metric of fetches: %w", err)
	}
	return &Observer{tracer: tracer, operations: operations, fetches: fetches}, nil
}

// Operation is one that is being answered.
type Operation struct {
	observer   *Observer
	span       trace.Span
	began      time.Time
	name, kind string
}

// StartOperation begins a trace. A client's own traceparent is ignored, so that no client decides what is sampled.
func (o *Observer) StartOperation(ctx context.Context) (context.Context, *Operation) {
	ctx, span := o.tracer.Start(ctx, "operation", trace.WithSpanKind(trace.SpanKindServer))
	return ctx, &Operation{observer: o, span: span, began: time.Now(), name: nameUnknown, kind: nameUnknown}
}

// Identify names an operation, once it is known to be valid.
func (op *Operation) Identify(name string, isMutation bool) {
	op.name = op.observer.names.labelFor(name)
	op.kind = "query"
	if isMutation {
		op.kind = "mutation"
	}
}

// Finish takes the error that kept the operation from giving data, or else the first error in its answer, if any.
func (op *Operation) Finish(ctx context.Context, err error) {
	op.span.SetName(op.kind + " " + op.name)
	labels := []attribute.KeyValue{attribute.String("operation", op.name), attribute.String("type", op.kind)}
	finish(ctx, op.span, op.observer.operations, op.began, err, labels...)
}

// StartFetch begins a call to a subgraph. The function that it returns takes the call's failure, if any.
func (o *Observer) StartFetch(ctx context.Context, subgraph string) (context.Context, func(error)) {
	began := time.Now()
	ctx, span := o.tracer.Start(ctx, "fetch "+subgraph, trace.WithSpanKind(trace.SpanKindClient))
	return ctx, func(err error) { finish(ctx, span, o.fetches, began, err, attribute.String("subgraph", subgraph)) }
}

func finish(
	ctx context.Context,
	span trace.Span,
	duration metric.Float64Histogram,
	began time.Time,
	err error,
	labels ...attribute.KeyValue,
) {
	outcome := outcomeOf(err)
	labels = append(labels, attribute.String("outcome", outcome))
	span.SetAttributes(labels...)
	if err != nil {
		span.SetStatus(codes.Error, outcome)
	}
	span.End()
	duration.Record(ctx, time.Since(began).Seconds(), metric.WithAttributes(labels...))
}

func outcomeOf(err error) string {
	switch {
	case err == nil:
		return outcomeOK
	case errors.Is(err, context.Canceled):
		return outcomeCanceled
	default:
		return cmp.Or(string(fault.KindOf(err)), outcomeInternal)
	}
}
