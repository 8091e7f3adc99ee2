package telemetry

import (
	"context"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.opentelemetry.io/otel/attribute"
	exporter "go.opentelemetry.io/otel/exporters/prometheus"
	"go.opentelemetry.io/otel/metric"
	sdk "go.opentelemetry.io/otel/sdk/metric"
)

// readTimeout lets a service's gauges all fail within Prometheus's ten seconds.
const readTimeout = 2 * time.Second

// Metrics is what one service measures, and the handler that shows it to Prometheus.
// A label's value is a name from the code, except for the bounded names of the gateway's operations and subgraphs.
type Metrics struct {
	metric.Meter
	http.Handler

	readable metric.Int64ObservableGauge
}

// NewMetrics starts with those of the Go runtime and the process.
func NewMetrics() (*Metrics, error) {
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
	)
	reader, err := exporter.New(
		exporter.WithRegisterer(registry),
		exporter.WithNamespace("cortex"),
		exporter.WithoutScopeInfo(),
		exporter.WithoutTargetInfo(),
	)
	if err != nil {
		return nil, err
	}
	m := &Metrics{
		Meter:   sdk.NewMeterProvider(sdk.WithReader(reader)).Meter("cortex"),
		Handler: promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
	}
	m.readable, err = m.Int64ObservableGauge(
		"gauge_readable",
		metric.WithDescription("Whether the gauge's database or broker answered."),
	)
	return m, err
}

// Report gives a gauge its value for one set of labels.
type Report func(value float64, labels ...attribute.KeyValue)

// Gauge calls read at each scrape. A gauge that cannot be read would look like
// one with nothing to say, so gauge_readable tells the two apart.
func (m *Metrics) Gauge(name, help string, read func(context.Context, Report) error) error {
	gauge, err := m.Float64ObservableGauge(name, metric.WithDescription(help))
	if err != nil {
		return err
	}
	_, err = m.RegisterCallback(func(ctx context.Context, observer metric.Observer) error {
		ctx, cancel := context.WithTimeout(ctx, readTimeout)
		defer cancel()
		report := func(value float64, labels ...attribute.KeyValue) {
			observer.ObserveFloat64(gauge, value, metric.WithAttributes(labels...))
		}
		readable := int64(1)
		if err := read(ctx, report); err != nil {
			readable = 0
		}
		observer.ObserveInt64(m.readable, readable, metric.WithAttributes(attribute.String("gauge", name)))
		return nil
	}, gauge, m.readable)
	return err
}
