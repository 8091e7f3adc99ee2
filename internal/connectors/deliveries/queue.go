package deliveries

import (
	"cmp"
	"context"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/keyring"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/erasure"
)

// Queue makes deliveries.
type Queue struct {
	DB     *postgres.DB
	Hasher keyring.Hasher
	// Wake is called after a delivery has become due.
	Wake func()
}

// Milestones handles [facts.MilestonesQueue].
func (q Queue) Milestones() []broker.Handler {
	return []broker.Handler{
		broker.Handle(q.submitted, facts.SubmissionIdentified),
		broker.Handle(q.boughtOnAPage, facts.BrowserPurchase),
	}
}

func (q Queue) submitted(ctx context.Context, event broker.Event[facts.Milestone]) error {
	m := event.Data
	o := occasion{
		SubmissionID: m.SubmissionID,
		LeadID:       m.LeadID,
		Channel:      m.Channel,
		OccurredAt:   m.OccurredAt,
		ToldAt:       event.Time,
	}
	return erasure.SkipIfErased(ctx, q.DB, event.Tenant, []uuid.UUID{m.SubmissionID}, func(tx *postgres.Tx) error {
		// Identity's own word, which has a version, may have come first.
		_, err := tx.ExecContext(ctx, `
			INSERT INTO senders (tenant_id, submission_id, person_id, version, lead_id) VALUES (current_tenant(), ?, ?, 0, ?)
			ON CONFLICT (tenant_id, submission_id) DO UPDATE SET lead_id = excluded.lead_id
				WHERE senders.lead_id IS NULL OR ?`, m.SubmissionID, m.PersonID, m.LeadID, m.IsCompleted)
		if err != nil {
			return err
		}
		if m.IsCompleted {
			if err := q.reconsider(ctx, tx, m.SubmissionID, m.LeadID); err != nil {
				return err
			}
		}
		return q.add(ctx, tx, o, "submission "+m.SubmissionID.String())
	})
}

// boughtOnAPage goes by the order's id where the page gave one, so reloading the page is not a second sale.
func (q Queue) boughtOnAPage(ctx context.Context, event broker.Event[facts.Milestone]) error {
	m := event.Data
	o := occasion{
		IsPurchase: true,
		LeadID:     m.LeadID,
		URL:        m.URL,
		Sale:       m.Sale,
		OccurredAt: m.OccurredAt,
		ToldAt:     event.Time,
	}
	return erasure.SkipIfErased(ctx, q.DB, event.Tenant, []uuid.UUID{m.LeadID}, func(tx *postgres.Tx) error {
		return q.add(ctx, tx, o, "page "+m.LeadID.String()+cmp.Or(m.Sale.OrderID, m.EventID.String()))
	})
}
