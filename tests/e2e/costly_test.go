package e2e_test

import (
	"context"
	"fmt"
	"net/http"
	"runtime"
	"runtime/metrics"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/platform/worker"
	"cortex/tests/e2e"
)

// crowdOfBrowsers gives the first tenant 200 browsers with this many events each, by copying one real visit.
func crowdOfBrowsers(cortex *e2e.Cortex, events int) {
	cortex.NewBrowser().Visit("/cursos/direito")
	cortex.SQL(facts.Tracking, `
		INSERT INTO leads
		SELECT copy.* FROM leads, generate_series(2, 200) AS n,
			jsonb_populate_record(leads, jsonb_build_object('id', md5(id::text || n)::uuid)) AS copy`)
	cortex.SQL(facts.Tracking, `
		INSERT INTO events
		SELECT copy.* FROM events, leads, generate_series(1, $1) AS n, jsonb_populate_record(
			events, jsonb_build_object('id', md5(leads.id::text || n)::uuid, 'lead_id', leads.id)) AS copy
		WHERE n > 1 OR leads.id <> events.lead_id`, events)
}

// aliasedEvents asks for full pages of browsers and their events, with one field under many aliases.
func aliasedEvents(count int, prefix, field string) string {
	var selection strings.Builder
	for i := range count {
		fmt.Fprintf(&selection, "%s%d: %s ", prefix, i, field)
	}
	return `{ leads(first: 200) { nodes { events(first: 200) { nodes { ` + selection.String() + `} } } } }`
}

// peakGrowth returns by how much the live heap and the stacks grew at most, as collections found them during work.
func peakGrowth(t *testing.T, work func()) uint64 {
	t.Helper()
	live := func() uint64 {
		samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
		metrics.Read(samples)
		return samples[0].Value.Uint64() + samples[1].Value.Uint64()
	}
	runtime.GC()
	before := live()
	peak := before
	stop := teststack.Go(t, func(ctx context.Context) {
		for worker.Sleep(ctx, time.Millisecond) {
			peak = max(peak, live())
		}
	})
	work()
	stop()
	return peak - before
}

// It measures the heap, so it does not run beside the other tests. It has an eighth of the events that the query
// could return, and so gets an eighth of 512 MB. `make bench ARGS=costly` measures the full size on the real binary.
func TestTwentyOfTheCostliestQueriesAreQueuedOrRefusedInBoundedMemory(t *testing.T) {
	teststack.SkipIfShort(t)
	const events = 25
	cortex := e2e.StartOwn(t)
	crowdOfBrowsers(cortex, events)
	query := aliasedEvents(23, "a", "type")

	for name, graph := range map[string]string{
		"the gateway": cortex.System.Gateway + "/graphql", "the subgraph": cortex.System.Subgraphs[facts.Tracking],
	} {
		answered := 0
		grown := peakGrowth(t, func() {
			for _, outcome := range e2e.Together(20, func(int) string {
				answer := cortex.Client.At(graph).Try(query)
				return fmt.Sprint(answer.Strings("errors.#.extensions.reason"), strings.Count(answer.Body, "page_view"))
			}) {
				if outcome != "[busy] 0" {
					require.Equal(t, fmt.Sprint("[] ", 200*events*23), outcome, name)
					answered++
				}
			}
		})
		t.Logf("%s answered %d, and the heap grew by %d MB", name, answered, grown>>20)
		require.Positive(t, answered, name)
		require.Less(t, grown, uint64(64<<20), name)
	}
	require.NotContains(t, cortex.Log.String(), "unavailable")
}

func TestWorkStopsWhenItsCallerHasGoneAndNothingIsBlamed(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	crowdOfBrowsers(cortex, 1)
	locker, err := pgx.Connect(t.Context(), cortex.System.Databases[facts.Tracking])
	require.NoError(t, err)
	defer locker.Close(t.Context())
	_, err = locker.Exec(t.Context(), `BEGIN; LOCK tracking.events`)
	require.NoError(t, err)
	reading := func() int {
		return cortex.Count(facts.Tracking, `pg_stat_activity
			WHERE datname = current_database() AND wait_event_type = 'Lock' AND query LIKE '%AS owner_id%'`)
	}

	body := strings.NewReader(fmt.Sprintf(`{"query": %q}`, aliasedEvents(23, "a", "type")))
	header := cortex.Client.Header()
	header.Set("Content-Type", "application/json")
	leave := teststack.Go(t, func(ctx context.Context) {
		request, _ := http.NewRequestWithContext(ctx, http.MethodPost, cortex.System.Gateway+"/graphql", body)
		request.Header = header
		if response, err := http.DefaultClient.Do(request); err == nil {
			_ = response.Body.Close()
		}
	})
	teststack.Await(t, "the query to reach the database", func() bool { return reading() == 1 })
	leave()

	cortex.Log.Await(t, "its caller had gone", 2) // the gateway and the subgraph
	teststack.Await(t, "the database to stop too", func() bool { return reading() == 0 })
	require.NotContains(t, cortex.Log.String(), "unavailable")
	require.NotContains(t, cortex.Log.String(), "resolver failed")
}

func TestOneFailedReadIsOneErrorAndOneLogLine(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	crowdOfBrowsers(cortex, 1)
	cortex.SQL(facts.Tracking, `ALTER TABLE events RENAME referrer TO broken`)

	answer := cortex.Client.At(cortex.System.Subgraphs[facts.Tracking]).Try(aliasedEvents(1, "a", "type"))

	require.Equal(t, []string{"INTERNAL"}, answer.Codes())
	require.Equal(t, 1, strings.Count(cortex.Log.String(), "resolver failed"))
	require.Contains(t, cortex.Log.String(), "referrer does not exist")
}

func TestASubgraphBoundsWhatTheGatewayNeverSaw(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	crowdOfBrowsers(cortex, 1)
	var bomb strings.Builder
	bomb.WriteString("{ ...F0 } fragment F60 on Query { __typename }")
	for i := range 60 {
		fmt.Fprintf(&bomb, " fragment F%d on Query { ...F%d ...F%[2]d }", i, i+1)
	}

	for name, query := range map[string]string{
		"fragments that multiply":   bomb.String(),
		"too many fields":           aliasedEvents(60, "a", "type"),
		"a long alias in every row": aliasedEvents(1, strings.Repeat("a", 1<<20), "__typename"),
	} {
		answer := cortex.Client.At(cortex.System.Subgraphs[facts.Tracking]).Try(query)
		require.Equal(t, []string{"LIMIT_EXCEEDED"}, answer.Codes(), name)
	}
}
