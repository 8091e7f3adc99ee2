package e2e_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/app"
	"cortex/internal/demo"
	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/tracking/edge"
	"cortex/tests/e2e"
)

// crowdedEdge is an edge that stores nothing until [crowdedEdge.drain], so that every request is either waiting or
// refused.
type crowdedEdge struct {
	t        *testing.T
	edge     *edge.Edge
	handler  http.Handler
	admitted []<-chan int
}

func newCrowdedEdge(t *testing.T, cortex *e2e.Cortex) *crowdedEdge {
	t.Helper()
	stalled := stalledEdge(t, cortex)
	return &crowdedEdge{t: t, edge: stalled, handler: stalled.Handler()}
}

// offer returns the status of a request that is answered, or zero for one that is waiting to be stored.
func (c *crowdedEdge) offer(request *http.Request) int {
	c.t.Helper()
	status, before := make(chan int, 1), c.edge.Writer.Waiting()
	go func() {
		answer := httptest.NewRecorder()
		c.handler.ServeHTTP(answer, request)
		status <- answer.Code
	}()
	teststack.Await(c.t, "an answer, or a place in the queue", func() bool {
		return len(status) > 0 || c.edge.Writer.Waiting() > before
	})
	if len(status) > 0 {
		return <-status
	}
	c.admitted = append(c.admitted, status)
	return 0
}

// flood offers requests until one is refused, and returns how many are waiting.
func (c *crowdedEdge) flood(next func() *http.Request) int {
	c.t.Helper()
	for count := range 1000 {
		if status := c.offer(next()); status != 0 {
			require.Equal(c.t, http.StatusServiceUnavailable, status)
			return count
		}
	}
	c.t.Fatal("the flood was never refused")
	return 0
}

// drain starts the writer, and requires that everything that was waiting is stored.
func (c *crowdedEdge) drain() {
	c.t.Helper()
	teststack.Go(c.t, c.edge.Writer.Run)
	for _, status := range c.admitted {
		require.Equal(c.t, http.StatusOK, <-status)
	}
}

func (c *crowdedEdge) post(route, body string) *http.Request {
	request := httptest.NewRequestWithContext(c.t.Context(), http.MethodPost, route, strings.NewReader(body))
	request.Header.Set("User-Agent", demo.BrowserAgent)
	return request
}

// floodPadding makes a body nearly as large as is allowed, so that few requests fill a route.
var floodPadding = strings.Repeat(" ", 250<<10)

func (c *crowdedEdge) pageView(tenant *e2e.Tenant, padding string) *http.Request {
	const body = `{"write_key": %q, "events": [{"type": "page_view", "client_event_id": %q}]%s}`
	return c.post("/collect", fmt.Sprintf(body, tenant.WriteKey, uuid.New(), padding))
}

func (c *crowdedEdge) form(tenant *e2e.Tenant, padding string) *http.Request {
	const body = `{"write_key": %q, "client_event_id": %q, "fields": {"curso": "Direito"}%s}`
	return c.post("/forms", fmt.Sprintf(body, tenant.WriteKey, uuid.New(), padding))
}

func (c *crowdedEdge) hook(tenant *e2e.Tenant) *http.Request {
	return c.post("/hooks/forms/"+path.Base(tenant.FormHook), fmt.Sprintf("email=%s@example.com", teststack.Unique()))
}

func TestAFloodOfPageViewsCostsNoFormAndNoOtherTenantsPageView(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	crowded, flooded, other := newCrowdedEdge(t, cortex), cortex.Tenant, cortex.Other

	pageViews := crowded.flood(func() *http.Request { return crowded.pageView(flooded, floodPadding) })

	for _, tenant := range []*e2e.Tenant{flooded, other} {
		require.Zero(t, crowded.offer(crowded.form(tenant, "")))
		require.Zero(t, crowded.offer(crowded.hook(tenant)))
	}
	require.Zero(t, crowded.offer(crowded.pageView(other, floodPadding)))
	malformed := crowded.pageView(flooded, floodPadding+"not JSON")
	require.Equal(t, http.StatusServiceUnavailable, crowded.offer(malformed), "it is refused before it is parsed")

	pageViews += crowded.flood(func() *http.Request { return crowded.pageView(flooded, "") })
	foreign := crowded.form(flooded, "")
	foreign.Header.Set("Origin", "https://elsewhere.example")
	require.Equal(t, http.StatusForbidden, crowded.offer(foreign), "the note of a refusal is shed with the page views")

	crowded.drain()
	for _, tenant := range []*e2e.Tenant{flooded, other} {
		require.Equal(t, 2, cortex.Count(facts.Tracking, "submissions WHERE tenant_id = $1", tenant.ID))
	}
	require.Equal(t, pageViews+1, cortex.Count(facts.Tracking, "events WHERE event_type = 'page_view'"))
}

func TestAFloodOfFormsCostsNoWebhookAndNoOtherTenantsForm(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	crowded, flooded, other := newCrowdedEdge(t, cortex), cortex.Tenant, cortex.Other

	// Its senders hang up at once, which neither frees their room nor loses their forms.
	gone, hangUp := context.WithCancel(t.Context())
	hangUp()
	forms := crowded.flood(func() *http.Request { return crowded.form(flooded, floodPadding).WithContext(gone) })
	require.Positive(t, forms)

	require.Zero(t, crowded.offer(crowded.hook(flooded)))
	require.Zero(t, crowded.offer(crowded.hook(other)))
	require.Zero(t, crowded.offer(crowded.form(other, floodPadding)))
	require.Zero(t, crowded.offer(crowded.pageView(other, "")))

	crowded.drain()
	require.Equal(t, forms+1, cortex.Count(facts.Tracking, "submissions WHERE tenant_id = $1", flooded.ID))
	require.Equal(t, 2, cortex.Count(facts.Tracking, "submissions WHERE tenant_id = $1", other.ID))
}

func TestAnAddressThatSpendsItsRateOnOneTenantOrOnGuessesKeepsItForAnother(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t, func(settings *app.Settings) { settings.Edge.RateLimit = 2 })
	spend := func(send func() e2e.Response) {
		statuses := e2e.Together(10, func(int) int { return send().Status })
		require.Contains(t, statuses, http.StatusTooManyRequests)
	}
	guesser := cortex.NewBrowser()
	guesser.WriteKey = "wk_guess"

	spend(func() e2e.Response { return cortex.NewBrowser().PostForm(Form{"curso": "Direito"}) })
	spend(func() e2e.Response { return guesser.PostForm(Form{"curso": "Direito"}) })
	spend(func() e2e.Response { return e2e.Post(t, cortex.FormHook+"guess", nil, "curso=Direito") })

	cortex.Other.NewBrowser().Send(Form{"curso": "Direito"})
	require.Equal(t, http.StatusOK, cortex.Other.Hook(urlencoded, "curso=Direito").Status)
}
