package admin

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/app"
	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/erasure"
)

// DeadLetters is an operator's way to what one queue's reader could not apply.
type DeadLetters struct {
	settings app.Settings
	queue    broker.Queue
	url      string
}

// OpenDeadLetters takes the name of a queue, or of its dead-letter queue.
func OpenDeadLetters(settings app.Settings, name string) (DeadLetters, error) {
	i := slices.IndexFunc(
		facts.Topology.Queues,
		func(q broker.Queue) bool { return name == q.Name || name == q.DeadLetters() },
	)
	if i < 0 {
		return DeadLetters{}, fmt.Errorf("there is no queue %q: cortex dlq list shows them", name)
	}
	queue := facts.Topology.Queues[i]
	url, err := brokerURL(settings, queue.Reader)
	return DeadLetters{settings: settings, queue: queue, url: url}, err
}

// Each shows them all, and leaves them where they are.
func (d DeadLetters) Each(ctx context.Context, show func(broker.Message)) error {
	_, err := d.sift(ctx, nil, func(message broker.Message) (bool, error) {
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
	return d.sift(ctx, ids, func(message broker.Message) (bool, error) {
		return true, publisher.Publish(ctx, []broker.Message{message})
	})
}

// Discard deletes those with these ids.
func (d DeadLetters) Discard(ctx context.Context, ids []uuid.UUID) (deleted int, err error) {
	if d.queue.Exchange == facts.ContactsExchange {
		return 0, errors.New(
			"each of those may be the only copy of a lead that was acknowledged: mend the cause, and run cortex dlq retry",
		)
	}
	return d.sift(ctx, ids, func(broker.Message) (bool, error) { return true, nil })
}

// sift stops at the number that there were at first, since one that is tried again may be back at once.
func (d DeadLetters) sift(
	ctx context.Context,
	ids []uuid.UUID,
	remove func(broker.Message) (bool, error),
) (removed int, err error) {
	absent := slices.Clone(ids)
	err = WithDatabase(ctx, d.settings, d.queue.Reader, func(db *postgres.DB) error {
		return erasure.WithDeadLetters(ctx, db, func(ctx context.Context) error {
			depths, err := broker.Depths(ctx, d.url, d.queue)
			if err != nil {
				return err
			}
			left := depths[0].Dead
			return broker.SiftDeadLetters(ctx, d.url, d.queue, func(message broker.Message) (bool, error) {
				if left--; left < 0 || len(ids) > 0 && !slices.Contains(ids, message.ID) {
					return false, nil
				}
				absent = slices.DeleteFunc(absent, func(id uuid.UUID) bool { return id == message.ID })
				gone, err := remove(message)
				if gone && err == nil {
					removed++
				}
				return gone, err
			})
		})
	})
	if err == nil && len(absent) > 0 {
		err = fmt.Errorf("%s has no dead letter with the id %s", d.queue.Name, absent[0])
	}
	return removed, err
}

// Depths looks at the queues of every service whose broker URL is set.
func Depths(ctx context.Context, settings app.Settings) (all []broker.Depth, err error) {
	for _, name := range app.Names {
		if service := settings.Services()[name]; service != nil && service.BrokerURL != "" {
			depths, err := broker.Depths(ctx, service.BrokerURL, facts.Topology.ReadBy(name)...)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", app.Variable(name, "BROKER_URL"), err)
			}
			all = append(all, depths...)
		}
	}
	if len(all) == 0 {
		return nil, errors.New("set CORTEX_TRACKING_BROKER_URL, or another service's")
	}
	return all, nil
}
