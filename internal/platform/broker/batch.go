package broker

import (
	"context"
	"time"

	"github.com/google/uuid"
	amqp "github.com/rabbitmq/amqp091-go"
)

// linger is how long a batch waits to be filled.
const linger = 5 * time.Millisecond

// HandleBatches is [Handle] for frequent facts that nobody waits for. fn gets those of one
// tenant that arrive together. If it fails, it gets each of them again, alone.
func HandleBatches[T any](fn func(ctx context.Context, tenant uuid.UUID, events []Event[T]) error, t Type[T]) Handler {
	return Handler{
		types:        []string{string(t)},
		takesBatches: true,
		apply: func(ctx context.Context, messages []Message) error {
			byTenant := map[uuid.UUID][]Event[T]{}
			for _, message := range messages {
				event, err := decode[T](message)
				if err != nil {
					return err
				}
				byTenant[event.Tenant] = append(byTenant[event.Tenant], event)
			}
			for tenant, events := range byTenant {
				if err := fn(ctx, tenant, events); err != nil {
					return err
				}
			}
			return nil
		},
	}
}

// gather adds the deliveries that follow at once, if the first can be part of a batch. It stops after one of another type.
func (c subscription) gather(first amqp.Delivery, deliveries <-chan amqp.Delivery) []amqp.Delivery {
	gathered, factType := []amqp.Delivery{first}, received(first).Type
	if !handlerOf(factType, c.handlers).takesBatches {
		return gathered
	}
	for timeout := time.After(linger); len(gathered) < prefetch; {
		select {
		case next, open := <-deliveries:
			if !open {
				return gathered
			}
			if gathered = append(gathered, next); received(next).Type != factType {
				return gathered
			}
		case <-timeout:
			return gathered
		}
	}
	return gathered
}

// settleAll tries the leading deliveries of one type as a batch, and settles one by one whatever that leaves.
func (c subscription) settleAll(ctx context.Context, deliveries []amqp.Delivery) error {
	var batch []Message
	for _, delivery := range deliveries {
		if message := received(delivery); batch == nil || message.Type == batch[0].Type {
			batch = append(batch, message)
		}
	}
	if len(batch) > 1 && handlerOf(batch[0].Type, c.handlers).run(context.WithoutCancel(ctx), batch...) == nil {
		for range batch {
			c.applied(ctx)
		}
		// This acknowledges every delivery up to the last. Those before the batch are settled already.
		if err := deliveries[len(batch)-1].Ack(true); err != nil {
			return err
		}
		deliveries = deliveries[len(batch):]
	}
	for _, delivery := range deliveries {
		if err := c.settle(ctx, delivery); err != nil || ctx.Err() != nil {
			return err
		}
	}
	return nil
}
