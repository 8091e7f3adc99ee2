package erasure_test

import (
	"context"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/outbox"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/erasure"
)

func TestNoReportGoesOutWhileAnOutageKeepsADeadLetterFromBeingJudged(t *testing.T) {
	t.Parallel()
	var (
		exchange = broker.Exchange{Name: "holder", Kind: broker.Topic, Writer: "holder"}
		queue    = broker.Queue{Name: "holder__forms", Reader: "holder", Exchange: exchange, Keys: []string{"form"}}
		host     = teststack.Broker(t,
			broker.Topology{Exchanges: []broker.Exchange{exchange}, Queues: []broker.Queue{queue}},
			"holder",
		)
		db     = teststack.Open(t, "tracking")
		tenant = uuid.New()
		sealed = broker.Type[string](queue.DeadLetters())
	)
	message, err := sealed.With("sealed").Encode("holder", tenant)
	require.NoError(t, err)
	publisher := broker.NewPublisher(host.Admin, broker.Exchange{})
	defer publisher.Close()
	require.NoError(t, publisher.Publish(t.Context(), []broker.Message{message}))

	holder := erasure.NewHolder(erasure.Config{
		DB: db, Outbox: outbox.New(db, exchange), BrokerURL: host.URLs["holder"], Queues: []broker.Queue{queue},
		Reported: "reported",
	})
	require.NoError(t,
		db.InTenant(
			t.Context(),
			tenant,
			func(tx *postgres.Tx) error { return holder.Finish(t.Context(), tx, facts.ErasureReport{}, nil) },
		),
	)

	tries := 0
	judge := broker.Handle(func(context.Context, broker.Event[string]) error {
		if tries++; tries == 1 {
			return fault.Unavailable.Errorf("the database is down")
		}
		return nil
	}, sealed)
	reported := func() bool {
		found, err := postgres.Get(t.Context(), db, tenant, func(tx *postgres.Tx) (bool, error) {
			return tx.NewSelect().Table("outbox").Exists(t.Context())
		})
		require.NoError(t, err)
		return found
	}
	sweep := holder.SweepJob(judge)

	require.ErrorContains(t, sweep.Run(t.Context(), time.Now()), "the database is down")
	require.False(t, reported())

	require.NoError(t, sweep.Run(t.Context(), time.Now()))
	require.True(t, reported())
	require.Equal(t, 2, tries)
}
