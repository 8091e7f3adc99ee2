package deliveries

import (
	"cmp"
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/connectors/connector"
	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/keyring"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/erasure"
)

// Queue makes deliveries from facts, and from what operators ask for.
type Queue struct {
	DB      *postgres.DB
	Vendors connector.Table
	Hasher  keyring.Hasher
	// Wake is called after a delivery has become due.
	Wake func()
}

// Milestones handles [facts.MilestonesQueue].
func (q Queue) Milestones() []broker.Handler {
	return []broker.Handler{
		broker.Handle(q.applySubmission, facts.SubmissionIdentified),
		broker.Handle(q.applyPagePurchase, facts.BrowserPurchase),
	}
}

// upsertSubmissionPerson records whose a submission is. A merge's fact may have come first, and its person then stays.
// The lead changes only when a second report has completed the submission.
const upsertSubmissionPerson = `
	INSERT INTO senders (tenant_id, submission_id, person_id, version, lead_id)
	VALUES (current_tenant(), ?submission_id, ?person_id, 0, ?lead_id)
	ON CONFLICT (tenant_id, submission_id) DO UPDATE
	SET lead_id = excluded.lead_id
	WHERE senders.lead_id IS NULL OR ?is_completed`

func (q Queue) applySubmission(ctx context.Context, event broker.Event[facts.Milestone]) error {
	milestone := event.Data
	submission := trigger{
		SubmissionID: milestone.SubmissionID,
		LeadID:       milestone.LeadID,
		Channel:      milestone.Channel,
		OccurredAt:   milestone.OccurredAt,
		PublishedAt:  event.Time,
	}
	subjects := []uuid.UUID{milestone.SubmissionID}
	return erasure.SkipIfErased(ctx, q.DB, event.Tenant, subjects, func(tx *postgres.Tx) error {
		_, err := tx.ExecContext(ctx, upsertSubmissionPerson, postgres.Args{
			"submission_id": milestone.SubmissionID,
			"person_id":     milestone.PersonID,
			"lead_id":       milestone.LeadID,
			"is_completed":  milestone.IsCompleted,
		})
		if err != nil {
			return fmt.Errorf("record the submission's person: %w", err)
		}
		if milestone.IsCompleted {
			if err := q.reconsider(ctx, tx, milestone.SubmissionID, milestone.LeadID); err != nil {
				return err
			}
		}
		return q.addTrigger(ctx, tx, submission, "submission "+milestone.SubmissionID.String())
	})
}

// applyPagePurchase goes by the order's id where the page gave one, so reloading the page is not a second sale.
func (q Queue) applyPagePurchase(ctx context.Context, event broker.Event[facts.Milestone]) error {
	milestone := event.Data
	purchase := trigger{
		IsPurchase:  true,
		LeadID:      milestone.LeadID,
		URL:         milestone.URL,
		Sale:        milestone.Sale,
		OccurredAt:  milestone.OccurredAt,
		PublishedAt: event.Time,
	}
	key := "page " + milestone.LeadID.String() + cmp.Or(milestone.Sale.OrderID, milestone.EventID.String())
	return erasure.SkipIfErased(ctx, q.DB, event.Tenant, []uuid.UUID{milestone.LeadID}, func(tx *postgres.Tx) error {
		return q.addTrigger(ctx, tx, purchase, key)
	})
}
