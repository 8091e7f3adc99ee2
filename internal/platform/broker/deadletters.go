package broker

import (
	"context"
	"fmt"
)

// SiftDeadLetters shows remove each of a queue's dead letters once. It deletes
// those for which remove returns true, and leaves the rest where they were. It stops
// at the number that there were at first, however fast more are coming.
func SiftDeadLetters(ctx context.Context, url string, queue Queue, remove func(Message) (bool, error)) error {
	link, err := dial(ctx, url)
	if err != nil {
		return err
	}
	defer link.close() // which hands back what was not acknowledged
	defer context.AfterFunc(ctx, link.abort)()

	dead, err := link.inspect(queue.DeadLetters())
	if err != nil {
		return err
	}
	for range dead.Messages {
		delivery, found, err := link.Get(queue.DeadLetters(), false)
		if err != nil {
			return fmt.Errorf("read %s: %w", queue.DeadLetters(), err)
		}
		if !found {
			return nil
		}
		isUnwanted, err := remove(toMessage(delivery))
		if err != nil {
			return err
		}
		if !isUnwanted {
			continue
		}
		if err := delivery.Ack(false); err != nil {
			return fmt.Errorf("delete from %s: %w", queue.DeadLetters(), err)
		}
	}
	return nil
}
