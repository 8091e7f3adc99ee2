package broker_test

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/google/uuid"
	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/otel/metric/noop"
	tracenoop "go.opentelemetry.io/otel/trace/noop"

	"cortex/internal/devstack/teststack"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
)

const said broker.Type[string] = "speaker.word.said"

var (
	topic  = broker.Exchange{Name: "speaker", Kind: broker.Topic, Writer: "speaker"}
	direct = broker.Exchange{Name: "speaker-private", Kind: broker.Direct, Writer: "speaker"}
	queue  = broker.Queue{
		Name:     "listener__words",
		Reader:   "listener",
		Exchange: topic,
		Keys:     []string{"speaker.word.*"},
	}
	topology = broker.Topology{Exchanges: []broker.Exchange{topic, direct}, Queues: []broker.Queue{queue}}
)

func publish(t *testing.T, url string, exchange broker.Exchange, facts ...broker.Fact) error {
	t.Helper()
	messages := make([]broker.Message, len(facts))
	tenant := uuid.New()
	for i, fact := range facts {
		var err error
		messages[i], err = fact.Encode("speaker", tenant)
		require.NoError(t, err)
	}
	publisher := broker.NewPublisher(url, exchange)
	defer publisher.Close()
	return publisher.Publish(t.Context(), messages)
}

func databaseIsUp(context.Context) error { return nil }

var errTimedOut = fmt.Errorf(
	"%w: %w",
	fault.Unavailable.Errorf("the database is unavailable"),
	context.DeadlineExceeded,
)

func listen(
	t *testing.T,
	host teststack.VirtualHost,
	ping func(context.Context) error,
	handle func(word string) error,
) (stop func()) {
	t.Helper()
	handler := broker.Handle(
		func(_ context.Context, event broker.Event[string]) error { return handle(event.Data) },
		said,
	)
	consumer := broker.Consumer{
		URL:    host.URLs["listener"],
		Log:    teststack.NewLog(t).Logger,
		Meter:  noop.Meter{},
		Tracer: tracenoop.Tracer{},
		Ping:   ping,
	}
	return teststack.Go(t, func(ctx context.Context) { consumer.Consume(ctx, queue, handler) })
}

func TestWhatCannotBeAppliedIsSetAsideAndBlocksNothing(t *testing.T) {
	t.Parallel()
	host := teststack.Broker(t, topology, "speaker", "listener")
	require.NoError(t, publish(t, host.URLs["speaker"], topic,
		said.With("refused"), said.With("failing"), said.With("panicking"), said.With("slow"),
		broker.Fact{Type: string(said), Data: 17}, broker.Fact{Type: "speaker.word.unknown"}, said.With("good")))

	attempts, done := map[string]int{}, make(chan struct{})
	listen(t, host, databaseIsUp, func(word string) error {
		attempts[word]++
		switch word {
		case "refused":
			return fault.BadInput.Errorf("never")
		case "failing":
			return errors.New("a bug")
		case "slow":
			return errTimedOut
		case "panicking":
			panic("a worse bug")
		}
		close(done)
		return nil
	})

	<-done
	require.Equal(t, map[string]int{"refused": 1, "failing": 5, "panicking": 5, "slow": 5, "good": 1}, attempts)
	teststack.Take(t, host.Admin, queue.DeadLetters(), 6)
}

func TestAPanicIsAnErrorToWhoeverTriesADeadLetterAgain(t *testing.T) {
	t.Parallel()
	message, err := said.With("panicking").Encode("speaker", uuid.New())
	require.NoError(t, err)
	handler := broker.Handle(func(context.Context, broker.Event[string]) error { panic("a bug") }, said)
	require.ErrorContains(t, broker.Dispatch(t.Context(), message, handler), "panic: a bug")
}

func TestAnOutageSpendsNoAttempts(t *testing.T) {
	t.Parallel()
	host := teststack.Broker(t, topology, "speaker", "listener")
	require.NoError(t, publish(t, host.URLs["speaker"], topic, said.With("patient")))

	var tries atomic.Int64
	stop := listen(t, host, func(context.Context) error { return errTimedOut }, func(string) error {
		if tries.Add(1) <= 5 {
			return errTimedOut
		}
		return nil
	})

	teststack.Await(t, "a sixth try", func() bool { return tries.Load() == 6 })
	stop()
	require.Zero(t, teststack.Depth(t, host.Admin, queue.Name))
	require.Zero(t, teststack.Depth(t, host.Admin, queue.DeadLetters()))
}

func TestAMessageNotAppliedByShutdownIsKept(t *testing.T) {
	t.Parallel()
	host := teststack.Broker(t, topology, "speaker", "listener")
	require.NoError(t, publish(t, host.URLs["speaker"], topic, said.With("waiting")))

	var tried atomic.Bool
	stop := listen(t, host, databaseIsUp, func(string) error {
		tried.Store(true)
		return fault.Unavailable.Errorf("the database is down")
	})
	teststack.Await(t, "a try", tried.Load)
	stop()

	require.Contains(t, string(teststack.Take(t, host.Admin, queue.Name, 1)[0].Body), "waiting")
}

func TestOnlyADirectExchangeNeedsAQueue(t *testing.T) {
	t.Parallel()
	host := teststack.Broker(t, topology, "speaker", "listener")
	unheard := broker.Fact{Type: "speaker.song.sung"}

	require.NoError(t, publish(t, host.URLs["speaker"], topic, unheard))
	require.ErrorContains(t, publish(t, host.URLs["speaker"], direct, unheard), "no queue is bound")
}

func TestAServiceHasNoRightsBeyondItsOwnExchangesAndQueues(t *testing.T) {
	t.Parallel()
	host := teststack.Broker(t, topology, "speaker", "listener")
	as := func(service string) *amqp.Channel { return teststack.Channel(t, host.URLs[service]) }

	require.Error(t, publish(t, host.URLs["listener"], topic, said.With("forged")))
	require.Error(t, publish(t, host.URLs["listener"], broker.Exchange{}, broker.Fact{Type: queue.Name}))
	require.Zero(t, teststack.Depth(t, host.Admin, queue.Name))

	_, _, err := as("speaker").Get(queue.Name, true)
	require.ErrorContains(t, err, "ACCESS_REFUSED")
	_, err = as("listener").QueueDeclare("a-copy", true, false, false, false, nil)
	require.ErrorContains(t, err, "ACCESS_REFUSED")
	require.ErrorContains(t, as("listener").QueueBind(queue.Name, "#", direct.Name, false, nil), "ACCESS_REFUSED")
}

func TestServicesMayNotShareABrokerUser(t *testing.T) {
	t.Parallel()
	err := broker.Provision(t.Context(), teststack.Endpoints(t).Management, topology,
		map[string]string{"speaker": "amqp://both:x@localhost/v", "listener": "amqp://both:x@localhost/v"})
	require.ErrorContains(t, err, "a broker user of its own")
}
