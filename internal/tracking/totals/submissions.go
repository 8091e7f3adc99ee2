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
	"cortex/internal/tracking/labels"
	"cortex/internal/tracking/standings"
)

// labels returns those that the submission is counted under. Direct traffic needs none.
func (c credit) labels() []labels.Label {
	if len(c.Steps) == 0 && len(c.Revenue) == 0 {
		return nil
	}
	var values []labels.Label
	for key, value := range c.Fields {
		values = append(values, labels.Value(key, value))
	}
	all := slices.Clone(values)
	for _, campaign := range slices.Compact([]Campaign{c.First.Campaign, c.Last.Campaign}) {
		if campaign.isDirect() {
			continue
		}
		label := campaign.label()
		all = append(all, label)
		for _, value := range values {
			all = append(all, labels.CampaignValue(label, value))
		}
	}
	return all
}

func (c credit) addTo(d delta, amount int) {
	for _, step := range c.Steps {
		cells := cellAdder{delta: d, day: c.Day, property: c.Property, amount: amount, rejected: c.Rejected}
		if step == Enrolments {
			cells.day = cmp.Or(c.EnrolledOn, c.Day)
		}
		cells.addStep(step, c.First.Campaign, c.Last.Campaign, c.Fields)
	}
	for day, cents := range c.Revenue {
		cells := cellAdder{delta: d, day: day, property: c.Property, amount: amount * cents, rejected: c.Rejected}
		cells.addStep(Revenue, c.First.Campaign, c.Last.Campaign, c.Fields)
	}
}

// recount is what a submission was counted as, and what it is to be counted as.
type recount struct {
	submission uuid.UUID
	before     credit
	after      credit
	use        labels.Use
}

// countSubmissions counts again every submission of everybody who has one of those queued.
func (b batch) countSubmissions(ctx context.Context, queued []uuid.UUID) error {
	if len(queued) == 0 {
		return nil
	}
	submissions, err := loadSubmissions(ctx, b.tx, queued)
	if err != nil {
		return err
	}
	visits, err := loadVisitTouchpoints(ctx, b.tx, submissions)
	if err != nil {
		return err
	}

	recounts := recountsOf(submissions, visits, b.zone)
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
	return storeCredits(ctx, b.tx, recounts)
}

// recountsOf takes the submissions oldest first, and credits each person's together.
func recountsOf(submissions []submission, visits map[uuid.UUID][]touchpoint, zone *time.Location) []*recount {
	bySender := map[uuid.UUID][]submission{}
	for _, s := range submissions {
		sender := cmp.Or(s.PersonID, s.ID)
		bySender[sender] = append(bySender[sender], s)
	}

	var recounts []*recount
	for _, own := range bySender {
		for i, after := range creditsOf(own, visits, zone) {
			s := own[i]
			recounts = append(recounts, &recount{
				submission: s.ID,
				before:     s.Counted,
				after:      after,
				use:        labels.Use{Labels: after.labels(), Contributor: s.ID, IsImported: s.IsImported},
			})
		}
	}
	return recounts
}

// selectSubmissions returns, as rows of [submission] and oldest first, some submissions and all others of their
// people. A closed browser counts as shared, since its visits were an erased person's. Each LIMIT makes the planner
// look up a row by its key.
const selectSubmissions = `
	SELECT sub.id, sub.lead_id, sub.person_id, sub.property_id, sub.submitted_at, sub.campaign, sub.business_fields,
		origin.*,
		l.is_robot,
		l.sharing_state <> 'single' OR l.is_closed AS is_shared,
		l.birth_source = ?checkout AS is_checkout,
		l.birth_source = ?import AS is_imported,
		(SELECT enrolments FROM person_enrolments WHERE person_id = sub.person_id) AS enrolments,
		(SELECT counted FROM counted_submissions WHERE submission_id = sub.id) AS counted
	FROM submissions sub
	CROSS JOIN LATERAL (SELECT * FROM leads WHERE id = sub.lead_id LIMIT 1) l
	LEFT JOIN LATERAL (SELECT ` + originColumns + ` FROM sessions s WHERE s.id = sub.session_id LIMIT 1) origin ON true
	WHERE sub.id = ANY (?submission_ids || ARRAY(
		SELECT id FROM submissions
		WHERE person_id = ANY (ARRAY(SELECT person_id FROM submissions WHERE id = ANY (?submission_ids)))
	))
	ORDER BY sub.submitted_at, sub.id`

func loadSubmissions(ctx context.Context, tx *postgres.Tx, queued []uuid.UUID) ([]submission, error) {
	var submissions []submission
	err := tx.NewRaw(selectSubmissions, postgres.Args{
		"submission_ids": postgres.Keys(ids.Distinct(queued)),
		"click_ids":      pgdialect.Array(clickIDNames()),
		"checkout":       facts.Checkout,
		"import":         facts.Import,
	}).Scan(ctx, &submissions)
	if err != nil {
		return nil, fmt.Errorf("load submissions: %w", err)
	}
	return submissions, nil
}

// selectCampaignVisits returns those of some leads' visits that were not direct.
const selectCampaignVisits = `
	SELECT s.lead_id, s.started_at, ` + originColumns + `
	FROM sessions s
	WHERE s.lead_id = ANY (?lead_ids)
		AND ` + isVisit + `
		AND (s.utm_source || s.utm_medium || s.utm_campaign <> ''
			OR jsonb_exists_any(s.acquisition_params, ?click_ids))`

// loadVisitTouchpoints returns, by lead, those of the submissions' unshared browsers.
func loadVisitTouchpoints(
	ctx context.Context, tx *postgres.Tx, submissions []submission,
) (map[uuid.UUID][]touchpoint, error) {
	leads := []uuid.UUID{}
	for _, s := range submissions {
		if !s.IsShared {
			leads = append(leads, s.LeadID)
		}
	}

	var visits []session
	args := postgres.Args{"lead_ids": postgres.Keys(leads), "click_ids": pgdialect.Array(clickIDNames())}
	if err := tx.NewRaw(selectCampaignVisits, args).Scan(ctx, &visits); err != nil {
		return nil, fmt.Errorf("load the submissions' visits: %w", err)
	}
	byLead := map[uuid.UUID][]touchpoint{}
	for _, s := range visits {
		touch := touchpoint{Campaign: s.Origin.campaign(), At: s.StartedAt, Lead: s.LeadID}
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
