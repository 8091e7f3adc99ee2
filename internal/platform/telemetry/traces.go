package telemetry

import (
	"cmp"
	"context"
	"net/url"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
	"go.opentelemetry.io/otel/trace/noop"

	"cortex/internal/platform/fault"
)

// Traces says where spans go. A span holds ids and names, and no value that anybody typed.
type Traces struct {
	URL   string  `env:"URL" form:"web" doc:"An OpenTelemetry collector's OTLP/HTTP address, such as http://collector:4318. Without it there are no traces"`
	Ratio float64 `env:"RATIO" doc:"The share of forms and graph operations that are traced"`
}

// Tracer returns a service's tracer, and the function that sends its last spans.
// A collector that is slow or away costs spans, and never delays the work.
func (t Traces) Tracer(ctx context.Context, service string) (_ trace.Tracer, flush func(), err error) {
	if t.URL == "" {
		return noop.Tracer{}, func() {}, nil
	}
	endpoint, err := url.JoinPath(t.URL, "v1/traces")
	if err != nil {
		return nil, nil, err
	}
	exporter, err := otlptracehttp.New(ctx, otlptracehttp.WithEndpointURL(endpoint))
	if err != nil {
		return nil, nil, err
	}
	provider := sdk.NewTracerProvider(
		sdk.WithBatcher(exporter),
		sdk.WithSampler(sdk.ParentBased(sdk.TraceIDRatioBased(t.Ratio))),
		sdk.WithResource(resource.NewSchemaless(attribute.String("service.name", "cortex-"+service))),
	)
	return provider.Tracer("cortex"), func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), readTimeout)
		defer cancel()
		_ = provider.Shutdown(ctx) // lost spans are no reason for a failed exit
	}, nil
}

// TraceParent is a span's address as W3C Trace Context spells it. It is empty for work that is not traced.
type TraceParent string

const traceParentKey = "traceparent"

// ParentIn returns the span in ctx, to be stored or sent with the work that follows from it.
func ParentIn(ctx context.Context) TraceParent {
	if !trace.SpanContextFromContext(ctx).IsSampled() {
		return ""
	}
	carrier := propagation.MapCarrier{}
	propagation.TraceContext{}.Inject(ctx, carrier)
	return TraceParent(carrier[traceParentKey])
}

// Continue starts a child of that span. It never starts a trace: without a parent, the span records nothing.
func (p TraceParent) Continue(
	ctx context.Context,
	tracer trace.Tracer,
	name string,
	options ...trace.SpanStartOption,
) (context.Context, trace.Span) {
	ctx = propagation.TraceContext{}.Extract(ctx, propagation.MapCarrier{traceParentKey: string(p)})
	if !trace.SpanContextFromContext(ctx).IsValid() {
		return ctx, noop.Span{}
	}
	return tracer.Start(ctx, name, options...)
}

// End ends a span. Of an error it keeps only the kind, since the text might quote its input.
func End(span trace.Span, err error) {
	if err != nil {
		span.SetStatus(codes.Error, cmp.Or(string(fault.KindOf(err)), "INTERNAL"))
	}
	span.End()
}
