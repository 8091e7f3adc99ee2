package outbox

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"strings"

	"cortex/internal/platform/broker"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/worker"
)

// Relay moves facts to the broker until ctx ends. Any number of replicas may run it.
func (o *Outbox) Relay(ctx context.Context, brokerURL string, log *slog.Logger) {
	routes := slices.Concat(o.routes, []Route{{Exchange: o.exchange}})
	publishers := make([]*broker.Publisher, len(routes))
	for i, route := range routes {
		publishers[i] = broker.NewPublisher(brokerURL, route.Exchange)
		defer publishers[i].Close()
	}

	o.relay.Run(ctx, log.With("worker", "relay"), worker.Brief(func(ctx context.Context) (bool, error) {
		if err := publishers[len(routes)-1].Connect(ctx); err != nil {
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
			byRoute := map[int][]broker.Message{}
			for _, message := range messages {
				i := slices.IndexFunc(routes, func(r Route) bool { return strings.HasPrefix(message.Type, r.Prefix) })
				byRoute[i] = append(byRoute[i], message)
			}
			for i, own := range byRoute {
				if refusal = publishers[i].Publish(ctx, own); refusal != nil {
					return refusal
				}
			}
			return nil
		})
		return len(messages) == broker.MaxBatch, cmp.Or(refusal, err)
	}))
}
