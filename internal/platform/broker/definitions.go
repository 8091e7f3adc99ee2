package broker

import (
	"crypto/rand"
	"crypto/sha256"
	"regexp"
	"slices"
	"strings"

	"cortex/internal/platform/lists"
)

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
	for _, exchange := range t.allExchanges() {
		exchanges = append(exchanges, defineExchange(vhost, exchange))
	}
	for _, q := range t.Queues {
		dead := object{"x-delivery-limit": neverDrop}
		live := object{
			"x-delivery-limit":          deliveryLimit,
			"x-dead-letter-exchange":    "",
			"x-dead-letter-routing-key": q.DeadLetters(),
			"x-dead-letter-strategy":    "at-least-once",
			"x-overflow":                "reject-publish", // without it, the strategy above is ignored
		}
		if q.IsForOutside() {
			dead = fromOutsideDeadLettersLimit.addTo(dead)
			dead["x-message-ttl"] = outsideLifetime.Milliseconds()
			live = fromOutsideLimit.addTo(live)
		}
		queues = append(queues, defineQueue(vhost, q.DeadLetters(), dead), defineQueue(vhost, q.Name, live))
	}
	return exchanges, queues, defineBindings(vhost, t.bindings())
}

func defineExchange(vhost string, exchange Exchange) object {
	kind := exchange.Kind
	if kind == Addressed {
		kind = Direct
	}
	return object{
		"vhost":       vhost,
		"name":        exchange.Name,
		"type":        kind,
		"durable":     true,
		"auto_delete": false,
		"arguments":   object{},
	}
}

func defineQueue(vhost, name string, arguments object) object {
	arguments["x-queue-type"] = "quorum"
	return object{"vhost": vhost, "name": name, "durable": true, "auto_delete": false, "arguments": arguments}
}

func defineBindings(vhost string, bindings []Binding) []object {
	defined := []object{}
	for _, b := range bindings {
		defined = append(defined, object{
			"vhost":            vhost,
			"source":           b.Source,
			"destination":      b.Destination,
			"destination_type": b.Kind,
			"routing_key":      b.Key,
			"arguments":        object{},
		})
	}
	return defined
}

// defineUser follows RabbitMQ's scheme for a password: a 4-byte salt, then the SHA-256 of the salt and the password.
func defineUser(name, password string) object {
	salt := make([]byte, 4)
	rand.Read(salt)
	sum := sha256.Sum256(slices.Concat(salt, []byte(password)))
	return object{
		"name":              name,
		"tags":              []string{},
		"password_hash":     slices.Concat(salt, sum[:]),
		"hashing_algorithm": "rabbit_password_hashing_sha256",
	}
}

// rights returns the patterns of what a service may write to and read from.
func (t Topology) rights(service string) (write, read string) {
	var exchanges, queues []string
	for _, e := range t.allExchanges() {
		if e.Writer != service {
			continue
		}
		exchanges = append(exchanges, regexp.QuoteMeta(e.Name))
		if e.Kind == Addressed { // Its writer looks after the outside services, and so counts their messages.
			queues = append(queues, outsideQueuePattern)
		}
	}
	for _, q := range t.ReadBy(service) {
		queues = append(queues, quoteAll(q.Name, q.DeadLetters())...)
	}
	return anyOf(exchanges), anyOf(queues)
}

func quoteAll(names ...string) []string { return lists.Map(names, regexp.QuoteMeta) }

func anyOf(patterns []string) string { return "^(" + strings.Join(patterns, "|") + ")$" }
