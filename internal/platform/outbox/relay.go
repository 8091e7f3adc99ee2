package outbox

import (
	"cmp"
	"context"
	"log/slog"

	"cortex/internal/platform/broker"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/worker"
)

// Relay moves facts to the broker until ctx ends. Any number of replicas may run it.
func (o *Outbox) Relay(ctx context.Context, brokerURL string, log *slog.Logger) {
	publisher := broker.NewPublisher(brokerURL, o.exchange)
	defer publisher.Close()

	o.relay.Run(ctx, log.With("worker", "relay"), worker.Brief(func(ctx context.Context) (bool, error) {
		if err := publisher.Connect(ctx); err != nil {
			return false, err
		}
		var (
			messages []broker.Message
			refusal  error // kept apart, or a broker out of reach would be logged as the database
		)
		// The rows are gone only if this commits, which is after the broker's confirms.
		err := o.db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
			err := tx.NewRaw(`
				WITH taken AS (
					DELETE FROM outbox
					WHERE id = ANY (ARRAY(SELECT id FROM outbox ORDER BY id LIMIT ? FOR UPDATE SKIP LOCKED))
					RETURNING id, type, body
				) SELECT * FROM taken ORDER BY id`, broker.MaxBatch).Scan(ctx, &messages)
			if err != nil || len(messages) == 0 {
				return err
			}
			refusal = publisher.Publish(ctx, messages)
			return refusal
		})
		return len(messages) == broker.MaxBatch, cmp.Or(refusal, err)
	}))
}
