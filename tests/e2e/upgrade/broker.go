package upgrade

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"testing"

	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/stretchr/testify/require"

	"cortex/internal/devstack"
	"cortex/internal/devstack/teststack"
	"cortex/tests/e2e"
)

// virtualHost is an installation's part of a broker, as its administrator reaches it.
type virtualHost struct {
	t       testing.TB
	servers devstack.Endpoints
	name    string
}

// topology is in the format of RabbitMQ's management API.
type topology struct {
	Exchanges []json.RawMessage `json:"exchanges"`
	Queues    []json.RawMessage `json:"queues"`
	Bindings  []json.RawMessage `json:"bindings"`
}

// message is a fact that waits in a queue, with the properties that its publisher set.
type message struct {
	Queue        string          `json:"queue"`
	Type         string          `json:"type"`
	MessageID    string          `json:"message_id"`
	ContentType  string          `json:"content_type"`
	DeliveryMode uint8           `json:"delivery_mode"`
	Body         json.RawMessage `json:"body"`
}

func (v virtualHost) call(method, path string, body any) e2e.Response {
	v.t.Helper()
	response := e2e.Send(v.t, method, v.servers.Management+"/api/"+path, nil, body)
	require.Less(v.t, response.Status, http.StatusMultipleChoices, response.Body)
	return response
}

func (v virtualHost) channel() *amqp.Channel {
	v.t.Helper()
	return teststack.Channel(v.t, v.servers.AMQP+"/"+v.name)
}

func (v virtualHost) topology() topology {
	v.t.Helper()
	var found topology
	require.NoError(v.t, json.Unmarshal([]byte(v.call(http.MethodGet, "definitions/"+v.name, nil).Body), &found))
	for _, list := range [][]json.RawMessage{found.Exchanges, found.Queues, found.Bindings} {
		slices.SortFunc(list, func(a, b json.RawMessage) int { return cmp.Compare(string(a), string(b)) })
	}
	return found
}

// queues returns the state of every queue that exists, including those that only an earlier release declared.
func (v virtualHost) queues(channel *amqp.Channel) []amqp.Queue {
	v.t.Helper()
	var queues []amqp.Queue
	for _, name := range v.call(http.MethodGet, "queues/"+v.name+"?disable_stats=true", nil).Strings("#.name") {
		queue, err := channel.QueueDeclarePassive(name, true, false, false, false, nil)
		require.NoError(v.t, err)
		queues = append(queues, queue)
	}
	require.NotEmpty(v.t, queues)
	return queues
}

// takeUnread removes and returns the messages of every queue that has no consumer.
func (v virtualHost) takeUnread(channel *amqp.Channel) []message {
	v.t.Helper()
	var taken []message
	for _, queue := range v.queues(channel) {
		if queue.Consumers > 0 {
			continue
		}
		for range queue.Messages {
			delivery, found, err := channel.Get(queue.Name, true)
			require.NoError(v.t, err)
			require.True(v.t, found)
			taken = append(taken, message{
				Queue: queue.Name, Type: delivery.Type, MessageID: delivery.MessageId,
				ContentType: delivery.ContentType, DeliveryMode: delivery.DeliveryMode, Body: delivery.Body,
			})
		}
	}
	return taken
}

// restoreBroker creates a virtual host with the release's exchanges and queues, and the facts that waited in them.
func (f *fixture) restoreBroker(host virtualHost) {
	t := f.t
	t.Helper()
	var released topology
	f.readJSON(topologyFile, &released)
	host.call(http.MethodPut, "vhosts/"+host.name, e2e.Object{}) // This also gives the caller every right in it.
	host.call(http.MethodPost, "definitions/"+host.name, released)

	var queued []message
	f.readJSON(queuedFile, &queued)
	channel := host.channel()
	require.NoError(t, channel.Confirm(false))
	for _, m := range queued {
		confirm, err := channel.PublishWithDeferredConfirm("", m.Queue, false, false, amqp.Publishing{
			Type: m.Type, MessageId: m.MessageID, Body: m.Body,
			ContentType: m.ContentType, DeliveryMode: m.DeliveryMode,
		})
		require.NoError(t, err)
		require.True(t, confirm.Wait())
	}
}
