package totals

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/facts"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
	"cortex/internal/tracking/attribution"
	"cortex/internal/tracking/labels"
	"cortex/internal/tracking/standings"
)

// labels returns those that the submission is counted under, each after its members.
func (c credit) labels() []labels.Label {
	var values []labels.Label
	for key, value := range c.Fields {
		values = append(values, labels.Value(key, value))
	}
	all := slices.Clone(values)
	for _, origin := range slices.Compact([]attribution.Origin{c.First.Origin, c.Last.Origin}) {
		for _, label := range labelsOf(origin) {
			all = append(all, label)
			for _, value := range values {
				all = append(all, labels.WithValue(label, value))
			}
		}
	}
	return all
}

func (c credit) addTo(d delta, sign int) {
	for _, count := range c.counts() {
		cells := cellAdder{delta: d, day: count.day, property: c.Property, rejected: c.Rejected}
		cells.amount = sign * count.amount
		cells.addStep(count.metric, c.First.Origin, c.Last.Origin, c.Fields)
	}
}

// recount is what a submission was counted as, and what it is to be counted as.
type recount struct {
	submission  uuid.UUID
	submittedAt time.Time
	before      credit
	after       credit
	use         labels.Use
}

// countSubmissions counts again every submission of everybody who has one of those queued.
func (b batch) countSubmissions(ctx context.Context, queued []uuid.UUID) error {
	if len(queued) == 0 {
		return nil
	}
	recounts, err := loadRecounts(ctx, b.tx, b.tenant, queued)
	if err != nil {
		return err
	}
	var wanted []labels.Label
	for _, r := range recounts {
		wanted = append(wanted, r.before.labels()...)
		wanted = append(wanted, r.use.Labels...)
	}
	err = b.changeTotals(ctx, wanted, func(registry *labels.Registry, d delta) {
		for _, r := range recounts {
			// After a wrong merge is undone, a submission must not keep the other person's campaign from being erased.
			for _, label := range r.before.labels() {
				registry.Release(label, r.submission)
			}
			r.after.Rejected = registry.Admit(r.use)
			r.before.addTo(d, decrement)
			r.after.addTo(d, increment)
		}
	})
	if err != nil {
		return err
	}
	if err := standings.Refresh(ctx, b.tx, queued); err != nil {
		return err
	}
	if err := storeSteps(ctx, b.tx, recounts); err != nil {
		return err
	}
	return storeCredits(ctx, b.tx, recounts)
}

// loadRecounts applies the rule to some submissions, and to all others of their people. It changes nothing.
func loadRecounts(ctx context.Context, tx *postgres.Tx, tenant tenantRules, wanted []uuid.UUID) ([]*recount, error) {
	submissions, err := loadSubmissions(ctx, tx, wanted)
	if err != nil {
		return nil, err
	}
	visits, err := loadVisitTouchpoints(ctx, tx, tenant.sites, submissions)
	if err != nil {
		return nil, err
	}
	return recountsOf(submissions, visits, tenant), nil
}

// recountsOf takes the submissions oldest first, and credits each person's together.
func recountsOf(submissions []submission, visits visitsByLead, tenant tenantRules) []*recount {
	bySender := map[uuid.UUID][]submission{}
	for _, s := range submissions {
		sender := cmp.Or(s.PersonID, s.ID)
		bySender[sender] = append(bySender[sender], s)
	}

	var recounts []*recount
	for _, own := range bySender {
		for i, after := range creditsOf(own, visits, tenant) {
			s := own[i]
			// The ads of all the days before an upgrade are first counted on one day, and would use up its allowance.
			isFromBeforeAds := s.Counted.Day != "" && !s.Counted.HasDetails && len(s.Counted.Rejected) == 0
			recounts = append(recounts, &recount{
				submission:  s.ID,
				submittedAt: s.SubmittedAt,
				before:      s.Counted,
				after:       after,
				use: labels.Use{
					Labels:      after.labels(),
					Contributor: s.ID,
					IsExempt:    s.IsImported || isFromBeforeAds,
				},
			})
		}
	}
	return recounts
}

// positionsColumn is the [position]s of the cards of a submission sub.
const positionsColumn = `(
	SELECT jsonb_agg(jsonb_build_object('namespace', card.namespace, 'stage', p.stage, 'at', p.at))
	FROM (` + standings.SelectCards + `) card, LATERAL (
		SELECT card.first_stage AS stage, coalesce(card.submitted_at, card.created_at) AS at
		WHERE card.first_stage IS NOT NULL
		UNION ALL
		SELECT stage, moved_at FROM crm_moves m WHERE (m.namespace, m.card) = (card.namespace, card.card)
	) p
) AS positions`

