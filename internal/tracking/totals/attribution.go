package totals

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/civil"
	"cortex/internal/tracking/labels"
)

// This file decides which campaign gets the credit. Nothing in it reads the database.
//
//   - A session counts under its own campaign: see [origin.campaign].
//   - A submission counts under the first and the last campaign that its person had come from by then: see [touchesOf].
//   - A person counts once, with their first submission, and enrols once, with their first standing enrolment.
//     Every standing enrolment's amount is revenue, under the submission that it is tied to: see [creditsOf].

// origin is what a session's address said of where its visitor came from.
type origin struct {
	UTMSource   string
	UTMMedium   string
	UTMCampaign string
	// ClickIDs are those of [clickIDNames] that it had.
	ClickIDs []string `bun:"click_ids,array"`
}

// adPlatform is the campaign that an ad's click id stands for.
type adPlatform struct {
	clickID  string
	campaign Campaign
}

// adPlatforms are in order of precedence. Facebook also adds its id to links that are not ads, so it has no medium.
var adPlatforms = []adPlatform{
	{clickID: "gclid", campaign: Campaign{Source: "google", Medium: "cpc"}},
	{clickID: "gbraid", campaign: Campaign{Source: "google", Medium: "cpc"}},
	{clickID: "wbraid", campaign: Campaign{Source: "google", Medium: "cpc"}},
	{clickID: "msclkid", campaign: Campaign{Source: "bing", Medium: "cpc"}},
	{clickID: "ttclid", campaign: Campaign{Source: "tiktok", Medium: "cpc"}},
	{clickID: "fbclid", campaign: Campaign{Source: "facebook"}},
}

// clickIDNames returns the parameters that can give a session a campaign.
func clickIDNames() []string {
	names := make([]string, len(adPlatforms))
	for i, platform := range adPlatforms {
		names[i] = platform.clickID
	}
	return names
}

// campaign is that of the UTMs. Where the link had none, an ad's click id stands for its platform.
func (o origin) campaign() Campaign {
	tagged := Campaign{Source: o.UTMSource, Medium: o.UTMMedium, Name: o.UTMCampaign}
	if !tagged.isDirect() {
		return tagged
	}
	for _, platform := range adPlatforms {
		if slices.Contains(o.ClickIDs, platform.clickID) {
			return platform.campaign
		}
	}
	return Campaign{}
}

// touchpoint is a time when somebody came from a campaign. Direct traffic makes none.
type touchpoint struct {
	Campaign Campaign  `json:"campaign"`
	At       time.Time `json:"at"`
	// Lead is the browser of a visit. It is zero if the campaign came with a submission.
	Lead uuid.UUID `json:"lead,omitzero"`
}

// submission is all that a submission's credit depends on.
type submission struct {
	ID             uuid.UUID
	LeadID         uuid.UUID
	PersonID       uuid.UUID
	PropertyID     uuid.UUID
	SubmittedAt    time.Time
	Campaign       facts.Campaign
	BusinessFields map[string]string
	// Session is zero if that has expired.
	Session origin `bun:"embed:"`

	// These describe its lead.
	IsRobot    bool
	IsShared   bool
	IsCheckout bool
	IsImported bool

	// Enrolments are all of its person's, oldest first.
	Enrolments []facts.Enrolment
	// Counted is what it was last counted as.
	Counted credit
}

// ownCampaign is the one that came with the submission: its UTMs, or else its session's click id. The session may
// have expired, and then the campaign is the one that was found when the submission was last counted.
func (s submission) ownCampaign() Campaign {
	tagged := Campaign{Source: s.Campaign.Source, Medium: s.Campaign.Medium, Name: s.Campaign.Name}

	var remembered Campaign
	last := s.Counted.Last
	if last.Lead == uuid.Nil && last.At.Equal(s.SubmittedAt) {
		remembered = last.Campaign
	}
	return cmp.Or(tagged, s.Session.campaign(), remembered)
}

// credit is what a submission is counted as. It is stored as JSON in counted_submissions.
type credit struct {
	Person uuid.UUID `json:"person,omitzero"`
	// Steps are those of the funnel that it counts in. A robot's submission has none, unless its sender enrols.
	Steps    []Metric          `json:"steps"`
	Day      civil.Day         `json:"day"`
	Property uuid.UUID         `json:"property"`
	Fields   map[string]string `json:"fields,omitempty"`
	First    touchpoint        `json:"first,omitzero"`
	Last     touchpoint        `json:"last,omitzero"`
	// EnrolledOn is the day of its enrolment, where Day would not do: an order may be tied to a form of weeks before.
	EnrolledOn civil.Day `json:"enrolled_on,omitempty"`
	// Revenue is the centavos of its standing enrolments, by their days.
	Revenue map[civil.Day]int `json:"revenue,omitempty"`
	// Rejected is remembered so that a recount subtracts from the same rows, even if a label is known by then.
	Rejected labels.Rejected `json:"rejected,omitempty"`
}

