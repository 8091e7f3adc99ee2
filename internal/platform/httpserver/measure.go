package httpserver

import (
	"context"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"
)

// Measure times a chi router's answers, by status and by the route's pattern: its URL may hold a secret.
func Measure(meter metric.Meter, router http.Handler) http.Handler {
	// It fails only for an invalid name, and measures even then.
	duration, _ := meter.Float64Histogram(
		"http_request_duration",
		metric.WithUnit("s"),
		metric.WithDescription("The time to answer a request."),
		metric.WithExplicitBucketBoundaries(0.005, 0.025, 0.1, 0.25, 1, 5),
	)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		began := time.Now()
		route := chi.NewRouteContext()
		answer := middleware.NewWrapResponseWriter(w, r.ProtoMajor)

		router.ServeHTTP(answer, r.WithContext(context.WithValue(r.Context(), chi.RouteCtxKey, route)))

		labels := metric.WithAttributes(
			attribute.String("route", route.RoutePattern()),
			attribute.Int("status", answer.Status()),
		)
		duration.Record(r.Context(), time.Since(began).Seconds(), labels)
	})
}
