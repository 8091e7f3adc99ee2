package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/demo"
	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
)

// One story, because starting the servers costs seconds.
func TestNothingAcknowledgedIsLostToAnyFault(t *testing.T) {
	teststack.SkipIfShort(t)
	t.Parallel()
	c := &cluster{dir: t.TempDir()}
	t.Cleanup(func() { require.NoError(t, c.stop(context.WithoutCancel(t.Context()))) })
	require.NoError(t, c.start(t.Context()))
	r, err := newRun(t.Context(), c, short, 1, log.New(t.Output(), "", log.Ltime))
	require.NoError(t, err)
	t.Cleanup(r.close)

	requireDrain(t, r)
	requireCaptureWithoutTheBroker(t, r)
	requireRefusalWithoutTheDatabase(t, r)

	require.NoError(t, r.play(t.Context()))
	require.Positive(t, r.ledger.retries[noAnswer], "the visitors must have met the faults")

	require.Positive(t, r.lost.Load(), "the queues must have had something to lose")
	requireEachCheckCanFail(t, r)
}

// requireDrain has a whole visit in flight, with only the bodies unsent, when an edge gets SIGTERM.
// The requests join the ledger, so the run's audit shows that they were stored too.
func requireDrain(t *testing.T, r *run) {
	t.Helper()
	address, tracking := r.sides[0].settings.EdgeListen, r.sides[0].services[facts.Tracking]
	var finishes []func()
	for _, sent := range r.nextVisit() {
		body, err := json.Marshal(sent.body)
		require.NoError(t, err)
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", address)
		require.NoError(t, err)
		defer conn.Close()
		answers := bufio.NewReader(conn)
		send := func(part []byte) answer {
			_, err := conn.Write(part)
			require.NoError(t, err)
			response, err := http.ReadResponse(answers, nil)
			require.NoError(t, err)
			defer response.Body.Close()
			return readAnswer(response)
		}

		// The edge asks for the body only once its handler is reading.
		require.Equal(t, http.StatusContinue, send(fmt.Appendf(
			nil,
			"POST %s HTTP/1.1\r\nHost: %s\r\nUser-Agent: %s\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n",
			sent.route,
			address,
			demo.BrowserAgent,
			len(body),
		)).status)
		finishes = append(finishes, func() {
			got := send(body)
			require.Equal(t, http.StatusOK, got.status, got.body.Raw)
			r.ledger.acknowledge(sent, got)
		})
	}

	exited := make(chan error, 1)
	go func() { exited <- tracking.Stop() }()
	teststack.Await(t,
		"the edge to take no more",
		func() bool { return check(t.Context(), address, "/healthz") != nil },
	)
	for _, finish := range finishes {
		finish()
	}
	require.NoError(t, <-exited)
	require.NoError(t, tracking.Start(t.Context()))
}

func requireCaptureWithoutTheBroker(t *testing.T, r *run) {
	t.Helper()
	for _, s := range r.sides {
		s.wires[rabbitMQ].cut()
	}
	requireAcknowledged(t, r, r.nextVisit())

	// The form is in the database, not in memory, and tracking can start without the broker.
	for _, s := range r.sides {
		require.NoError(t, s.services[facts.Tracking].Crash(t.Context()))
		require.NoError(t, s.services[facts.Tracking].Start(t.Context()))
		teststack.Await(t,
			"the edge to be ready",
			func() bool { return check(t.Context(), s.settings.EdgeListen, "/readyz") == nil },
		)
	}
	require.ErrorContains(t, r.backlog(t.Context()), "sealed forms in the inbox")
	for _, s := range r.sides {
		require.NoError(t, s.wires[rabbitMQ].mend())
	}
}

func requireRefusalWithoutTheDatabase(t *testing.T, r *run) {
	t.Helper()
	s, visit := r.sides[0], r.nextVisit()
	s.wires[postgres].cut()
	for _, sent := range visit {
		request, err := sent.to(t.Context(), s)
		require.NoError(t, err)
		got := r.sender.try(request)
		require.Equal(t, http.StatusServiceUnavailable, got.status, got.body.Raw)
		require.Positive(t, got.retryAfter)
	}
	require.ErrorContains(t, check(t.Context(), s.settings.EdgeListen, "/readyz"), "503")
	require.NoError(t, check(t.Context(), s.settings.EdgeListen, "/healthz"))

	require.NoError(t, s.wires[postgres].mend())
	requireAcknowledged(t, r, visit)
}

func requireAcknowledged(t *testing.T, r *run, visit []request) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), teststack.Patience)
	defer cancel()
	require.NoError(t, r.sendVisit(ctx, visit))
}
