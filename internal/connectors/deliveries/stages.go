package deliveries

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/connectors/ads"
	"cortex/internal/connectors/consent"
	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/campaign"
	"cortex/internal/shared/erasure"
)

// firstStageTrigger is the stage in which a lead from Meta's forms begins, whether or not the tenant has a CRM.
func (q Queue) firstStageTrigger(event broker.Event[facts.Milestone]) trigger {
	first := q.submissionTrigger(event)
	first.ID = q.stageID(event.Tenant, first.SubmissionID, facts.NewState)
	first.Stage = facts.NewState
	return first
}

// stageID makes a lead reach each state once, however often its cards come to it.
func (q Queue) stageID(tenant, submissionID uuid.UUID, state facts.LeadState) uuid.UUID {
	return q.triggerID(tenant, "stage "+submissionID.String()+string(state))
}

func (q Queue) applyStages(ctx context.Context, event broker.Event[facts.LeadStages]) error {
	lead := event.Data
	var triggers []trigger
	for _, stage := range lead.Stages {
		triggers = append(triggers, trigger{
			ID:           q.stageID(event.Tenant, lead.SubmissionID, stage.State),
			SubmissionID: lead.SubmissionID,
			LeadID:       lead.LeadID,
			Stage:        stage.State,
			OccurredAt:   stage.At,
			PublishedAt:  event.Time,
		})
	}
	if len(triggers) == 0 {
		return nil
	}
	return erasure.SkipIfErased(ctx, q.DB, event.Tenant, []uuid.UUID{lead.SubmissionID}, func(tx *postgres.Tx) error {
		return q.addTriggers(ctx, tx, triggers...)
	})
}

// withStage completes a stage with the id of its own lead, since the person may have sent several.
func (s conversionSender) withStage(
	ctx context.Context,
	conversion ads.Conversion,
	delivery *Delivery,
	personID uuid.UUID,
) (ads.Conversion, error) {
	lead, err := s.reader.Browser(ctx, delivery.LeadID)
	if err != nil {
		return ads.Conversion{}, err
	}
	conversion, err = s.withPerson(ctx, conversion, personID, consent.Full)
	if err != nil {
		return ads.Conversion{}, err
	}
	conversion.Stage = delivery.Stage
	conversion.Clicks = map[string]ads.Click{}
	for _, session := range lead.Sessions {
		if id := session.Params[campaign.MetaLeadID]; id != "" && conversion.ForAds {
			conversion.Clicks[campaign.MetaLeadID] = ads.Click{ID: id, At: session.StartedAt}
		}
	}
	return conversion, nil
}
