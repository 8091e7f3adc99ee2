package e2e

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"

	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/tests/e2e/asyncapi"
)

const watcherTag = "fact-watcher"

var (
	// watchesFacts is set by [Main]. The command line's tests go without, since the doctor reports extra bindings.
	watchesFacts bool
	// madeByTests has the ids of the messages of [Cortex.Publish], which may be wrong on purpose.
	madeByTests sync.Map
	// seenTypes has the types of fact that any system of this run has published.
	seenTypes sync.Map
)

// factWatcher checks what a system publishes against the AsyncAPI file.
type factWatcher struct {
	conn    *amqp.Connection
	channel *amqp.Channel
	done    chan struct{}
	// problems has the first for each type of fact. Read it only once done is closed.
	problems map[string]error
}

// watchOwnFacts fails the test if its own system publishes a fact that the file does not allow. It leaves out the
// direct exchanges, where its binding would hide that a reader's queue is missing.
func watchOwnFacts(t testing.TB, amqpURL string) {
	t.Helper()
	onTopics := slices.DeleteFunc(slices.Clone(facts.Catalogue), func(entry facts.Entry) bool {
		return entry.Exchange.Kind != broker.Topic
	})
	watcher := watchFacts(t, amqpURL, onTopics)
	t.Cleanup(func() { require.NoError(t, watcher.stop()) })
}

// watchFacts watches the exchanges of some facts. On a topic it takes everything, and so also an undescribed fact.
func watchFacts(t testing.TB, amqpURL string, entries []facts.Entry) *factWatcher {
	t.Helper()
	conn, err := amqp.Dial(amqpURL)
	require.NoError(t, err)
	channel, err := conn.Channel()
	require.NoError(t, err)
	queue, err := channel.QueueDeclare("", false, false, true, false, nil)
	require.NoError(t, err)

	bindings := map[broker.Binding]bool{}
	for _, entry := range entries {
		key := entry.Type
		if entry.Exchange.Kind == broker.Topic {
			key = "#"
		}
		bindings[broker.Binding{Source: entry.Exchange.Name, Key: key}] = true
	}
	for binding := range bindings {
		require.NoError(t, channel.QueueBind(queue.Name, binding.Key, binding.Source, false, nil))
	}
	deliveries, err := channel.Consume(queue.Name, watcherTag, true, true, false, false, nil)
	require.NoError(t, err)

	watcher := &factWatcher{conn: conn, channel: channel, done: make(chan struct{}), problems: map[string]error{}}
	go func() {
		defer close(watcher.done)
		for delivery := range deliveries {
			watcher.check(delivery)
		}
	}()
	return watcher
}

func (w *factWatcher) check(delivery amqp.Delivery) {
	if _, isTests := madeByTests.Load(delivery.MessageId); isTests {
		return
	}
	seenTypes.Store(delivery.RoutingKey, true)
	err := asyncapi.Check(delivery.Exchange, delivery.RoutingKey, delivery.Body)
	if err != nil && w.problems[delivery.RoutingKey] == nil {
		w.problems[delivery.RoutingKey] = fmt.Errorf("%w\n%s", err, delivery.Body)
	}
}

// stop checks what has already been delivered, and returns all that was wrong.
func (w *factWatcher) stop() error {
	// These fail only if a test has had the broker close the connection, which also ends the deliveries.
	_ = w.channel.Cancel(watcherTag, false)
	<-w.done
	_ = w.conn.Close()
	return errors.Join(slices.Collect(maps.Values(w.problems))...)
}

// factCoverage says which types of fact the run has not checked.
func factCoverage() string {
	var unseen []string
	for _, entry := range facts.Catalogue {
		if _, isSeen := seenTypes.Load(entry.Type); !isSeen {
			unseen = append(unseen, entry.Type)
		}
	}
	total := len(facts.Catalogue)
	return fmt.Sprintf("Checked %d of %d types of fact. Not seen: %v", total-len(unseen), total, unseen)
}
