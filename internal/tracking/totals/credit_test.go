package totals

import (
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/internal/platform/civil"
	"cortex/internal/shared/pipelines"
	"cortex/internal/tracking/attribution"
)

var (
	meta      = attribution.Origin{Source: "meta", Campaign: "mba"}
	email     = attribution.Origin{Source: "email"}
	googleAds = attribution.Origin{Source: "google", Medium: "cpc"}

	ana    = uuid.UUID{'a'}
	phone  = uuid.UUID{'p'}
	laptop = uuid.UUID{'l'}

	inUTC = tenantRules{zone: time.UTC}
)

func day(n int) time.Time { return time.Date(2027, time.March, n, 12, 0, 0, 0, time.UTC) }

func TestASubmissionCountsUnderItsPersonsFirstAndLastCampaign(t *testing.T) {
	t.Parallel()
	metaVisit := attribution.Touchpoint{Origin: meta, At: day(1), Lead: phone}
	visitedFromMeta := visitsByLead{phone: {metaVisit}}
	ownClick := attribution.Touchpoint{Origin: googleAds, At: day(5)}
	clicked := &attribution.Signals{Params: map[string]string{"gclid": "a-click"}}
	byEmail := facts.Campaign{Source: "email"}

	// Each case checks the credit of its last submission.
	for name, test := range map[string]struct {
		own         []submission
		visits      visitsByLead
		first, last attribution.Origin
	}{
		"no campaign is direct": {
			own: []submission{{LeadID: phone, SubmittedAt: day(5)}},
		},
		"a direct return keeps the earlier visit's campaign": {
			own:    []submission{{LeadID: phone, SubmittedAt: day(5)}},
			visits: visitedFromMeta,
			first:  meta, last: meta,
		},
		"its own campaign is the last": {
			own:    []submission{{LeadID: phone, SubmittedAt: day(5), Campaign: byEmail}},
			visits: visitedFromMeta,
			first:  meta, last: email,
		},
		"without UTMs its session's click counts": {
			own:   []submission{{LeadID: phone, SubmittedAt: day(5), Signals: clicked}},
			first: googleAds, last: googleAds,
		},
		"a later visit gets nothing": {
			own:    []submission{{LeadID: phone, SubmittedAt: day(1).Add(-time.Second)}},
			visits: visitedFromMeta,
		},
		"a visit on the person's other browser counts": {
			own:    []submission{{LeadID: phone, SubmittedAt: day(2)}, {LeadID: laptop, SubmittedAt: day(5)}},
			visits: visitedFromMeta,
			first:  meta, last: meta,
		},
		"a shared browser's visits do not": {
			own:    []submission{{LeadID: phone, SubmittedAt: day(5), Campaign: byEmail, IsShared: true}},
			visits: visitedFromMeta,
			first:  email, last: email,
		},
		"an expired visit keeps its credit": {
			own:   []submission{{LeadID: phone, SubmittedAt: day(5), Counted: credit{First: metaVisit}}},
			first: meta, last: meta,
		},
		"unless its browser has become shared": {
			own: []submission{{LeadID: phone, SubmittedAt: day(5), Counted: credit{First: metaVisit}, IsShared: true}},
		},
		"a stored visit is read again, and not remembered": {
			own: []submission{{LeadID: phone, SubmittedAt: day(5), Counted: credit{
				Last: attribution.Touchpoint{Origin: email, At: day(1), Lead: phone},
			}}},
			visits: visitedFromMeta,
			first:  meta, last: meta,
		},
		"an expired session's own campaign is not lost to another of the same time": {
			own: []submission{
				{SubmittedAt: day(5), Campaign: byEmail, Counted: credit{Last: ownClick}},
				{SubmittedAt: day(5), Counted: credit{Last: ownClick}},
			},
			first: email, last: googleAds,
		},
		"an expired session's click keeps its credit": {
			own:   []submission{{LeadID: phone, SubmittedAt: day(5), Counted: credit{Last: ownClick}}},
			first: googleAds, last: googleAds,
		},
	} {
		got := creditsOf(test.own, test.visits, inUTC)[len(test.own)-1]
		require.Equal(t, test.first, got.First.Origin, name)
		require.Equal(t, test.last, got.Last.Origin, name)
	}
}

