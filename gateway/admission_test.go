package gateway

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/platform/fault"
)

const costlyQuery = `{ leads(first: 200) { nodes { events(first: 200) { nodes { id type url referrer sourceRef metadata
	redactions occurredAt session { id startedAt lastSeenAt robot
	campaign { source medium name term content id } } } } } } }`

func TestCostlyQueriesRunOneAtATimeAndHoldUpNoOrdinaryPage(t *testing.T) {
	t.Parallel()
	f := start(t)
	running := make(chan context.Context, 20)
	f.tracking.become(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == f.viewer {
			trackingGraph().ServeHTTP(w, r)
			return
		}
		running <- r.Context()
		hanging(w, r)
	})
	ctx, leave := context.WithCancel(t.Context())
	var crowd sync.WaitGroup
	for range cap(running) {
		body := strings.NewReader(encode(t, object{"query": costlyQuery}))
		request := httptest.NewRequestWithContext(ctx, http.MethodPost, "/graphql", body)
		request.Header = http.Header{"Content-Type": {mediaJSON}, "Authorization": {f.admin}}
		crowd.Go(func() { f.handler.ServeHTTP(httptest.NewRecorder(), request) })
	}
	first := <-running

	f.ask(leadNames, nil, "Authorization", f.viewer).is(maskedNames)
	require.Empty(t, running)

	leave()
	crowd.Wait()
	<-first.Done()
	require.NotContains(t, f.logs.String(), "unavailable")
}

func TestATenantWhoseRequestsFillItsShareIsToldToComeBack(t *testing.T) {
	t.Parallel()
	f := start(t)
	// Each of these has sent most of a body, and the gateway is waiting for the rest.
	var crowd sync.WaitGroup
	defer crowd.Wait()
	padding := strings.Repeat(" ", maxRequestBytes-(32<<10)-1)
	for range limits.Requests / 2 / maxRequestBytes {
		body, sender := io.Pipe()
		defer sender.Close()
		crowd.Go(
			func() { f.send(http.MethodPost, "/graphql", body, "Content-Type", mediaJSON, "Authorization", f.admin) },
		)
		for _, text := range []string{padding, " "} { // the second is taken only once the first has been counted
			_, err := io.WriteString(sender, text)
			require.NoError(t, err)
		}
	}

	refused := f.ask(leadNames, nil, "Accept", mediaGraphQL)

	require.Equal(
		t,
		"busy",
		refused.fails(http.StatusServiceUnavailable, fault.Unavailable).Errors[0].Extensions.Reason,
	)
	require.NotEmpty(t, refused.Header().Get("Retry-After"))
	f.ask(leadNames, nil, "Authorization", f.viewer).is(maskedNames)
}

// leadsAnswer is tracking's answer with this many leads, which all have one property.
func leadsAnswer(count int) string {
	nodes := make([]string, count)
	for i := range nodes {
		nodes[i] = fmt.Sprintf(`{"id":"l%d","property":{"__typename":"DigitalProperty","id":"d1"}}`, i)
	}
	return `{"data":{"leads":{"nodes":[` + strings.Join(nodes, ",") + `]}}}`
}

func TestAnAnswerThatWouldNotFitInMemoryIsRefused(t *testing.T) {
	t.Parallel()
	f := start(t)
	refused := func(query string) {
		t.Helper()
		require.Equal(
			t,
			"too_large",
			f.ask(query, nil).fails(http.StatusOK, fault.LimitExceeded).Errors[0].Extensions.Reason,
		)
	}

	// One long name is fetched once, and would be written in every row.
	f.tracking.become(answering(http.StatusOK, leadsAnswer(200)))
	f.institutional.become(answering(http.StatusOK,
		`{"data":{"_entities":[{"__typename":"DigitalProperty","name":"`+strings.Repeat("x", 2<<20)+`"}]}}`))
	refused(`{ leads { nodes { id property { name } } } }`)

	// Each of these values is two bytes of text, and far more once it is parsed.
	f.tracking.become(answering(http.StatusOK,
		`{"data":{"lead":{"events":{"nodes":[{"metadata":[0`+strings.Repeat(",0", 3_000_000)+`]}]}}}}`))
	refused(`{ lead(id: "l") { events { nodes { metadata } } } }`)
}

func TestOneFailureInEveryRowIsOneError(t *testing.T) {
	t.Parallel()
	f := start(t)
	errs := make([]string, 200)
	for i := range errs {
		errs[i] = fmt.Sprintf(
			`{"message":"no","path":["leads","nodes",%d,"events"],"extensions":{"code":"UNAVAILABLE"}}`,
			i,
		)
	}
	f.tracking.become(answering(http.StatusOK, `{"data":null,"errors":[`+strings.Join(errs, ",")+`]}`))

	f.ask(`{ leads { nodes { events { nodes { id } } } } }`, nil).fails(http.StatusOK, fault.Unavailable)
}
