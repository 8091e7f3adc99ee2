package gateway

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func (f *fixture) scrape() string {
	recorder := httptest.NewRecorder()
	f.metrics.ServeHTTP(recorder, httptest.NewRequestWithContext(f.t.Context(), http.MethodGet, "/metrics", nil))
	return recorder.Body.String()
}

func TestAnOperationIsMeasuredAndTracedWithoutItsValues(t *testing.T) {
	t.Parallel()
	f, scores := startWithScores(t, time.Minute)
	scores.become(answering(http.StatusBadGateway, "segredo"))

	f.ask(`query Scores($after: String) { segredo: leads(after: $after, filter: {stage: "segredo"}) {
		nodes { person { score } } } }`, object{"after": "segredo"})

	spans := f.spans.Ended()
	require.Len(t, spans, 3)
	for i, name := range []string{"fetch tracking", "fetch scores", "query Scores"} {
		require.Equal(t, name, spans[i].Name())
		require.Equal(t, spans[2].SpanContext().TraceID(), spans[i].SpanContext().TraceID())
		require.NotContains(t, fmt.Sprint(spans[i].Attributes(), spans[i].Status(), spans[i].Events()), "segredo")
	}
	for i, subgraph := range []*service{f.tracking, scores} {
		require.Contains(t, subgraph.requests()[0].Header.Get("Traceparent"), spans[i].SpanContext().SpanID().String())
	}

	f.ask(`query segredo { segredo }`, nil)
	metrics := f.scrape()
	for _, line := range []string{
		`cortex_graph_operation_duration_seconds_count{operation="Scores",outcome="UNAVAILABLE",type="query"} 1`,
		`cortex_graph_operation_duration_seconds_count{operation="(unknown)",outcome="BAD_INPUT",type="(unknown)"} 1`,
		`cortex_graph_fetch_duration_seconds_count{outcome="OK",subgraph="tracking"} 1`,
		`cortex_graph_fetch_duration_seconds_count{outcome="UNAVAILABLE",subgraph="scores"} 1`,
	} {
		require.Contains(t, metrics, line)
	}
	require.NotContains(t, metrics, "segredo")
	require.NotContains(t, f.send(http.MethodGet, "/metrics", nil).Body.String(), "cortex_graph")
}
