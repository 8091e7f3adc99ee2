package privacy

import (
	"context"
	"slices"

	"github.com/google/uuid"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/inbox"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/erasure"
	"cortex/internal/tracking/links"
	"cortex/internal/tracking/sightings"
	"cortex/internal/tracking/totals"
)

// Handlers apply the erasures and withdrawals of [facts.PeopleQueue].
func Handlers(db *postgres.DB, holder *erasure.Holder, counter totals.Counter) []broker.Handler {
	return []broker.Handler{
		broker.Handle(func(ctx context.Context, event broker.Event[facts.Erasure]) error {
			return db.InTenant(ctx, event.Tenant, func(tx *postgres.Tx) error {
				return erase(ctx, tx, holder, counter, event)
			})
		}, facts.PersonErased),

		broker.Handle(func(ctx context.Context, event broker.Event[facts.Withdrawal]) error {
			return db.InTenant(ctx, event.Tenant, func(tx *postgres.Tx) error { return withdraw(ctx, tx, event) })
		}, facts.ConsentWithdrawn),
	}
}

func erase(
	ctx context.Context,
	tx *postgres.Tx,
	holder *erasure.Holder,
	counter totals.Counter,
	event broker.Event[facts.Erasure],
) error {
	subject := &Subject{People: event.Data.People, Submissions: event.Data.Submissions}
	for _, link := range event.Data.Links.Leads {
		subject.Leads = append(subject.Leads, link.LeadID)
	}
	if err := erasure.Lock(ctx, tx); err != nil {
		return err
	}
	if err := inbox.ResendRetained(ctx, tx); err != nil { // so that identity can say whether any is the erased person's
		return err
	}
	// This waits for the edge's writers, and keeps them from adding to these leads.
	_, err := tx.ExecContext(ctx, `SELECT FROM leads WHERE id = ANY (?leads) ORDER BY id FOR UPDATE`, subject)
	if err != nil {
		return err
	}
	if err := subject.Complete(ctx, tx); err != nil {
		return err
	}

	report := facts.ErasureReport{ErasureBatch: event.Data.ErasureBatch}
	var (
		cards []facts.CardRef
		tools []string
	)
	if err := tx.NewRaw(`SELECT namespace, system, card FROM crm_cards WHERE `+ofCards, subject).
		Scan(ctx, &cards); err != nil {
		return err
	}
	if err := tx.NewRaw(`SELECT DISTINCT tool FROM pseudonyms WHERE `+ofLeads, subject).Scan(ctx, &tools); err != nil {
		return err
	}
	erased := slices.Concat(subject.People, subject.Submissions, subject.Emptied)
	for _, card := range cards {
		erased, report.OutOfReach = append(
			erased,
			card.Tombstone(),
		), append(
			report.OutOfReach,
			facts.OutsideCopy{Kind: facts.InSystem, Name: card.System},
		)
	}
	for _, tool := range tools {
		report.OutOfReach = append(report.OutOfReach, facts.OutsideCopy{Kind: facts.InTool, Name: tool})
	}

	browsers, err := browsersOf(ctx, tx, subject)
	if err != nil {
		return err
	}
	if report.Rows, err = clearSubject(ctx, tx, counter, subject); err != nil {
		return err
	}
	if err := holder.Finish(ctx, tx, report, erased); err != nil {
		return err
	}
	if err := links.ApplyToLeads(ctx, tx, event.ID, event.Type, event.Data.Links); err != nil {
		return err
	}
	return sightings.Erase(ctx, tx, browsers)
}

// withdraw skips a browser that has since sent a form, which has the last word.
func withdraw(ctx context.Context, tx *postgres.Tx, event broker.Event[facts.Withdrawal]) error {
	_, err := tx.ExecContext(ctx, `
		UPDATE leads SET withdrawn = ARRAY(SELECT DISTINCT unnest(withdrawn || ?1::text[])), updated_at = now(),
			consent = consent || (SELECT jsonb_object_agg(part, 'denied') FROM unnest(?1::text[]) AS part)
		WHERE id IN (SELECT id FROM leads WHERE id IN (?0) ORDER BY id FOR NO KEY UPDATE)
			AND NOT EXISTS (SELECT FROM submissions WHERE lead_id = leads.id AND created_at > ?2)`,
		bun.List(append(event.Data.Leads, uuid.Nil)), pgdialect.Array(event.Data.Parts), event.Time)
	return err
}
