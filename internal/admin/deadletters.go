package admin

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/app"
	"cortex/internal/facts"
	"cortex/internal/institutional/services"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/erasure"
)

// DeadLetters are the messages that one queue's reader could not apply.
type DeadLetters struct {
	settings app.Settings
	queue    broker.Queue
	url      string
	// owner is the service of Cortex that looks after the queue. It is the reader, unless that is an outside service.
	owner string
}

// OpenDeadLetters takes the name of a queue, or of its dead-letter queue.
func OpenDeadLetters(ctx context.Context, settings app.Settings, name string) (DeadLetters, error) {
	isNamed := func(queue broker.Queue) bool { return name == queue.Name || name == queue.DeadLetters() }
	open := func(queue broker.Queue, owner string) (DeadLetters, error) {
		url, err := brokerURL(settings, owner)
		return DeadLetters{settings: settings, queue: queue, url: url, owner: owner}, err
	}
	for _, queue := range facts.Topology.Queues {
		if isNamed(queue) {
			return open(queue, queue.Reader)
		}
	}
	outside, err := outsideQueues(ctx, settings)
	if err != nil {
		return DeadLetters{}, err
	}
	for _, queue := range outside {
		if isNamed(queue) {
			return open(queue, facts.Institutional)
		}
	}
	return DeadLetters{}, fmt.Errorf("there is no queue %q: cortex dlq list shows them", name)
}

// outsideQueues returns the outside services' queues, or none on a machine that has no access to institutional.
func outsideQueues(ctx context.Context, settings app.Settings) (queues []broker.Queue, err error) {
	if settings.Institutional.DatabaseURL == "" {
		return nil, nil
	}
	err = WithDatabase(ctx, settings, facts.Institutional, func(db *postgres.DB) error {
		all, err := services.All(ctx, db)
		for _, service := range all {
			queues = append(queues, service.Routes().Queue())
		}
		return err
	})
	return queues, err
}

// Each calls show for every dead letter, and leaves them all where they are.
func (d DeadLetters) Each(ctx context.Context, show func(broker.Message)) error {
	_, err := d.removeIf(ctx, nil, func(message broker.Message) (bool, error) {
		show(message)
		return false, nil
	})
	return err
}

// Retry moves those with these ids, or all, to the back of their queue. Each is removed only once the
// broker has its copy. No service may write to a queue, so it takes the broker's administrator.
func (d DeadLetters) Retry(ctx context.Context, ids []uuid.UUID) (moved int, err error) {
	if err := d.settings.Require("CORTEX_ADMIN_BROKER_URL"); err != nil {
		return 0, err
	}
	url, err := broker.AsAdministrator(d.url, d.settings.AdminBrokerURL)
	if err != nil {
		return 0, err
	}
	publisher := broker.NewQueuePublisher(url, d.queue)
	defer publisher.Close()
	return d.removeIf(ctx, ids, func(message broker.Message) (bool, error) {
		return true, publisher.Publish(ctx, []broker.Message{message})
	})
}

// Discard deletes those with these ids.
func (d DeadLetters) Discard(ctx context.Context, ids []uuid.UUID) (deleted int, err error) {
	if d.queue.Exchange == facts.ContactsExchange {
		return 0, errors.New("each of those may be the only copy of a lead that was acknowledged: " +
			"mend the cause, and run cortex dlq retry")
	}
	return d.removeIf(ctx, ids, func(broker.Message) (bool, error) { return true, nil })
}

// removeIf calls shouldRemove for the dead letters with these ids, or for all if there are no ids, and removes those
// for which it returns true. It fails if an id is not found.
func (d DeadLetters) removeIf(
	ctx context.Context,
	ids []uuid.UUID,
	shouldRemove func(broker.Message) (bool, error),
) (removed int, err error) {
	notFound := slices.Clone(ids)
	err = d.scan(ctx, func(message broker.Message) (bool, error) {
		if len(ids) > 0 && !slices.Contains(ids, message.ID) {
			return false, nil
		}
		notFound = slices.DeleteFunc(notFound, func(id uuid.UUID) bool { return id == message.ID })
		remove, err := shouldRemove(message)
		if err != nil {
			return false, err
		}
		if remove {
			removed++
		}
		return remove, nil
	})
	if err != nil {
		return removed, err
	}
	if len(notFound) > 0 {
		return removed, fmt.Errorf("%s has no dead letter with the id %s", d.queue.Name, notFound[0])
	}
	return removed, nil
}

// scan visits the dead letters under a lock, and removes those for which visit returns true.
func (d DeadLetters) scan(ctx context.Context, visit func(broker.Message) (bool, error)) error {
	return WithDatabase(ctx, d.settings, d.owner, func(db *postgres.DB) error {
		return erasure.WithDeadLetters(ctx, db, func(ctx context.Context) error {
			return broker.SiftDeadLetters(ctx, d.url, d.queue, visit)
		})
	})
}

// Depths counts the messages in the queues of every service whose broker URL is set.
func Depths(ctx context.Context, settings app.Settings) (all []broker.Depth, err error) {
	for _, name := range app.Names {
		service := settings.Services()[name]
		if service == nil || service.BrokerURL == "" {
			continue
		}
		queues := facts.Topology.ReadBy(name)
		if name == facts.Institutional {
			outside, err := outsideQueues(ctx, settings)
			if err != nil {
				return nil, err
			}
			queues = append(queues, outside...)
		}
		depths, err := broker.Depths(ctx, service.BrokerURL, queues...)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", app.Variable(name, "BROKER_URL"), err)
		}
		all = append(all, depths...)
	}
	if len(all) == 0 {
		return nil, errors.New("set CORTEX_TRACKING_BROKER_URL, or another service's")
	}
	return all, nil
}
