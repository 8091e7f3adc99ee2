package journey

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/google/uuid"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/schema"

	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/pipelines"
	"cortex/internal/shared/replica"
)

// currentStage is where the card of the enclosing query stands.
const currentStage = `coalesce((
	SELECT stage FROM crm_moves m WHERE (m.namespace, m.card) = (card.namespace, card.card) ORDER BY moved_at DESC, id DESC LIMIT 1
), card.first_stage)`

// stageChanges selects, as events, the moves of the owner's cards that changed the
// stage. A CRM reports every edit, so a move to the stage before it is skipped.
//
// A card made for a submission is that submission's person's, on a shared browser too.
func (by Owner) stageChanges() schema.QueryWithArgs {
	owned := bun.Safe(`card.lead_id = owner.id`)
	if by == ByPerson {
		owned = `card.lead_id IN (SELECT lead_id FROM submissions WHERE person_id = owner.id) AND owner.id = CASE
			WHEN card.submission_id IS NULL THEN (SELECT person_id FROM leads WHERE id = card.lead_id)
			ELSE (SELECT person_id FROM submissions WHERE id = card.submission_id) END`
	}
	return bun.SafeQuery(`
		SELECT id, NULL::uuid AS session_id, ?::varchar AS event_type, moved_at AS occurred_at, '' AS url, '' AS referrer, '' AS source_ref,
			jsonb_build_object('system', system, 'card', card, 'stage', stage, 'previous_stage', previous) AS metadata, 0 AS redactions
		FROM (
			SELECT m.*, lag(m.stage, 1, card.first_stage) OVER (PARTITION BY m.namespace, m.card ORDER BY m.moved_at, m.id) AS previous
			FROM crm_cards card JOIN crm_moves m ON (m.namespace, m.card) = (card.namespace, card.card) WHERE ?
		) moves WHERE stage IS DISTINCT FROM previous`, facts.StageChangeEvent, owned)
}

// Stages returns where each submission's newest card stands.
func (r Reader) Stages(ctx context.Context, submissions []uuid.UUID) (map[uuid.UUID]string, error) {
	var cards []struct {
		SubmissionID uuid.UUID
		Stage        string
	}
	err := r.DB.InTenant(ctx, r.Tenant, func(tx *postgres.Tx) error {
		return tx.NewRaw(`SELECT submission_id, `+currentStage+` AS stage FROM crm_cards card WHERE submission_id IN (?) ORDER BY created_at`,
			bun.List(submissions)).
			Scan(ctx, &cards)
	})
	stages := make(map[uuid.UUID]string, len(cards))
	for _, card := range cards {
		stages[card.SubmissionID] = card.Stage
	}
	return stages, err
}

// Pipelines returns the map by which a CRM's own words are read.
func (r Reader) Pipelines(ctx context.Context) (pipelines.Map, error) {
	return postgres.Get(
		ctx,
		r.DB,
		r.Tenant,
		func(tx *postgres.Tx) (pipelines.Map, error) { return replica.Configs(ctx, tx, facts.PipelineConfig) },
	)
}

// translateStages adds to each change of stage its lane and state, by the map as it is now.
func (r Reader) translateStages(ctx context.Context, byOwner map[uuid.UUID][]Event) error {
	pipelineMap := sync.OnceValues(func() (pipelines.Map, error) { return r.Pipelines(ctx) })
	for _, events := range byOwner {
		for i, event := range events {
			var said map[string]any
			if event.EventType != facts.StageChangeEvent || json.Unmarshal(event.Metadata, &said) != nil {
				continue
			}
			all, err := pipelineMap()
			if lane := all.Translate(fmt.Sprint(said["stage"])); lane != nil {
				said["lane"], said["state"] = lane.Name, lane.State
				events[i].Metadata, err = json.Marshal(said)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}