// creditsOf returns the credit of each submission. It takes all of one person's submissions, oldest first, or a single
// one that has no person. The visits are by lead.
func creditsOf(own []submission, visits map[uuid.UUID][]touchpoint, zone *time.Location) []credit {
	touches := touchesOf(own, visits)
	standing := standingEnrolments(own)

	var (
		isPersonCounted bool
		// application is the latest submission that is not a checkout's. A purchase is of whatever that applied for.
		application submission
	)
	credits := make([]credit, len(own))
	for i, s := range own {
		c := &credits[i]
		c.Person = s.PersonID
		isEnrolled := slices.ContainsFunc(standing, func(e facts.Enrolment) bool { return e.SubmissionID == s.ID })
		if s.IsRobot && !isEnrolled {
			continue
		}
		if !s.IsCheckout && !s.IsRobot {
			application = s
			c.Steps = append(c.Steps, Submissions)
		}
		if s.PersonID != uuid.Nil && !isPersonCounted && !s.IsRobot {
			isPersonCounted = true
			c.Steps = append(c.Steps, People)
		}
		if isEnrolled && standing[0].SubmissionID == s.ID {
			c.Steps = append(c.Steps, Enrolments)
			c.EnrolledOn = civil.Of(standing[0].EnrolledAt.In(zone))
		}
		c.Revenue = revenueOf(s.ID, standing, zone)
		c.Day = civil.Of(s.SubmittedAt.In(zone))
		c.Property = application.PropertyID
		c.Fields = application.BusinessFields
		c.First, c.Last = firstAndLast(touches, s.SubmittedAt)
	}
	return credits
}

// standingEnrolments returns a person's, oldest first. One whose submission is not theirs is left out: a merge or an
// unmerge is then half applied, and they are counted again with its other fact.
func standingEnrolments(own []submission) []facts.Enrolment {
	var standing []facts.Enrolment
	for _, enrolment := range own[0].Enrolments {
		isTheirs := slices.ContainsFunc(own, func(s submission) bool { return s.ID == enrolment.SubmissionID })
		if enrolment.Stands() && isTheirs {
			standing = append(standing, enrolment)
		}
	}
	return standing
}

// revenueOf returns the centavos of a submission's enrolments, by day. Other currencies are not added in.
func revenueOf(submissionID uuid.UUID, standing []facts.Enrolment, zone *time.Location) map[civil.Day]int {
	revenue := map[civil.Day]int{}
	for _, enrolment := range standing {
		if enrolment.SubmissionID == submissionID && enrolment.Currency == facts.Reais {
			revenue[civil.Of(enrolment.EnrolledAt.In(zone))] += int(enrolment.Cents)
		}
	}
	return revenue
}

// touchesOf returns a person's touchpoints, oldest first: the campaigns that came with their submissions, and those
// of their browsers' visits. A shared browser's visits are nobody's.
func touchesOf(own []submission, visits map[uuid.UUID][]touchpoint) []touchpoint {
	var touches []touchpoint
	ownBrowsers := map[uuid.UUID]bool{}
	for _, s := range own {
		if !s.IsShared && !ownBrowsers[s.LeadID] {
			ownBrowsers[s.LeadID] = true
			touches = append(touches, visits[s.LeadID]...)
		}
		if campaign := s.ownCampaign(); !campaign.isDirect() && !s.IsRobot {
			touches = append(touches, touchpoint{Campaign: campaign, At: s.SubmittedAt})
		}
	}

	// A visit that once had the credit keeps it, even after its session has expired.
	for _, s := range own {
		for _, counted := range []touchpoint{s.Counted.First, s.Counted.Last} {
			if ownBrowsers[counted.Lead] {
				touches = append(touches, counted)
			}
		}
	}
	slices.SortStableFunc(touches, func(a, b touchpoint) int { return a.At.Compare(b.At) })
	return touches
}

// firstAndLast looks at the sorted touchpoints up to and including a time. Both are zero, which is direct, if there
// are none.
func firstAndLast(touches []touchpoint, upTo time.Time) (first, last touchpoint) {
	count := sort.Search(len(touches), func(i int) bool { return touches[i].At.After(upTo) })
	if count == 0 {
		return touchpoint{}, touchpoint{}
	}
	return touches[0], touches[count-1]
}
