package deliveries

import (
	"cmp"
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/intake"
	"cortex/internal/connectors/notices"
	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/keyring"
	"cortex/internal/platform/lists"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/erasure"
)

// Queue makes deliveries from facts, and from what operators ask for.
type Queue struct {
	DB      *postgres.DB
	Vendors connector.Table
	Hasher  keyring.Hasher
	// Recorder announces the cards that were born in a CRM.
	Recorder notices.Recorder
	// Wake is called after a delivery has become due.
	Wake func()
}

// Milestones handles [facts.MilestonesQueue].
func (q Queue) Milestones() []broker.Handler {
	return []broker.Handler{
		broker.HandleBatches(q.applySubmissions, facts.SubmissionIdentified),
		broker.Handle(q.applyPagePurchase, facts.BrowserPurchase),
		broker.Handle(q.applyStages, facts.StagesReached),
	}
}

// applySubmissions records whose some submissions are, and makes their deliveries. It skips those that are erased.
func (q Queue) applySubmissions(ctx context.Context, tenant uuid.UUID, events []broker.Event[facts.Milestone]) error {
	submissions := lists.Map(events, func(e broker.Event[facts.Milestone]) uuid.UUID { return e.Data.SubmissionID })
	return erasure.WithSharedLock(ctx, q.DB, tenant, func(tx *postgres.Tx) error {
		erased, err := erasure.Among(ctx, tx, submissions)
		if err != nil {
			return err
		}
		var (
			milestones []facts.Milestone
			triggers   []trigger
			// completedLeads has the lead of each submission that a second report has completed.
			completedLeads = map[uuid.UUID]uuid.UUID{}
		)
		for _, event := range events {
			milestone := event.Data
			if erased[milestone.SubmissionID] {
				continue
			}
			milestones = append(milestones, milestone)
			triggers = append(triggers, q.submissionTrigger(event))
			if milestone.Channel == facts.MetaForm {
				triggers = append(triggers, q.firstStageTrigger(event))
			}
			if milestone.IsCompleted {
				completedLeads[milestone.SubmissionID] = milestone.LeadID
			}
		}
		if len(milestones) == 0 {
			return nil
		}

		if err := recordSenders(ctx, tx, milestones); err != nil {
			return err
		}
		if err := intake.MarkMatched(ctx, tx, ofChannel(milestones, facts.Import)); err != nil {
			return err
		}
		if err := q.Recorder.AnnounceCards(ctx, tx, ofChannel(milestones, facts.CRM)); err != nil {
			return err
		}
		if err := treatBackfilledAsImported(ctx, tx, triggers); err != nil {
			return err
		}
		if err := q.addTriggers(ctx, tx, triggers...); err != nil {
			return err
		}
		return q.reconsider(ctx, tx, completedLeads)
	})
}

// ofChannel returns the submissions that came through a channel.
func ofChannel(milestones []facts.Milestone, channel facts.Channel) (submissions []uuid.UUID) {
	for _, milestone := range milestones {
		if milestone.Channel == channel {
			submissions = append(submissions, milestone.SubmissionID)
		}
	}
	return submissions
}

func (q Queue) submissionTrigger(event broker.Event[facts.Milestone]) trigger {
	milestone := event.Data
	return trigger{
		ID:           q.triggerID(event.Tenant, "submission "+milestone.SubmissionID.String()),
		SubmissionID: milestone.SubmissionID,
		LeadID:       milestone.LeadID,
		Channel:      milestone.Channel,
		OccurredAt:   milestone.OccurredAt,
		PublishedAt:  event.Time,
	}
}

// upsertSenders records whose each submission is. A merge's fact may have come first, and its person then stays.
// It locks the rows in order, so two replicas with the same submissions take turns, and cannot deadlock.
const upsertSenders = `
	INSERT INTO senders (tenant_id, submission_id, person_id, version, lead_id)
	SELECT DISTINCT ON (submission_id) ?tenant_id::uuid, submission_id, person_id, 0, lead_id
	FROM unnest(?submission_ids::uuid[], ?person_ids::uuid[], ?lead_ids::uuid[])
		WITH ORDINALITY AS given (submission_id, person_id, lead_id, place)
	ORDER BY submission_id, place
	ON CONFLICT (tenant_id, submission_id) DO UPDATE
	SET lead_id = excluded.lead_id
	WHERE senders.lead_id IS NULL`

func recordSenders(ctx context.Context, tx *postgres.Tx, milestones []facts.Milestone) error {
	_, err := tx.ExecContext(ctx, upsertSenders, postgres.Args{
		"tenant_id":      tx.Tenant,
		"submission_ids": postgres.Column(milestones, func(m facts.Milestone) uuid.UUID { return m.SubmissionID }),
		"person_ids":     postgres.Column(milestones, func(m facts.Milestone) uuid.UUID { return m.PersonID }),
		"lead_ids":       postgres.Column(milestones, func(m facts.Milestone) uuid.UUID { return m.LeadID }),
	})
	if err != nil {
		return fmt.Errorf("record the submissions' people: %w", err)
	}
	return nil
}

// applyPagePurchase goes by the order's id where the page gave one, so reloading the page is not a second sale.
func (q Queue) applyPagePurchase(ctx context.Context, event broker.Event[facts.Milestone]) error {
	milestone := event.Data
	key := "page " + milestone.LeadID.String() + cmp.Or(milestone.Sale.OrderID, milestone.EventID.String())
	purchase := trigger{
		ID:          q.triggerID(event.Tenant, key),
		IsPurchase:  true,
		LeadID:      milestone.LeadID,
		URL:         milestone.URL,
		Sale:        milestone.Sale,
		OccurredAt:  milestone.OccurredAt,
		PublishedAt: event.Time,
	}
	return erasure.SkipIfErased(ctx, q.DB, event.Tenant, []uuid.UUID{milestone.LeadID}, func(tx *postgres.Tx) error {
		return q.addTriggers(ctx, tx, purchase)
	})
}
