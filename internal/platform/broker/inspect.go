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
		live, err := link.inspect(queue.Name)
		if err != nil {
			return nil, err
		}
		dead, err := link.inspect(queue.DeadLetters())
		if err != nil {
			return nil, err
		}
		depths[i] = Depth{Queue: queue, Waiting: live.Messages, Dead: dead.Messages, Consumers: live.Consumers}
	}
	return depths, nil
}

func (l *link) inspect(queue string) (amqp.Queue, error) {
	state, err := l.QueueDeclarePassive(queue, true, false, false, false, nil)
	if err != nil {
		return amqp.Queue{}, fmt.Errorf("look at %s: %w", queue, err)
	}
	return state, nil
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
	for _, binding := range wanted {
		if !slices.Contains(found, binding) {
			missing = append(missing, binding)
		}
	}
	for _, binding := range found {
		if topology.isDirect(binding.Source) && !slices.Contains(wanted, binding) {
			extra = append(extra, binding)
		}
	}
	return missing, extra, nil
}

func (t Topology) isDirect(exchange string) bool {
	return slices.ContainsFunc(t.Exchanges, func(e Exchange) bool { return e.Name == exchange && e.Kind == Direct })
}
