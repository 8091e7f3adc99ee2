// Package privacy keeps track of whose each row of the connectors is, deletes a
// person's when identity has erased them, and lets old rows go.
package privacy

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/platform/postgres"
	"cortex/internal/shared/erasure"
)

type subject struct {
	Submissions []uuid.UUID `bun:",array"`
	Leads       []uuid.UUID `bun:",array"`
}

const ofDeliveries = `submission_id = ANY (?submissions) OR submission_id IS NULL AND lead_id = ANY (?leads)`

var holdings = erasure.Places{
	{Table: "deliveries", Where: ofDeliveries},
	{Table: "occasions", Where: ofDeliveries},
	{Table: "capture_inbox", Where: `submission_id = ANY (?submissions)`},
	{Table: "arrivals", Where: `submission_id = ANY (?submissions)`},
	{Table: "senders", Where: `submission_id = ANY (?submissions)`},
}

// Preview counts what erasing a person would delete.
func Preview(ctx context.Context, db *postgres.DB, tenant, person uuid.UUID) (erasure.Counts, error) {
	return read(ctx, db, tenant, person, usedLeads, holdings.Count)
}

// Dossier returns a person's rows by table. A purchase that a shared browser reported is not theirs to see.
func Dossier(
	ctx context.Context,
	db *postgres.DB,
	tenant, person uuid.UUID,
	extent erasure.Extent,
) (erasure.Part, error) {
	rows := func(ctx context.Context, tx *postgres.Tx, subject any) (erasure.Part, error) {
		return holdings.Read(ctx, tx, subject, extent)
	}
	return read(ctx, db, tenant, person, unsharedLeads, rows)
}

const (
	usedLeads     = `SELECT lead_id FROM senders own WHERE person_id = ?0 AND lead_id IS NOT NULL`
	unsharedLeads = usedLeads + ` AND NOT EXISTS (SELECT FROM senders WHERE lead_id = own.lead_id AND person_id <> ?0)`
)

func read[T any](
	ctx context.Context,
	db *postgres.DB,
	tenant, person uuid.UUID,
	leads string,
	fn func(context.Context, *postgres.Tx, any) (T, error),
) (T, error) {
	return postgres.Get(ctx, db, tenant, func(tx *postgres.Tx) (none T, err error) {
		who := &subject{}
		err = tx.NewRaw(`SELECT ARRAY(SELECT submission_id FROM senders WHERE person_id = ?0) AS submissions, ARRAY(`+leads+`) AS leads`, person).
			Scan(ctx, who)
		if err != nil {
			return none, err
		}
		return fn(ctx, tx, who)
	})
}
