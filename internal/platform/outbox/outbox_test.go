package outbox_test

import (
	"context"
	"encoding/json"
	"errors"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/outbox"
	"cortex/internal/platform/postgres"
)

const counted broker.Type[int] = "counter.number.counted"

func TestEachCommittedFactIsPublishedOnceByTwoRelays(t *testing.T) {
	t.Parallel()
	exchange := broker.Exchange{Name: "counter", Kind: broker.Topic, Writer: "counter"}
	queue := broker.Queue{Name: "numbers", Exchange: exchange, Keys: []string{"#"}}
	host := teststack.Broker(t,
		broker.Topology{Exchanges: []broker.Exchange{exchange}, Queues: []broker.Queue{queue}},
		"counter",
		"intruder",
	)
	db, log, tenant := teststack.Open(t, "identity"), teststack.NewLog(t), uuid.New()
	box := outbox.New(db, exchange)
	waiting := func() (count int64) {
		require.NoError(t, db.AcrossTenants(t.Context(), func(tx *postgres.Tx) (err error) {
			count, err = tx.NewSelect().Table("outbox").Count(t.Context())
			return err
		}))
		return count
	}

	var (
		want  []int
		facts []broker.Fact
	)
	for n := range 2*broker.MaxBatch + 1 {
		want, facts = append(want, n), append(facts, counted.With(n))
	}
	require.NoError(t,
		db.InTenant(t.Context(), tenant, func(tx *postgres.Tx) error { return box.Add(t.Context(), tx, facts...) }),
	)
	require.ErrorContains(t, db.InTenant(t.Context(), tenant, func(tx *postgres.Tx) error {
		return errors.Join(box.Add(t.Context(), tx, counted.With(-1)), errors.New("rolled back"))
	}), "rolled back")

	// A relay that the broker refuses deletes nothing.
	stop := teststack.Go(t, func(ctx context.Context) { box.Relay(ctx, host.URLs["intruder"], log.Logger) })
	log.Await(t, "will retry", 1)
	stop()
	require.EqualValues(t, len(want), waiting())

	for range 2 {
		teststack.Go(t,
			func(ctx context.Context) { outbox.New(db, exchange).Relay(ctx, host.URLs["counter"], log.Logger) },
		)
	}
	var got []int
	for _, delivery := range teststack.Take(t, host.Admin, queue.Name, len(want)) {
		var event broker.Event[int]
		require.NoError(t, json.Unmarshal(delivery.Body, &event))
		require.Equal(t,
			[]any{"1.0", "/cortex/counter", string(counted), tenant},
			[]any{event.SpecVersion, event.Source, event.Type, event.Tenant},
		)
		got = append(got, event.Data)
	}
	require.ElementsMatch(t, want, got)
	teststack.Await(t, "an empty outbox", func() bool { return waiting() == 0 })
	require.Zero(t, teststack.Depth(t, host.Admin, queue.Name))
}
