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
	"cortex/internal/platform/civil"
	"cortex/internal/platform/postgres"
	"cortex/internal/tracking/labels"
)

// touch is a campaign that somebody came from. Lead is zero unless it is known only from browsing.
type touch struct {
	Campaign Campaign  `json:"campaign"`
	At       time.Time `json:"at"`
	Lead     uuid.UUID `json:"lead,omitzero"`
}

// credit is what a submission is counted as.
type credit struct {
	Person   uuid.UUID         `json:"person,omitzero"`
	Steps    []Metric          `json:"steps"`
	Day      civil.Day         `json:"day"`
	Property uuid.UUID         `json:"property"`
	Fields   map[string]string `json:"fields,omitempty"`
	First    touch             `json:"first,omitzero"`
	Last     touch             `json:"last,omitzero"`
	// EnrolledOn is the day of its enrolment, where Day would not do: an order may be tied to a form of weeks before.
	EnrolledOn civil.Day `json:"enrolled_on,omitempty"`
	// Rejected is remembered so that a recount subtracts from the same rows, even if a label is known by then.
	Rejected labels.Rejected `json:"rejected,omitempty"`
}

// labels returns those that the submission is counted under. Direct traffic needs none.
func (c credit) labels() []labels.Label {
	if len(c.Steps) == 0 {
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

func (c credit) addTo(d delta, n int) {
	for _, step := range c.Steps {
		day := c.Day
		if step == Enrolments {
			day = cmp.Or(c.EnrolledOn, c.Day)
		}
		place{d, day, c.Property, n, c.Rejected}.addStep(step, c.First.Campaign, c.Last.Campaign, c.Fields)
	}
}

type submission struct {
	ID, LeadID, PersonID, PropertyID uuid.UUID
	SubmittedAt                      time.Time
	Campaign                         facts.Campaign
	SessionCampaign                  Campaign
	BusinessFields                   map[string]string
	IsRobot, IsShared                bool
	IsCheckout, IsImported           bool
	// PaidAt is when its first order was approved, or zero.
	PaidAt  time.Time
	Counted credit
}

// cameFrom is its own campaign or, without UTMs, its session's click id. What was counted outlives the session.
func (s submission) cameFrom() (counted Campaign) {
	if last := s.Counted.Last; last.Lead == uuid.Nil && last.At.Equal(s.SubmittedAt) {
		counted = last.Campaign
	}
	return cmp.Or(Campaign{s.Campaign.Source, s.Campaign.Medium, s.Campaign.Name}, s.SessionCampaign, counted)
}

// credits counts all of one person's submissions, or one that has no person. They are oldest first, and visits are by lead.
func credits(own []submission, visits map[uuid.UUID][]touch, zone *time.Location) []credit {
	touches := touchesOf(own, visits)
	var (
		all         = make([]credit, len(own))
		enrolling   = firstPaid(own)
		isKnown     bool
		application submission
	)
	for i, s := range own {
		c := &all[i]
		if c.Person = s.PersonID; s.IsRobot {
			continue
		}
		if !s.IsCheckout { // a purchase is of whatever they last applied for
			application, c.Steps = s, append(c.Steps, Submissions)
		}
		if s.PersonID != uuid.Nil && !isKnown {
			isKnown, c.Steps = true, append(c.Steps, People)
		}
		if s.ID == enrolling {
			c.Steps = append(c.Steps, Enrolments)
			c.EnrolledOn = civil.Of(s.PaidAt.In(zone))
		}
		c.Day, c.Property, c.Fields = civil.Of(
			s.SubmittedAt.In(zone),
		), application.PropertyID, application.BusinessFields
		if after, _ := slices.BinarySearchFunc(
			touches,
			s.SubmittedAt.Add(time.Nanosecond),
			func(t touch, at time.Time) int { return t.At.Compare(at) },
		); after > 0 {
			c.First, c.Last = touches[0], touches[after-1]
		}
	}
	return all
}

// firstPaid returns the submission with a person's first approved order, or zero.
func firstPaid(own []submission) uuid.UUID {
	var first submission
	for _, s := range own {
		if s.PaidAt.IsZero() || s.PersonID == uuid.Nil || s.IsRobot {
			continue
		}
		if first.PaidAt.IsZero() || s.PaidAt.Before(first.PaidAt) {
			first = s
		}
	}
	return first.ID
}

// touchesOf returns, oldest first, the campaigns that came with the submissions, and those of their unshared browsers' visits.
func touchesOf(own []submission, visits map[uuid.UUID][]touch) (touches []touch) {
	browsers := map[uuid.UUID]bool{}
	for _, s := range own {
		if !s.IsShared && !browsers[s.LeadID] {
			browsers[s.LeadID], touches = true, append(touches, visits[s.LeadID]...)
		}
		if campaign := s.cameFrom(); campaign != (Campaign{}) && !s.IsRobot {
			touches = append(touches, touch{Campaign: campaign, At: s.SubmittedAt})
		}
	}
	for _, s := range own { // a visit that once had the credit may since have expired
		for _, earlier := range []touch{s.Counted.First, s.Counted.Last} {
			if browsers[earlier.Lead] {
				touches = append(touches, earlier)
			}
		}
	}
	slices.SortStableFunc(touches, func(a, b touch) int { return a.At.Compare(b.At) })
	return touches
}

// recount is what a submission was counted as, and what it is to be counted as.
type recount struct {
	submission uuid.UUID
	before     credit
	now        credit
	use        labels.Use
}

// countSubmissions counts again everybody who has one of the submissions.
func (b batch) countSubmissions(ctx context.Context, queued []uuid.UUID) error {
	if len(queued) == 0 {
		return nil
	}
	bySender, visits, err := loadSubmissions(ctx, b.tx, queued)
	if err != nil {
		return fmt.Errorf("load submissions: %w", err)
	}

	var (
		recounts []recount
		wanted   []labels.Label
		left     = []uuid.UUID{}
	)
	for _, own := range bySender {
		for i, now := range credits(own, visits, b.zone) {
			before := own[i].Counted
			use := labels.Use{Labels: now.labels(), Contributor: own[i].ID, IsImported: own[i].IsImported}
			recounts = append(recounts, recount{own[i].ID, before, now, use})
			wanted = append(wanted, before.labels()...)
			wanted = append(wanted, use.Labels...)
			if before.Person != now.Person && before.Person != uuid.Nil {
				left = append(left, before.Person)
			}
		}
	}
	counted := map[uuid.UUID]credit{}
	err = b.changeTotals(ctx, wanted, func(registry *labels.Registry, d delta) {
		for _, r := range recounts {
			// After a wrong merge is undone, a submission must not keep the other person's campaign from being erased.
			for _, label := range r.before.labels() {
				registry.Release(label, r.submission)
			}
			r.now.Rejected = registry.Admit(r.use)
			r.before.addTo(d, -1)
			r.now.addTo(d, 1)
			counted[r.submission] = r.now
		}
	})
	if err != nil {
		return err
	}
	// Whoever a submission has left may now have another first one.
	_, err = b.tx.ExecContext(ctx, `
		INSERT INTO counted_submissions AS c SELECT current_tenant(), key::uuid, value FROM jsonb_each(?)
		ON CONFLICT (tenant_id, submission_id) DO UPDATE SET counted = excluded.counted WHERE c.counted <> excluded.counted;
		`+Recount+`person_id = ANY (?)`, counted, pgdialect.Array(left))
	if err != nil {
		return fmt.Errorf("remember what submissions were counted as: %w", err)
	}
	return nil
}

// loadSubmissions takes a closed browser as shared, since its visits were an erased person's.
func loadSubmissions(
	ctx context.Context,
	tx *postgres.Tx,
	queued []uuid.UUID,
) (bySender map[uuid.UUID][]submission, visits map[uuid.UUID][]touch, err error) {
	var rows []submission
	err = tx.NewRaw(`
		SELECT s.id, s.lead_id, s.person_id, s.property_id, s.submitted_at, s.campaign, s.business_fields,
			l.is_robot, l.sharing_state <> 'single' OR l.is_closed AS is_shared,
			l.birth_source = ?1 AS is_checkout, l.birth_source = ?3 AS is_imported,
			(SELECT min(occurred_at) FROM orders WHERE submission_id = s.id AND event_type = ?2) AS paid_at,
			(SELECT `+campaignOf+` FROM sessions s WHERE id = session_id) AS session_campaign,
			(SELECT counted FROM counted_submissions WHERE submission_id = s.id)
		FROM submissions s JOIN leads l ON l.id = s.lead_id
		WHERE s.id = ANY (?0::uuid[] || ARRAY(SELECT id FROM submissions WHERE person_id = ANY (ARRAY(SELECT person_id FROM submissions WHERE id = ANY (?0)))))
		ORDER BY s.submitted_at, s.id`, pgdialect.Array(queued), facts.Checkout, facts.PurchaseEvent, facts.Import).Scan(ctx, &rows)
	if err != nil {
		return nil, nil, err
	}
	bySender, visits = map[uuid.UUID][]submission{}, map[uuid.UUID][]touch{}
	leads := []uuid.UUID{}
	for _, s := range rows {
		sender := cmp.Or(s.PersonID, s.ID)
		if bySender[sender] = append(bySender[sender], s); !s.IsShared {
			leads = append(leads, s.LeadID)
		}
	}
	var touches []touch
	err = tx.NewRaw(`
		SELECT * FROM (SELECT lead_id AS lead, started_at AS at, `+campaignOf+` AS campaign FROM sessions s WHERE lead_id = ANY (?) AND `+isVisit+`) visits
		WHERE campaign IS NOT NULL`, pgdialect.Array(leads)).Scan(ctx, &touches)
	for _, t := range touches {
		visits[t.Lead] = append(visits[t.Lead], t)
	}
	return bySender, visits, err
}
