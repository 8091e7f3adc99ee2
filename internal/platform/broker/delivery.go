package broker

import (
	"cmp"
	"strings"

	"github.com/google/uuid"
	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/tidwall/gjson"
)

// The headers of an outside service's fact that Cortex has made a dead letter.
const (
	senderHeader = "x-cortex-sender"
	causeHeader  = "x-cortex-cause"
)

func toMessage(delivery amqp.Delivery) Message {
	message := Message{Type: typeOf(delivery), Body: delivery.Body}
	message.ID, _ = uuid.Parse(delivery.MessageId) // a stranger's message may have none

	sender, isFromOutside := strings.CutPrefix(delivery.Exchange, outsidePrefix)
	// What the broker itself has made a dead letter still has the headers that its sender gave it.
	_, isMovedByBroker := delivery.Headers["x-death"]
	switch {
	case isFromOutside:
		message.Sender = sender
		message.ID, _ = uuid.Parse(gjson.GetBytes(delivery.Body, "id").Str)
	case !isMovedByBroker:
		message.Sender, _ = delivery.Headers[senderHeader].(string)
		message.Cause, _ = delivery.Headers[causeHeader].(string)
	}
	return message
}

// typeOf prefers the type that a message carries, since going to a dead-letter queue and back replaces its routing key.
// Of an outside service's message, only the routing key has been checked against what the service may publish.
func typeOf(delivery amqp.Delivery) string {
	if strings.HasPrefix(delivery.Exchange, outsidePrefix) {
		return delivery.RoutingKey
	}
	return cmp.Or(delivery.Type, delivery.RoutingKey)
}

func toPublishing(message Message) amqp.Publishing {
	publishing := amqp.Publishing{
		ContentType:  "application/cloudevents+json",
		DeliveryMode: amqp.Persistent,
		MessageId:    message.ID.String(),
		Type:         message.Type,
		Body:         message.Body,
	}
	if message.Sender != "" {
		publishing.Headers = amqp.Table{senderHeader: message.Sender, causeHeader: message.Cause}
	}
	return publishing
}
