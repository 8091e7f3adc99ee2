package broker

import (
	"regexp"
	"slices"
	"strings"
)

// ExchangeKind says how an exchange routes.
type ExchangeKind string

const (
	// Topic is for facts that anybody may subscribe to, or nobody.
	Topic ExchangeKind = "topic"
	// Direct is for messages with one reader. It is an error if that reader's queue is missing.
	Direct ExchangeKind = "direct"
)

// Exchange is where one service publishes. No other service can write to it,
// so a consumer knows who is speaking from the queue that it reads.
type Exchange struct {
	Name   string
	Kind   ExchangeKind
	Writer string
}

// Queue brings some of an exchange's facts to one service.
type Queue struct {
	Name     string
	Reader   string
	Exchange Exchange
	Keys     []string
}

// DeadLetters names the queue that keeps what the reader could not apply.
func (q Queue) DeadLetters() string { return q.Name + ".dlq" }

// Topology is every exchange and queue of an installation.
type Topology struct {
	Exchanges []Exchange
	Queues    []Queue
}

// ReadBy returns a service's queues.
func (t Topology) ReadBy(service string) []Queue {
	return slices.DeleteFunc(slices.Clone(t.Queues), func(q Queue) bool { return q.Reader != service })
}

// Readers returns the services whose queues name this type of fact among their keys.
func (t Topology) Readers(factType string) (services []string) {
	for _, queue := range t.Queues {
		if slices.Contains(queue.Keys, factType) {
			services = append(services, queue.Reader)
		}
	}
	return services
}

// exchangeOf returns the exchange of the first queue that names this type of fact. If none does, it
// returns the default exchange, which the broker lets no service write to.
func (t Topology) exchangeOf(factType string) Exchange {
	for _, queue := range t.Queues {
		if slices.Contains(queue.Keys, factType) {
			return queue.Exchange
		}
	}
	return Exchange{Kind: Direct}
}

const (
	// deliveryLimit stops a message that kills its consumer. Each restart or lost
	// connection also counts against the messages then in hand, hence the margin.
	deliveryLimit = 100
	// neverDrop stands for no limit, which RabbitMQ 3 cannot say and RabbitMQ 4 does not default to.
	neverDrop = 1 << 30
)

type object = map[string]any

// definitions returns the topology in RabbitMQ's import format.
func (t Topology) definitions(vhost string) (exchanges, queues, bindings []object) {
	for _, e := range t.Exchanges {
		exchanges = append(exchanges, object{
			"vhost":       vhost,
			"name":        e.Name,
			"type":        e.Kind,
			"durable":     true,
			"auto_delete": false,
			"arguments":   object{},
		})
	}
	quorum := func(name string, arguments object) object {
		arguments["x-queue-type"] = "quorum"
		return object{"vhost": vhost, "name": name, "durable": true, "auto_delete": false, "arguments": arguments}
	}
	for _, q := range t.Queues {
		queues = append(queues,
			quorum(q.DeadLetters(), object{"x-delivery-limit": neverDrop}),
			quorum(q.Name, object{
				"x-delivery-limit":          deliveryLimit,
				"x-dead-letter-exchange":    "",
				"x-dead-letter-routing-key": q.DeadLetters(),
				"x-dead-letter-strategy":    "at-least-once",
				"x-overflow":                "reject-publish", // without it, the strategy above is ignored
			}))
	}
	for _, b := range t.bindings() {
		bindings = append(bindings, object{
			"vhost":            vhost,
			"source":           b.Source,
			"destination":      b.Destination,
			"destination_type": b.Kind,
			"routing_key":      b.Key,
			"arguments":        object{},
		})
	}
	return exchanges, queues, bindings
}

func (t Topology) bindings() (bindings []Binding) {
	for _, q := range t.Queues {
		for _, key := range q.Keys {
			bindings = append(bindings, Binding{Source: q.Exchange.Name, Destination: q.Name, Kind: "queue", Key: key})
		}
	}
	return bindings
}

// rights returns the patterns of what a service may write to and read from.
func (t Topology) rights(service string) (write, read string) {
	var exchanges, queues []string
	for _, e := range t.Exchanges {
		if e.Writer == service {
			exchanges = append(exchanges, regexp.QuoteMeta(e.Name))
		}
	}
	for _, q := range t.ReadBy(service) {
		queues = append(queues, regexp.QuoteMeta(q.Name), regexp.QuoteMeta(q.DeadLetters()))
	}
	return "^(" + strings.Join(exchanges, "|") + ")$", "^(" + strings.Join(queues, "|") + ")$"
}
