package privacy

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/inbox"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/erasure"
)

// Handlers apply the facts of [facts.SendersQueue].
func Handlers(db *postgres.DB, holder *erasure.Holder) []broker.Handler {
	return []broker.Handler{
		broker.Handle(func(ctx context.Context, event broker.Event[facts.Erasure]) error {
			return db.InTenant(
				ctx,
				event.Tenant,
				func(tx *postgres.Tx) error { return erase(ctx, tx, holder, event.Data) },
			)
		}, facts.PersonErased),

		broker.Handle(func(ctx context.Context, event broker.Event[facts.Regrouping]) error {
			return erasure.WithSharedLock(ctx, db, event.Tenant, func(tx *postgres.Tx) error {
				_, err := tx.ExecContext(ctx, `
					INSERT INTO senders AS s (tenant_id, submission_id, person_id, version)
					SELECT current_tenant(), *, ? FROM jsonb_to_recordset(?) AS link (submission_id uuid, person_id uuid)
					WHERE NOT EXISTS (SELECT FROM tombstones WHERE id IN (link.submission_id, link.person_id))
					ON CONFLICT (tenant_id, submission_id) DO UPDATE SET person_id = excluded.person_id, version = excluded.version
					WHERE s.version < excluded.version`, event.Data.Version, append([]facts.SubmissionLink{}, event.Data.Submissions...))
				return err
			})
		}, facts.PersonMerged, facts.PersonUnmerged),
	}
}

func erase(ctx context.Context, tx *postgres.Tx, holder *erasure.Holder, erased facts.Erasure) (err error) {
	who := &subject{Submissions: erased.Submissions}
	for _, link := range erased.Links.Leads {
		who.Leads = append(who.Leads, link.LeadID)
	}
	if err := erasure.Lock(ctx, tx); err != nil {
		return err
	}
	if err := inbox.ResendRetained(ctx, tx); err != nil { // so that identity can say whether any is the erased person's
		return err
	}
	// One that is pending after an attempt may be on its way right now.
	report := facts.ErasureReport{ErasureBatch: erased.ErasureBatch}
	err = tx.NewRaw(`
		SELECT '`+facts.InSystem+`' AS kind, config->>'name' AS name FROM replicas WHERE id IN (
			SELECT connector_id FROM deliveries WHERE (was_sent OR status = 'pending' AND attempts > 0) AND (`+ofDeliveries+`))`, who).Scan(ctx, &report.OutOfReach)
	if err != nil {
		return err
	}
	// An imported row is known by several keys, and none of them may bring it back.
	var rowKeys []uuid.UUID
	err = tx.NewRaw(`
		SELECT id FROM arrivals WHERE submission_id = ANY (?submissions) AND source_id IN (SELECT id FROM imports)`,
		who).Scan(ctx, &rowKeys)
	if err != nil {
		return err
	}
	if report.Rows, err = holdings.Clear(ctx, tx, who); err != nil {
		return err
	}
	return holder.Finish(ctx, tx, report, slices.Concat(erased.People, who.Submissions, who.Leads, rowKeys))
}
