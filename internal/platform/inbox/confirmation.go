package inbox

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/platform/broker"
	"cortex/internal/platform/outbox"
	"cortex/internal/platform/postgres"
)

// Confirmation is the answer of a reader that has nothing else to say: it has applied a fact.
type Confirmation struct {
	FactID uuid.UUID `json:"fact_id"`
}

// Confirmer answers for the facts that reach a service from another's inbox.
type Confirmer struct {
	DB     *postgres.DB
	Outbox *outbox.Outbox
	Type   broker.Type[Confirmation]
}

// Confirm publishes a [Confirmation]. Call it after the fact's work is committed: see [broker.Handler.Then].
func (c Confirmer) Confirm(ctx context.Context, tenant, factID uuid.UUID) error {
	return c.DB.InTenant(ctx, tenant, func(tx *postgres.Tx) error {
		return c.Outbox.Add(ctx, tx, c.Type.With(Confirmation{FactID: factID}))
	})
}
