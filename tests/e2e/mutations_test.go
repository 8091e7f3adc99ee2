package e2e_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/shared/configcopy"
	"cortex/tests/e2e"
)

// made sends a mutation that must succeed, and returns the id of its result.
func made(as *e2e.Client, format string, args ...any) string {
	return as.Query(`mutation { made: ` + fmt.Sprintf(format, args...) + ` { id } }`).Get("made.id").String()
}

// refusal sends a mutation, and returns its error's code and reason, or "".
func refusal(as *e2e.Client, format string, args ...any) string {
	return strings.Join(
		as.Try(`mutation { `+fmt.Sprintf(format, args...)+` { __typename } }`).
			Strings("errors.0.extensions.[code,reason]"),
		" ",
	)
}

// consumedInAnyOrder gives a replica each fact twice, shuffled, and returns what it ends with.
func consumedInAnyOrder[T any](t *testing.T, cortex *e2e.Cortex, kind facts.Config[T], events []e2e.Response) string {
	t.Helper()
	db := openAs(t, cortex, facts.Connectors)
	events = slices.Concat(events, events)
	rand.New(rand.NewPCG(8, 2)).Shuffle(len(events), func(i, j int) { events[i], events[j] = events[j], events[i] })
	for _, event := range append(events,
		slices.MinFunc(events,
			func(a, b e2e.Response) int { return int(a.Get("data.version").Int() - b.Get("data.version").Int()) })) {
		message := broker.Message{Type: event.Get("type").String(), Body: json.RawMessage(event.Body)}
		require.NoError(t, broker.Dispatch(t.Context(), message, configcopy.KeepWhole(configcopy.Store{DB: db}, kind)))
	}
	return strings.Join(cortex.SQL(facts.Connectors, `SELECT config FROM replicas WHERE kind = $1`, string(kind)), "\n")
}
