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

// gather adds the deliveries that follow at once, if the first can be part of a batch. It stops after one of another
// type.
func (s subscription) gather(first amqp.Delivery, deliveries <-chan amqp.Delivery) []amqp.Delivery {
	gathered := []amqp.Delivery{first}
	factType := toMessage(first).Type
	if !handlerOf(factType, s.handlers).takesBatches {
		return gathered
	}

	timeout := time.After(linger)
	for len(gathered) < prefetch {
		select {
		case next, isOpen := <-deliveries:
			if !isOpen {
				return gathered
			}
			gathered = append(gathered, next)
			if toMessage(next).Type != factType {
				return gathered
			}
		case <-timeout:
			return gathered
		}
	}
	return gathered
}

// processAll tries the leading deliveries of one type as a batch, and processes one by one whatever that leaves.
func (s subscription) processAll(ctx context.Context, deliveries []amqp.Delivery) error {
	applied := s.applyBatch(ctx, deliveries)
	if applied > 0 {
		// This acknowledges every delivery up to the batch's last. Those before the batch have been dealt with.
		if err := deliveries[applied-1].Ack(true); err != nil {
			return err
		}
	}
	for _, delivery := range deliveries[applied:] {
		if err := s.process(ctx, delivery); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return nil // The broker hands the rest to the next consumer.
		default:
		}
	}
	return nil
}

// applyBatch returns how many of the deliveries it applied: none, if they are no batch or if the batch failed.
func (s subscription) applyBatch(ctx context.Context, deliveries []amqp.Delivery) int {
	batch := []Message{toMessage(deliveries[0])}
	factType := batch[0].Type
	for _, delivery := range deliveries[1:] {
		if message := toMessage(delivery); message.Type == factType {
			batch = append(batch, message)
		}
	}
	if len(batch) == 1 {
		return 0
	}
	if err := handlerOf(factType, s.handlers).run(context.WithoutCancel(ctx), batch...); err != nil {
		return 0
	}
	for range batch {
		s.countApplied(ctx)
	}
	return len(batch)
}
