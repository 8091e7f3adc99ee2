package broker

import "slices"

// ExchangeKind says how an exchange routes.
type ExchangeKind string

const (
	// Topic is for facts that anybody may subscribe to, or nobody.
	Topic ExchangeKind = "topic"
	// Direct is for messages with one reader. It is an error if that reader's queue is missing.
	Direct ExchangeKind = "direct"
	// Addressed is for messages to one outside service: see [NewAddressedPublisher].
	Addressed ExchangeKind = "addressed"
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
	// FromOutside, in place of an exchange and keys, are the types that it takes from outside services.
	FromOutside []string
}

// IsForOutside reports whether outside services write to the queue. Nothing in it has then been checked.
func (q Queue) IsForOutside() bool { return len(q.FromOutside) > 0 }

func (q Queue) deadLetterExchange() Exchange {
	return Exchange{Name: q.DeadLetters(), Kind: Direct, Writer: q.Reader}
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

// allExchanges adds those through which a reader moves an outside service's fact to the dead letters.
func (t Topology) allExchanges() []Exchange {
	exchanges := slices.Clone(t.Exchanges)
	for _, q := range t.Queues {
		if q.IsForOutside() {
			exchanges = append(exchanges, q.deadLetterExchange())
		}
	}
	return exchanges
}

func (t Topology) bindings() (bindings []Binding) {
	for _, q := range t.Queues {
		for _, key := range q.Keys {
			bindings = append(bindings, toQueue(q.Exchange.Name, q.Name, key))
		}
		if q.IsForOutside() {
			bindings = append(bindings, toQueue(q.deadLetterExchange().Name, q.DeadLetters(), q.DeadLetters()))
		}
	}
	return bindings
}

func toQueue(exchange, queue, key string) Binding {
	return Binding{Source: exchange, Destination: queue, Kind: "queue", Key: key}
}
