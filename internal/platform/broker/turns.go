package broker

import (
	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/tidwall/gjson"
)

// maxTurn is the most facts that one turn takes, and so bounds how long the next tenant waits.
const maxTurn = 128

// backlog holds the deliveries that a consumer has yet to apply. Tenants take turns, and each tenant's facts keep the
// order in which they came.
type backlog struct {
	byTenant map[string][]amqp.Delivery
	// waiting are the tenants that have a delivery, next first. It leaves out the one whose turn was the last.
	waiting []string
	// last goes to the back only when the next turn is taken, behind whoever has come during its own.
	last    string
	hasLast bool
}

func newBacklog() *backlog { return &backlog{byTenant: map[string][]amqp.Delivery{}} }

func (b *backlog) isEmpty() bool { return len(b.byTenant) == 0 }

func (b *backlog) add(delivery amqp.Delivery) {
	tenant := gjson.GetBytes(delivery.Body, "tenantid").Str
	hadLastTurn := b.hasLast && tenant == b.last
	if len(b.byTenant[tenant]) == 0 && !hadLastTurn {
		b.waiting = append(b.waiting, tenant)
	}
	b.byTenant[tenant] = append(b.byTenant[tenant], delivery)
}

// takeTurn removes the next tenant's oldest delivery and, if their type is taken in batches, those of that type that
// follow it. The backlog must not be empty.
func (b *backlog) takeTurn(takesBatches func(factType string) bool) []amqp.Delivery {
	if b.hasLast && len(b.byTenant[b.last]) > 0 {
		b.waiting = append(b.waiting, b.last)
	}
	b.last = b.waiting[0]
	b.hasLast = true
	b.waiting = b.waiting[1:]

	deliveries := b.byTenant[b.last]
	factType := typeOf(deliveries[0])
	size := 1
	if takesBatches(factType) {
		for size < min(len(deliveries), maxTurn) && typeOf(deliveries[size]) == factType {
			size++
		}
	}
	if size == len(deliveries) {
		delete(b.byTenant, b.last)
	} else {
		b.byTenant[b.last] = deliveries[size:]
	}
	return deliveries[:size]
}

// holdsEarlier reports whether a delivery that came before this one is still waiting.
func (b *backlog) holdsEarlier(delivery amqp.Delivery) bool {
	for _, deliveries := range b.byTenant {
		if deliveries[0].DeliveryTag < delivery.DeliveryTag {
			return true
		}
	}
	return false
}
