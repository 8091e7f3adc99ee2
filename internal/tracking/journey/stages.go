package journey

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/google/uuid"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/schema"

	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/configcopy"
	"cortex/internal/shared/pipelines"
)

// The conditions that a card is owner.id's.
const (
	isLeadsCard = `card.lead_id = owner.id`
	// A card that was made for a submission is that submission's person's, on a shared browser too.
	isPersonsCard = `
		card.lead_id IN (SELECT lead_id FROM submissions WHERE person_id = owner.id)
		AND owner.id = CASE
			WHEN card.submission_id IS NULL THEN (SELECT person_id FROM leads WHERE id = card.lead_id)
			ELSE (SELECT person_id FROM submissions WHERE id = card.submission_id)
		END`
)

// selectStageChanges returns, as rows of [Event], the moves of the owner's cards that changed the stage. A CRM reports
// every edit, so a move to the stage that the card already had is skipped.
const selectStageChanges = `
	SELECT id, NULL::uuid AS session_id, ?event_type::varchar AS event_type, moved_at AS occurred_at,
		'' AS url, '' AS referrer, '' AS source_ref,
		jsonb_build_object(
			'namespace', namespace, 'system', system, 'card', card, 'stage', stage, 'previous_stage', previous
		) AS metadata,
		0 AS redactions
	FROM (
		SELECT m.*,
			lag(m.stage, 1, card.first_stage)
				OVER (PARTITION BY m.namespace, m.card ORDER BY m.moved_at, m.id) AS previous
		FROM crm_cards card
		JOIN crm_moves m ON (m.namespace, m.card) = (card.namespace, card.card)
		WHERE ?is_owned
	) moves
	WHERE stage IS DISTINCT FROM previous`

func (by Owner) stageChanges() schema.QueryWithArgs {
	isOwned := bun.Safe(isLeadsCard)
	if by == ByPerson {
		isOwned = isPersonsCard
	}
	return bun.SafeQuery(selectStageChanges, postgres.Args{"event_type": facts.StageChangeEvent, "is_owned": isOwned})
}

// selectStages returns the stages of some submissions' cards, the newest card last.
const selectStages = `
	SELECT submission_id, namespace, stage FROM crm_cards WHERE submission_id IN (?) ORDER BY created_at`

// CardStage is where a card stands, in the words of the CRM that has that namespace.
type CardStage struct {
	SubmissionID uuid.UUID
	Namespace    string
	Stage        string
}

// Stages returns where each submission's newest card stands.
func (r Reader) Stages(ctx context.Context, submissions []uuid.UUID) (map[uuid.UUID]CardStage, error) {
	var cards []CardStage
	err := r.DB.InTenant(ctx, r.Tenant, func(tx *postgres.Tx) error {
		return tx.NewRaw(selectStages, bun.List(submissions)).Scan(ctx, &cards)
	})
	if err != nil {
		return nil, fmt.Errorf("load the cards' stages: %w", err)
	}
	stages := make(map[uuid.UUID]CardStage, len(cards))
	for _, card := range cards {
		stages[card.SubmissionID] = card
	}
	return stages, nil
}

// Pipelines returns the map from a CRM's own stages to lanes.
func (r Reader) Pipelines(ctx context.Context) (pipelines.Map, error) {
	all, err := postgres.Get(ctx, r.DB, r.Tenant, func(tx *postgres.Tx) (pipelines.Map, error) {
		return configcopy.Configs(ctx, tx, facts.PipelineConfig)
	})
	if err != nil {
		return nil, fmt.Errorf("load the pipelines: %w", err)
	}
	return all, nil
}

// addLanes adds to each change of stage its lane and state, by the pipelines as they are now.
func (r Reader) addLanes(ctx context.Context, byOwner map[uuid.UUID][]Event) error {
	var changes []*Event
	for _, events := range byOwner {
		for i := range events {
			if events[i].EventType == facts.StageChangeEvent {
				changes = append(changes, &events[i])
			}
		}
	}
	if len(changes) == 0 {
		return nil
	}

	all, err := r.Pipelines(ctx)
	if err != nil {
		return err
	}
	for _, change := range changes {
		change.Metadata = withLane(change.Metadata, all)
	}
	return nil
}

// withLane replaces the namespace in a change of stage's metadata with the lanes that its CRM has for the two stages.
func withLane(metadata json.RawMessage, all pipelines.Map) json.RawMessage {
	var members map[string]any
	if err := json.Unmarshal(metadata, &members); err != nil {
		return metadata
	}
	own := all.For(fmt.Sprint(members["namespace"]))
	delete(members, "namespace")
	if lane := own.Translate(fmt.Sprint(members["stage"])); lane != nil {
		members["lane"] = lane.Name
		members["state"] = lane.State
	}
	if lane := own.Translate(fmt.Sprint(members["previous_stage"])); lane != nil {
		members["previous_lane"] = lane.Name
	}
	encoded, _ := json.Marshal(members) // What was just decoded can be encoded.
	return encoded
}
