// Package privacy keeps track of whose each row of the connectors is, deletes a
// person's when identity has erased them, and lets old rows go.
package privacy

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/platform/postgres"
	"cortex/internal/platform/purge"
)

type subject struct {
	People      []uuid.UUID `bun:",array"`
	Submissions []uuid.UUID `bun:",array"`
	Leads       []uuid.UUID `bun:",array"`
}

const ofDeliveries = `submission_id = ANY (?submissions) OR submission_id IS NULL AND (lead_id = ANY (?leads) OR person_id = ANY (?people))`

var holdings = purge.Places{
	{Table: "deliveries", Where: ofDeliveries},
	{Table: "occasions", Where: ofDeliveries},
	{Table: "arrivals", Where: `submission_id = ANY (?submissions)`},
	{Table: "senders", Where: `submission_id = ANY (?submissions)`},
}

// Preview counts what erasing a person would delete.
func Preview(ctx context.Context, db *postgres.DB, tenant, person uuid.UUID) (purge.Counts, error) {
	return read(ctx, db, tenant, person, holdings.Count)
}

// Dossier returns a person's rows by table.
func Dossier(ctx context.Context, db *postgres.DB, tenant, person uuid.UUID) (map[string]any, error) {
	return read(ctx, db, tenant, person, holdings.Read)
}

func read[T any](ctx context.Context, db *postgres.DB, tenant, person uuid.UUID, fn func(context.Context, *postgres.Tx, any) (T, error)) (T, error) {
	return postgres.Get(ctx, db, tenant, func(tx *postgres.Tx) (none T, err error) {
		who := &subject{People: []uuid.UUID{person}}
		if err := tx.NewRaw(`SELECT submission_id FROM senders WHERE person_id = ?`, person).Scan(ctx, &who.Submissions); err != nil {
			return none, err
		}
		return fn(ctx, tx, who)
	})
}