// selectSubmissions returns, as rows of [submission] and oldest first, some submissions and all others of their
// people. A closed browser counts as shared, since its visits were an erased person's. Each LIMIT makes the planner
// look up a row by its key.
const selectSubmissions = `
	SELECT sub.id, sub.lead_id, sub.person_id, sub.property_id, sub.submitted_at, sub.campaign, sub.business_fields,
		session.signals, ` + positionsColumn + `,
		l.is_robot,
		l.sharing_state <> 'single' OR l.is_closed AS is_shared,
		l.birth_source = ?checkout AS is_checkout,
		l.birth_source = ?import AS is_imported,
		(SELECT enrolments FROM person_enrolments WHERE person_id = sub.person_id) AS enrolments,
		(SELECT counted FROM counted_submissions WHERE submission_id = sub.id) AS counted
	FROM submissions sub
	CROSS JOIN LATERAL (SELECT * FROM leads WHERE id = sub.lead_id LIMIT 1) l
	LEFT JOIN LATERAL (SELECT ` + signalsColumn + ` FROM sessions s WHERE s.id = sub.session_id LIMIT 1) session ON true
	WHERE sub.id = ANY (?submission_ids || ARRAY(
		SELECT id FROM submissions
		WHERE person_id = ANY (ARRAY(SELECT person_id FROM submissions WHERE id = ANY (?submission_ids)))
	))
	ORDER BY sub.submitted_at, sub.id`

func loadSubmissions(ctx context.Context, tx *postgres.Tx, queued []uuid.UUID) ([]submission, error) {
	var submissions []submission
	err := tx.NewRaw(selectSubmissions, postgres.Args{
		"submission_ids": postgres.Keys(ids.Distinct(queued)),
		"param_names":    pgdialect.Array(attribution.ParamNames()),
		"checkout":       facts.Checkout,
		"import":         facts.Import,
	}).Scan(ctx, &submissions)
	if err != nil {
		return nil, fmt.Errorf("load submissions: %w", err)
	}
	return submissions, nil
}

// selectCampaignVisits returns those of some leads' visits that may not be direct.
const selectCampaignVisits = `
	SELECT s.lead_id, s.started_at, ` + signalsColumn + `
	FROM sessions s
	WHERE s.lead_id = ANY (?lead_ids)
		AND ` + isVisit + `
		AND (s.utm_source || s.utm_medium || s.utm_campaign || s.utm_id || s.referrer_host <> ''
			OR jsonb_exists_any(s.acquisition_params, ?param_names))`

// loadVisitTouchpoints returns those of the submissions' unshared browsers.
func loadVisitTouchpoints(
	ctx context.Context, tx *postgres.Tx, own attribution.Sites, submissions []submission,
) (visitsByLead, error) {
	leads := []uuid.UUID{}
	for _, s := range submissions {
		if !s.IsShared {
			leads = append(leads, s.LeadID)
		}
	}

	var visits []session
	args := postgres.Args{"lead_ids": postgres.Keys(leads), "param_names": pgdialect.Array(attribution.ParamNames())}
	if err := tx.NewRaw(selectCampaignVisits, args).Scan(ctx, &visits); err != nil {
		return nil, fmt.Errorf("load the submissions' visits: %w", err)
	}
	byLead := visitsByLead{}
	for _, s := range visits {
		touch := s.Signals.Touchpoint(s.StartedAt, own)
		touch.Lead = s.LeadID
		byLead[s.LeadID] = append(byLead[s.LeadID], touch)
	}
	return byLead, nil
}

// upsertCredits stores what each submission was counted as. It also queues the submissions of the people who have
// lost one, since each of them may now have another first submission.
const upsertCredits = `
	INSERT INTO counted_submissions AS c
	SELECT current_tenant(), key::uuid, value FROM jsonb_each(?credits)
	ON CONFLICT (tenant_id, submission_id) DO UPDATE
	SET counted = excluded.counted
	WHERE c.counted <> excluded.counted;

	` + Recount + `person_id = ANY (?former_people)`

func storeCredits(ctx context.Context, tx *postgres.Tx, recounts []*recount) error {
	credits := map[uuid.UUID]credit{}
	formerPeople := []uuid.UUID{}
	for _, r := range recounts {
		credits[r.submission] = r.after
		if r.before.Person != uuid.Nil && r.before.Person != r.after.Person {
			formerPeople = append(formerPeople, r.before.Person)
		}
	}
	args := postgres.Args{"credits": credits, "former_people": postgres.Keys(formerPeople)}
	if _, err := tx.ExecContext(ctx, upsertCredits, args); err != nil {
		return fmt.Errorf("remember what submissions were counted as: %w", err)
	}
	return nil
}
