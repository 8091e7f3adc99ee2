package broker_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/otel/metric/noop"
	tracenoop "go.opentelemetry.io/otel/trace/noop"

	"cortex/internal/devstack/teststack"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
)

func TestBatchesKeepTenantsApartAndABadFactCostsOnlyItself(t *testing.T) {
	t.Parallel()
	const ended broker.Type[string] = "speaker.word.ended"
	host := teststack.Broker(t, topology, "speaker", "listener")

	var (
		tenants  = []uuid.UUID{uuid.New(), uuid.New()}
		messages []broker.Message
		want     = map[string]uuid.UUID{}
	)
	add := func(fact broker.Fact, tenant uuid.UUID) {
		message, err := fact.Encode("speaker", tenant)
		require.NoError(t, err)
		messages = append(messages, message)
	}
	add(said.With("refused"), tenants[0])
	// That is over twice what a consumer holds, so the last arrive only if both tenants' are acknowledged.
	for i := range 2100 {
		word, tenant := fmt.Sprint(i), tenants[i%2]
		want[word] = tenant
		add(said.With(word), tenant)
	}
	add(ended.With(""), tenants[0])
	add(ended.With(""), tenants[1])
	publisher := broker.NewPublisher(host.URLs["speaker"], topic)
	defer publisher.Close()
	require.NoError(t, publisher.Publish(t.Context(), messages))

	heard, largest, done := map[string]uuid.UUID{}, 0, make(chan struct{}, len(tenants))
	handlers := []broker.Handler{
		broker.HandleBatches(func(_ context.Context, tenant uuid.UUID, events []broker.Event[string]) error {
			if slices.ContainsFunc(events, func(e broker.Event[string]) bool { return e.Data == "refused" }) {
				return fault.BadInput.Errorf("never")
			}
			for _, event := range events {
				heard[event.Data], largest = tenant, max(largest, len(events))
			}
			return nil
		}, said),
		broker.Handle(func(context.Context, broker.Event[string]) error {
			done <- struct{}{}
			return nil
		}, ended),
	}
	consumer := broker.Consumer{
		URL:    host.URLs["listener"],
		Log:    teststack.NewLog(t).Logger,
		Meter:  noop.Meter{},
		Tracer: tracenoop.Tracer{},
		Ping:   databaseIsUp,
	}
	stop := teststack.Go(t, func(ctx context.Context) { consumer.Consume(ctx, queue, handlers...) })

	for range tenants {
		<-done
	}
	stop()
	require.Equal(t, want, heard)
	require.Greater(t, largest, 1)
	teststack.Take(t, host.Admin, queue.DeadLetters(), 1)
}
