package totals

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/facts"
	"cortex/internal/platform/civil"
	"cortex/internal/platform/postgres"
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
}

func (c credit) addTo(d delta, n int) {
	for _, step := range c.Steps {
		place{d, c.Day, c.Property, n}.addStep(step, c.First.Campaign, c.Last.Campaign, c.Fields)
	}
}

type submission struct {
	ID, LeadID, PersonID, PropertyID uuid.UUID
	SubmittedAt                      time.Time
	Campaign                         facts.Campaign
	SessionCampaign                  Campaign
	BusinessFields                   map[string]string
	IsRobot, IsShared                bool
	IsCheckout, IsPaid               bool
	Counted                          credit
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
		all                = make([]credit, len(own))
		isKnown, isStudent bool
		application        submission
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
		if s.PersonID != uuid.Nil && s.IsPaid && !isStudent {
			isStudent, c.Steps = true, append(c.Steps, Enrolments)
		}
		c.Day, c.Property, c.Fields = civil.Of(s.SubmittedAt.In(zone)), application.PropertyID, application.BusinessFields
		if after, _ := slices.BinarySearchFunc(touches, s.SubmittedAt.Add(time.Nanosecond), func(t touch, at time.Time) int { return t.At.Compare(at) }); after > 0 {
			c.First, c.Last = touches[0], touches[after-1]
		}
	}
	return all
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

// countSubmissions counts again everybody who has a submission in a batch of the queue, and returns how long the batch was.
func countSubmissions(ctx context.Context, tx *postgres.Tx, zone *time.Location, d delta) (int, error) {
	var queued []uuid.UUID
	err := tx.NewRaw(`DELETE FROM recounts WHERE ctid = ANY (ARRAY(SELECT ctid FROM recounts LIMIT ?)) RETURNING submission_id`, batchSize).Scan(ctx, &queued)
	if err != nil || len(queued) == 0 {
		return 0, err
	}
	bySender, visits, err := loadSubmissions(ctx, tx, queued)
	if err != nil {
		return 0, err
	}

	var (
		counted = map[uuid.UUID]credit{}
		left    = []uuid.UUID{}
	)
	for _, own := range bySender {
		for i, now := range credits(own, visits, zone) {
			before := own[i].Counted
			before.addTo(d, -1)
			now.addTo(d, 1)
			if counted[own[i].ID] = now; before.Person != now.Person && before.Person != uuid.Nil {
				left = append(left, before.Person)
			}
		}
	}
	// Whoever a submission has left may now have another first one.
	_, err = tx.ExecContext(ctx, `
		INSERT INTO counted_submissions AS c SELECT current_tenant(), key::uuid, value FROM jsonb_each(?)
		ON CONFLICT (tenant_id, submission_id) DO UPDATE SET counted = excluded.counted WHERE c.counted <> excluded.counted;
		`+Recount+`person_id = ANY (?)`, counted, pgdialect.Array(left))
	return len(queued), err
}

func loadSubmissions(ctx context.Context, tx *postgres.Tx, queued []uuid.UUID) (bySender map[uuid.UUID][]submission, visits map[uuid.UUID][]touch, err error) {
	var rows []submission
	err = tx.NewRaw(`
		SELECT s.id, s.lead_id, s.person_id, s.property_id, s.submitted_at, s.campaign, s.business_fields,
			l.is_robot, l.sharing_state <> 'single' AS is_shared, l.birth_source = ?1 AS is_checkout,
			EXISTS (SELECT FROM orders WHERE submission_id = s.id AND event_type = ?2) AS is_paid,
			(SELECT `+campaignOf+` FROM sessions s WHERE id = session_id) AS session_campaign,
			(SELECT counted FROM counted_submissions WHERE submission_id = s.id)
		FROM submissions s JOIN leads l ON l.id = s.lead_id
		WHERE s.id = ANY (?0::uuid[] || ARRAY(SELECT id FROM submissions WHERE person_id = ANY (ARRAY(SELECT person_id FROM submissions WHERE id = ANY (?0)))))
		ORDER BY s.submitted_at, s.id`, pgdialect.Array(queued), facts.Checkout, facts.PurchaseEvent).Scan(ctx, &rows)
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
