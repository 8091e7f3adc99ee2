package broker

import (
	"context"
	"fmt"
	"net/url"
	"slices"

	amqp "github.com/rabbitmq/amqp091-go"
)

// Depth is what waits in a queue and in its dead-letter queue. It leaves out the messages that a consumer has in hand.
type Depth struct {
	Queue
	Waiting, Dead, Consumers int
}

// Depths looks at some queues, with their reader's rights.
func Depths(ctx context.Context, url string, queues ...Queue) ([]Depth, error) {
	link, err := dial(ctx, url)
	if err != nil {
		return nil, err
	}
	defer link.close()
	defer context.AfterFunc(ctx, link.abort)()

	depths := make([]Depth, len(queues))
	for i, queue := range queues {
		var states [2]amqp.Queue
		for j, name := range []string{queue.Name, queue.DeadLetters()} {
			if states[j], err = link.QueueDeclarePassive(name, true, false, false, false, nil); err != nil {
				return nil, fmt.Errorf("look at %s: %w", name, err)
			}
		}
		depths[i] = Depth{
			Queue:     queue,
			Waiting:   states[0].Messages,
			Dead:      states[1].Messages,
			Consumers: states[0].Consumers,
		}
	}
	return depths, nil
}

// Binding is one route out of an exchange, to a queue or to another exchange.
type Binding struct {
	Source      string `json:"source"`
	Destination string `json:"destination"`
	Kind        string `json:"destination_type"`
	Key         string `json:"routing_key"`
}

func (b Binding) String() string {
	return fmt.Sprintf("%s to the %s %q, with the key %q", b.Source, b.Kind, b.Destination, b.Key)
}

// AuditBindings compares the virtual host that a service's URL names with the topology. Anybody
// may subscribe to a topic, so a binding is extra only if it copies from a direct exchange.
func AuditBindings(
	ctx context.Context,
	managementURL, serviceURL string,
	topology Topology,
) (missing, extra []Binding, err error) {
	api, err := parseManagement(managementURL)
	if err != nil {
		return nil, nil, err
	}
	uri, err := amqp.ParseURI(serviceURL)
	if err != nil {
		return nil, nil, errBrokerURL
	}
	var found []Binding
	if err := api.get(ctx, "bindings/"+url.PathEscape(uri.Vhost), &found); err != nil {
		return nil, nil, err
	}
	wanted := topology.bindings()
	missing = slices.DeleteFunc(slices.Clone(wanted), func(b Binding) bool { return slices.Contains(found, b) })
	extra = slices.DeleteFunc(found, func(b Binding) bool {
		return slices.Contains(wanted, b) ||
			!slices.ContainsFunc(
				topology.Exchanges,
				func(e Exchange) bool { return e.Name == b.Source && e.Kind == Direct },
			)
	})
	return missing, extra, nil
}