func TestWhichStepsOfTheFunnelASubmissionCountsIn(t *testing.T) {
	t.Parallel()
	first, second := uuid.UUID{1}, uuid.UUID{2}
	for name, test := range map[string]struct {
		own        []submission
		enrolments []facts.Enrolment
		want       [][]Metric
	}{
		"a form with no person": {
			own:  []submission{{}},
			want: [][]Metric{{Submissions}},
		},
		"a person counts once": {
			own:  []submission{{PersonID: ana}, {PersonID: ana}},
			want: [][]Metric{{Submissions, People}, {Submissions}},
		},
		"a robot's form counts for nothing": {
			own:  []submission{{PersonID: ana, IsRobot: true}, {PersonID: ana}},
			want: [][]Metric{nil, {Submissions, People}},
		},
		"unless its sender enrols": {
			own:        []submission{{PersonID: ana, IsRobot: true}},
			enrolments: []facts.Enrolment{{SubmissionID: first}},
			want:       [][]Metric{{Enrolments}},
		},
		"a cancelled enrolment does not count": {
			own:        []submission{{PersonID: ana}},
			enrolments: []facts.Enrolment{{SubmissionID: first, CancelledBy: facts.FromOrder}},
			want:       [][]Metric{{Submissions, People}},
		},
		"a person enrols once": {
			own:        []submission{{PersonID: ana}, {PersonID: ana}},
			enrolments: []facts.Enrolment{{SubmissionID: second}, {SubmissionID: first}},
			want:       [][]Metric{{Submissions, People}, {Submissions, Enrolments}},
		},
		"a checkout is not a form": {
			own:        []submission{{PersonID: ana, IsCheckout: true}},
			enrolments: []facts.Enrolment{{SubmissionID: first}},
			want:       [][]Metric{{People, Enrolments}},
		},
	} {
		for i := range test.own {
			test.own[i].ID = uuid.UUID{byte(i + 1)}
			test.own[i].Enrolments = test.enrolments
		}
		var got [][]Metric
		for _, c := range creditsOf(test.own, nil, inUTC) {
			got = append(got, c.Steps)
		}
		require.Equal(t, test.want, got, name)
	}
}

func TestAPurchaseCountsOnItsOwnDayForWhatWasLastAppliedFor(t *testing.T) {
	t.Parallel()
	site := uuid.New()
	course := map[string]string{"course": "mba"}
	own := []submission{
		{ID: uuid.New(), PersonID: ana, SubmittedAt: day(1), PropertyID: site, BusinessFields: course},
		{ID: uuid.New(), PersonID: ana, SubmittedAt: day(3), IsCheckout: true},
	}
	paidAt := day(9).Add(13 * time.Hour)
	own[0].Enrolments = []facts.Enrolment{
		{SubmissionID: own[1].ID, EnrolledAt: paidAt, Cents: 100, Currency: "BRL"},
		{SubmissionID: own[1].ID, EnrolledAt: day(12), Cents: 20, Currency: "BRL"},
		{SubmissionID: own[1].ID, EnrolledAt: day(12), Cents: 3, Currency: "USD"},
	}

	purchase := creditsOf(own, nil, tenantRules{zone: time.FixedZone("Brasília", -3*60*60)})[1]

	require.Equal(t, site, purchase.Property)
	require.Equal(t, course, purchase.Fields)
	require.Equal(t, civil.Day("2027-03-09"), purchase.EnrolledOn)
	require.Equal(t, map[civil.Day]int{"2027-03-09": 100, "2027-03-12": 20}, purchase.Revenue)
}

func TestAPersonReachesEachStageOnceAndTheirFirstSubmissionCountsAllThatBecameOfThem(t *testing.T) {
	t.Parallel()
	tenant := tenantRules{zone: time.UTC, pipelines: pipelines.Map{{Lanes: []facts.Lane{
		{ExternalID: "called", State: facts.ContactedState},
		{ExternalID: "offer", State: facts.NegotiatingState},
		{ExternalID: "gone", State: facts.LostState},
	}}}}
	own := []submission{
		{ID: uuid.New(), PersonID: ana, SubmittedAt: day(1), Positions: []position{
			{Stage: "gone", At: day(3)}, {Stage: "called", At: day(2)}, {Stage: "unmapped", At: day(1)},
		}},
		{ID: uuid.New(), PersonID: ana, SubmittedAt: day(5), Positions: []position{{Stage: "offer", At: day(6)}}},
	}
	own[0].Enrolments = []facts.Enrolment{
		{SubmissionID: own[1].ID, EnrolledAt: day(20), Cents: 100, Currency: "BRL"},
		{SubmissionID: own[1].ID, EnrolledAt: day(21), Cents: 20, Currency: "BRL"},
	}

	credits := creditsOf(own, nil, tenant)

	require.Equal(t, map[Metric]civil.Day{Contacted: "2027-03-02", Lost: "2027-03-03"}, credits[0].Stages)
	require.Equal(t, map[Metric]civil.Day{Qualified: "2027-03-06", Negotiating: "2027-03-06"}, credits[1].Stages)
	require.Equal(t,
		map[Metric]int{Contacted: 1, Qualified: 1, Negotiating: 1, Lost: 1, Enrolments: 1, Revenue: 120},
		credits[0].Cohort,
	)
	require.Empty(t, credits[1].Cohort)
	require.Equal(t, []Metric{Contacted, Negotiating, Lost}, StagesIn(tenant.pipelines))
}
