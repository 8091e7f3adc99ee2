package spend

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/outbox"
	"cortex/internal/platform/postgres"
)

// partSize is how many rows one fact has.
const partSize = 1000

// Store is the way from the connectors to tracking.
type Store struct {
	DB     *postgres.DB
	Outbox *outbox.Outbox
}

// Publish commits all of a load to the outbox, or none of it. It returns the load's id.
func (s Store) Publish(ctx context.Context, tenant uuid.UUID, load Load) (uuid.UUID, error) {
	return postgres.Get(ctx, s.DB, tenant, func(tx *postgres.Tx) (uuid.UUID, error) {
		return Publish(ctx, tx, s.Outbox, load)
	})
}

// Publish is [Store.Publish] in the caller's transaction.
func Publish(ctx context.Context, tx *postgres.Tx, out *outbox.Outbox, load Load) (uuid.UUID, error) {
	daily, err := load.ByDay()
	if err != nil {
		return uuid.Nil, err
	}
	daily.ID = ids.New()
	// A load with no rows still has one part, which clears its period.
	for offset := 0; offset == 0 || offset < len(daily.Rows); offset += partSize {
		rows := append([]facts.SpendRow{}, daily.Rows[offset:min(offset+partSize, len(daily.Rows))]...)
		part := facts.SpendPart{Load: daily.SpendLoad, Offset: offset, Rows: rows}
		if err := out.Add(ctx, tx, facts.SpendLoaded.With(part)); err != nil {
			return uuid.Nil, err
		}
	}
	return daily.ID, nil
}
