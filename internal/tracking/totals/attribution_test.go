package totals

import (
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/internal/platform/civil"
)

var (
	meta      = Campaign{Source: "meta", Name: "mba"}
	email     = Campaign{Source: "email"}
	googleAds = Campaign{Source: "google", Medium: "cpc"}
	direct    = Campaign{}

	ana    = uuid.UUID{'a'}
	phone  = uuid.UUID{'p'}
	laptop = uuid.UUID{'l'}
)

func day(n int) time.Time { return time.Date(2027, time.March, n, 12, 0, 0, 0, time.UTC) }

func TestASessionCountsUnderItsUTMsOrElseItsAdsPlatform(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		name   string
		origin origin
		want   Campaign
	}{
		{"nothing", origin{}, direct},
		{"UTMs", origin{UTMSource: "meta", UTMCampaign: "mba"}, meta},
		{"one UTM and a click", origin{UTMSource: "email", ClickIDs: []string{"gclid"}}, email},
		{"Google's click", origin{ClickIDs: []string{"gclid"}}, googleAds},
		{"Google's click on iOS", origin{ClickIDs: []string{"wbraid"}}, googleAds},
		{"Bing's click", origin{ClickIDs: []string{"msclkid"}}, Campaign{Source: "bing", Medium: "cpc"}},
		{"TikTok's click", origin{ClickIDs: []string{"ttclid"}}, Campaign{Source: "tiktok", Medium: "cpc"}},
		{"a link on Facebook", origin{ClickIDs: []string{"fbclid"}}, Campaign{Source: "facebook"}},
		{"an ad's link, shared on Facebook", origin{ClickIDs: []string{"fbclid", "gbraid"}}, googleAds},
	} {
		require.Equal(t, test.want, test.origin.campaign(), test.name)
	}
}

func TestASubmissionCountsUnderItsPersonsFirstAndLastCampaign(t *testing.T) {
	t.Parallel()
	metaVisit := touchpoint{Campaign: meta, At: day(1), Lead: phone}
	visitedFromMeta := map[uuid.UUID][]touchpoint{phone: {metaVisit}}
	ownClick := touchpoint{Campaign: googleAds, At: day(5)}
	byEmail := facts.Campaign{Source: "email"}

	// Each case checks the credit of its last submission.
	for name, test := range map[string]struct {
		own         []submission
		visits      map[uuid.UUID][]touchpoint
		first, last Campaign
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
			own:   []submission{{LeadID: phone, SubmittedAt: day(5), Session: origin{ClickIDs: []string{"gclid"}}}},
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
		"an expired session's click keeps its credit": {
			own:   []submission{{LeadID: phone, SubmittedAt: day(5), Counted: credit{Last: ownClick}}},
			first: googleAds, last: googleAds,
		},
	} {
		got := creditsOf(test.own, test.visits, time.UTC)[len(test.own)-1]
		require.Equal(t, test.first, got.First.Campaign, name)
		require.Equal(t, test.last, got.Last.Campaign, name)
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
		for _, c := range creditsOf(test.own, nil, time.UTC) {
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

	purchase := creditsOf(own, nil, time.FixedZone("Brasília", -3*60*60))[1]

	require.Equal(t, site, purchase.Property)
	require.Equal(t, course, purchase.Fields)
	require.Equal(t, civil.Day("2027-03-09"), purchase.EnrolledOn)
	require.Equal(t, map[civil.Day]int{"2027-03-09": 100, "2027-03-12": 20}, purchase.Revenue)
}
