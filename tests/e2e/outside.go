package e2e

import (
	"encoding/json"
	"maps"
	"time"

	"github.com/google/uuid"
	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"cortex/internal/admin"
	"cortex/internal/devstack/teststack"
	"cortex/internal/institutional/services"
	"cortex/internal/platform/broker"
	"cortex/tests/e2e/asyncapi"
)

// Outside plays an outside service, with nothing but what its admission gave it.
type Outside struct {
	admin.Admission

	cortex *Cortex
}

// Admit registers an outside service. It needs a system of the test's own, since a service belongs to every tenant.
func (c *Cortex) Admit(service services.Service) Outside {
	c.t.Helper()
	require.False(c.t, c.shared, "use StartOwn to admit a service")
	admitted, err := admin.AddService(c.t.Context(), c.Settings, service)
	require.NoError(c.t, err)
	return Outside{Admission: admitted, cortex: c}
}

// Publish sends a fact about the first tenant. The envelope's members can be replaced.
func (o Outside) Publish(factType string, data Object, envelope ...Object) {
	o.cortex.t.Helper()
	event := Object{
		"specversion": "1.0",
		"id":          uuid.New(),
		"source":      "/" + o.Name,
		"type":        factType,
		"time":        time.Now(),
		"tenantid":    o.cortex.ID,
		"data":        data,
	}
	for _, members := range envelope {
		maps.Copy(event, members)
	}
	body, err := json.Marshal(event)
	require.NoError(o.cortex.t, err)
	require.NoError(o.cortex.t, o.TryPublish(o.Exchange, factType, amqp.Publishing{Body: body}))
}

// TryPublish returns the broker's reason if it refuses the message.
func (o Outside) TryPublish(exchange, key string, message amqp.Publishing) error {
	t := o.cortex.t
	t.Helper()
	channel := teststack.Channel(t, o.AMQPURL)
	closed := channel.NotifyClose(make(chan *amqp.Error, 1))
	require.NoError(t, channel.Confirm(false))
	confirm, err := channel.PublishWithDeferredConfirm(exchange, key, false, false, message)
	require.NoError(t, err)
	if confirm.Wait() {
		return nil
	}
	return <-closed
}

// Next waits for the service's next fact of a type, and drops those before it.
func (o Outside) Next(factType string) Response {
	t := o.cortex.t
	t.Helper()
	channel := teststack.Channel(t, o.AMQPURL)
	var found amqp.Delivery
	teststack.Await(t, factType+" in "+o.Queue, func() bool {
		for found.RoutingKey != factType {
			var isThere bool
			var err error
			found, isThere, err = channel.Get(o.Queue, true)
			require.NoError(t, err)
			if !isThere {
				return false
			}
		}
		return true
	})
	require.NoError(t, asyncapi.CheckQueued(found.RoutingKey, found.Body))
	return Response{Result: gjson.ParseBytes(found.Body), Body: string(found.Body)}
}

// AwaitDeadLetters waits until a queue has so many dead letters, and returns them. It leaves out the markers
// of [Cortex.Settle].
func (c *Cortex) AwaitDeadLetters(queue string, count int) (found []broker.Message) {
	c.t.Helper()
	letters, err := admin.OpenDeadLetters(c.t.Context(), c.Settings, queue)
	require.NoError(c.t, err)
	teststack.Await(c.t, "dead letters of "+queue, func() bool {
		found = nil
		require.NoError(c.t, letters.Each(c.t.Context(), func(letter broker.Message) {
			if letter.Type != queue {
				found = append(found, letter)
			}
		}))
		return len(found) >= count
	})
	return found
}
