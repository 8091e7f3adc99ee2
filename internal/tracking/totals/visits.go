package totals

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/facts"
	"cortex/internal/platform/civil"
	"cortex/internal/platform/postgres"
	"cortex/internal/tracking/attribution"
	"cortex/internal/tracking/labels"
)

// isVisit is true of a session s of a person on a page. A webhook, a message and an import have sessions too.
const isVisit = `(NOT s.is_robot AND s.ingest_key_id IN (SELECT id FROM ingest_keys WHERE kind = 'write_key'))`

// signalsColumn is the [attribution.Signals] of a session s. The parameter is [attribution.ParamNames].
const signalsColumn = `
	jsonb_build_object(
		'utms', jsonb_build_object(
			'source', s.utm_source, 'medium', s.utm_medium, 'name', s.utm_campaign,
			'term', s.utm_term, 'content', s.utm_content, 'id', s.utm_id),
		'params', (
			SELECT jsonb_object_agg(name, s.acquisition_params -> name)
			FROM unnest(?param_names::text[]) AS name
			WHERE jsonb_exists(s.acquisition_params, name)),
		'referrer', s.referrer_host
	) AS signals`

// maxFormEvents bounds the work for a session with more than any person sends.
const maxFormEvents = 1000

// visit is what a session is counted as. It is stored as JSON in the session's row.
type visit struct {
	Day      civil.Day          `json:"day"`
	Origin   attribution.Origin `json:"campaign,omitzero"`
	Outcomes []formOutcome      `json:"marks,omitempty"`
	// Rejected is remembered so that a recount subtracts from the same rows, even if a label is known by then.
	Rejected labels.Rejected `json:"rejected,omitempty"`
}

// labels returns those that the visit is counted under. Direct traffic needs none.
func (v *visit) labels() []labels.Label {
	all := labelsOf(v.Origin)
	for _, outcome := range v.Outcomes {
		form := labels.Form(outcome.Form)
		all = append(all, form)
		if outcome.Field != wholeForm {
			all = append(all, labels.FormField(form, outcome.Field))
		}
	}
	return all
}

func (v *visit) addTo(d delta, property uuid.UUID, amount int) {
	cells := cellAdder{delta: d, day: v.Day, property: property, amount: amount, rejected: v.Rejected}
	cells.addStep(Visits, v.Origin, v.Origin, nil)
	if len(v.Outcomes) > 0 {
		cells.addStep(FormViews, v.Origin, v.Origin, nil)
	}
	for _, outcome := range v.Outcomes {
		cells.addOutcome(outcome)
	}
}

// session is all that a session's count depends on.
type session struct {
	ID         uuid.UUID
	LeadID     uuid.UUID
	PropertyID uuid.UUID
	StartedAt  time.Time
	IsVisit    bool
	Signals    attribution.Signals
	FormEvents []formEvent
	// Counted is what it was last counted as, or nil.
	Counted *visit
}

// selectSessions returns some rows of [session], each with the events of those that continue it under another consent.
const selectSessions = `
	SELECT id, lead_id, property_id, started_at, counted, ` + isVisit + ` AS is_visit, ` + signalsColumn + `,
		CASE WHEN has_forms THEN (
			SELECT jsonb_agg(e) FROM (
				SELECT event_type AS type, source_ref AS form, metadata
				FROM sessions part, LATERAL (
					SELECT * FROM events
					WHERE lead_id = part.lead_id AND session_id = part.id
						AND occurred_at BETWEEN part.started_at AND part.last_seen_at
						AND event_type IN (?form_event_types)
					ORDER BY occurred_at, id
					LIMIT ?max_events
				) events
				WHERE part.lead_id = s.lead_id AND part.started_at > s.started_at - interval '1 day'
					AND s.id IN (part.id, part.visit_id)
				ORDER BY occurred_at, events.id
				LIMIT ?max_events
			) e
		) END AS form_events
	FROM sessions s
	WHERE id = ANY (?session_ids)`

// storeSessionCounts takes ?counts as an object that has a [visit] under each session's id, unless it is no visit. It
// also queues the submissions of the unshared browsers that were not direct, since a late visit may be the first
// touch of a submission that has already been counted.
const storeSessionCounts = `
	WITH stored AS (
		UPDATE sessions
		SET is_uncounted = false, counted = ?counts::jsonb -> id::text
		WHERE tenant_id = ?tenant_id AND id = ANY (?session_ids)
		RETURNING lead_id, counted
	)
	` + Recount + `lead_id = ANY (ARRAY(
		SELECT id FROM leads
		WHERE id = ANY (ARRAY(SELECT lead_id FROM stored WHERE counted->'campaign' IS NOT NULL))
			AND has_submission
			AND sharing_state = 'single'
	))`

// countVisits counts the sessions again. The caller has locked them with an earlier statement, so this one sees
// all the events that a writer had committed.
func (b batch) countVisits(ctx context.Context, locked []uuid.UUID) error {
	if len(locked) == 0 {
		return nil
	}
	var sessions []session
	err := b.tx.NewRaw(selectSessions, postgres.Args{
		"session_ids":      postgres.Keys(locked),
		"param_names":      pgdialect.Array(attribution.ParamNames()),
		"form_event_types": bun.List(facts.FormEvents),
		"max_events":       maxFormEvents,
	}).Scan(ctx, &sessions)
	if err != nil {
		return fmt.Errorf("load sessions: %w", err)
	}

	counts := map[uuid.UUID]*visit{}
	uses := make([]labels.Use, len(sessions))
	var wanted []labels.Label
	for i, s := range sessions {
		if !s.IsVisit {
			continue
		}
		counts[s.ID] = &visit{
			Day:      civil.Of(s.StartedAt.In(b.tenant.zone)),
			Origin:   s.Signals.Touchpoint(s.StartedAt, b.tenant.sites).Origin,
			Outcomes: outcomesOf(s.FormEvents),
		}
		uses[i] = labels.Use{Labels: counts[s.ID].labels(), Contributor: s.LeadID}
		wanted = append(wanted, uses[i].Labels...)
	}

	err = b.changeTotals(ctx, wanted, func(registry *labels.Registry, d delta) {
		for i, s := range sessions {
			after := counts[s.ID]
			if after == nil {
				continue
			}
			after.Rejected = registry.Admit(uses[i])
			if s.Counted != nil {
				s.Counted.addTo(d, s.PropertyID, decrement)
			}
			after.addTo(d, s.PropertyID, increment)
		}
	})
	if err != nil {
		return err
	}
	args := postgres.Args{"tenant_id": b.tx.Tenant, "counts": counts, "session_ids": postgres.Keys(locked)}
	if _, err := b.tx.ExecContext(ctx, storeSessionCounts, args); err != nil {
		return fmt.Errorf("mark sessions as counted: %w", err)
	}
	return nil
}
