package teststack

import (
	"context"
	"net/http"
	"net/url"
	"testing"

	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/stretchr/testify/require"

	"cortex/internal/platform/broker"
)

// VirtualHost is a test's own part of the broker.
type VirtualHost struct {
	// Admin is the administrator's AMQP URL, and URLs holds each service's.
	Admin string
	URLs  map[string]string
}

// Broker declares a topology in a new virtual host, which goes when the test ends.
func Broker(t testing.TB, topology broker.Topology, services ...string) VirtualHost {
	t.Helper()
	endpoints := Endpoints(t)
	name := Unique()
	host := VirtualHost{Admin: endpoints.AMQP + "/" + name, URLs: map[string]string{}}
	for _, service := range services {
		own := parse(t, host.Admin)
		own.User = url.UserPassword(name+"-"+service, Unique())
		host.URLs[service] = own.String()
	}
	require.NoError(t, broker.Provision(t.Context(), endpoints.Management, topology, host.URLs))

	t.Cleanup(func() {
		request, err := http.NewRequestWithContext(
			context.WithoutCancel(t.Context()),
			http.MethodDelete,
			endpoints.Management+"/api/vhosts/"+name,
			http.NoBody,
		)
		require.NoError(t, err)
		// The API may be closing an idle connection.
		client := &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
		response, err := client.Do(request)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
	})
	return host
}

// Channel connects to the broker until the test ends.
func Channel(t testing.TB, amqpURL string) *amqp.Channel {
	t.Helper()
	conn, err := amqp.Dial(amqpURL)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() }) // the test may have had the broker close it
	channel, err := conn.Channel()
	require.NoError(t, err)
	return channel
}

// Take waits for a queue's next messages, and removes them.
func Take(t testing.TB, amqpURL, queue string, count int) []amqp.Delivery {
	t.Helper()
	channel := Channel(t, amqpURL)
	var taken []amqp.Delivery
	Await(t, "messages in "+queue, func() bool {
		for len(taken) < count {
			delivery, ok, err := channel.Get(queue, true)
			require.NoError(t, err)
			if !ok {
				break
			}
			taken = append(taken, delivery)
		}
		return len(taken) == count
	})
	return taken
}

// Depth counts the messages that wait in a queue.
func Depth(t testing.TB, amqpURL, queue string) int {
	t.Helper()
	state, err := Channel(t, amqpURL).QueueDeclarePassive(queue, true, false, false, false, nil)
	require.NoError(t, err)
	return state.Messages
}
