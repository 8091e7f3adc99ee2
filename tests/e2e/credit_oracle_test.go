package e2e_test

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/tests/e2e"
)

// This file counts the funnel from the raw rows, one step at a time. It shares no code with the product's counting:
// what each link stands for is written out by hand.

// link is a way into the site, and the path that it must be credited to, in lower case.
type link struct {
	query, referrer                        string
	channel, source, campaign, ad, keyword string
	isTagged                               bool
}

var entrances = []link{
	{channel: "direct"},
	{referrer: "https://pay.hotmart.com/obrigado", channel: "direct"},
	{referrer: "https://www.google.com.br/", channel: "organic_search", source: "google"},
	{query: "fbclid=post", referrer: "https://l.instagram.com/", channel: "organic_social", source: "meta"},
	{referrer: "https://www.guia.example/cursos", channel: "referral", source: "guia.example"},
	{query: "gad_source=1", channel: "paid_search", source: "google", isTagged: true},
	{
		query:   "utm_source=facebook&utm_medium=paid_social&utm_campaign=Vestibular&utm_content=Video&fbclid=ad",
		channel: "paid_social", source: "meta", campaign: "vestibular", ad: "video", isTagged: true,
	},
	{
		query:   "utm_source=Facebook&utm_medium=CPC&utm_campaign=vestibular&utm_content=video&utm_term=Jovens",
		channel: "paid_social", source: "meta", campaign: "vestibular", ad: "video", keyword: "jovens", isTagged: true,
	},
	{
		query:   "utm_source=ig&utm_medium=paid&utm_campaign=VESTIBULAR&utm_content=foto&utm_id=120",
		channel: "paid_social", source: "meta", campaign: "vestibular", ad: "foto", isTagged: true,
	},
	{
		query:   "utm_source=google&utm_campaign=vestibular&utm_term=direito&gclid=click",
		channel: "paid_search", source: "google", campaign: "vestibular", keyword: "direito", isTagged: true,
	},
	{
		query:   "utm_source=newsletter&utm_medium=email&utm_campaign=vestibular",
		channel: "email", source: "newsletter", campaign: "vestibular", isTagged: true,
	},
	{
		query:   "utm_source=fb&utm_medium=paid&utm_campaign=mba&utm_content=video",
		channel: "paid_social", source: "meta", campaign: "mba", ad: "video", isTagged: true,
	},
}

// stepsOfLane gives the steps that each lane of the test's pipeline has passed.
var stepsOfLane = map[string][]string{
	"CALLED": {"contacted"},
	"EXAM":   {"contacted", "qualified"},
	"OFFER":  {"contacted", "qualified", "negotiating"},
	"WON":    {"contacted", "qualified", "negotiating"},
	"GONE":   {"lost"},
}

// rawRow is a visit, a submission, a card's move or an enrolment.
type rawRow struct {
	At                                     time.Time
	Submission, Lead, Person, Course, Lane string
	Link, Cents                            int
	IsOwnBrowser, IsPurchase, SawForm      bool
}

// Each link has its number in a parameter, by which a session says which it came through.
const (
	rawVisits = `
		SELECT started_at AS at, lead_id AS lead, (acquisition_params->>'link')::int AS link,
			EXISTS (SELECT FROM events WHERE session_id = s.id AND event_type LIKE 'form%') AS sawform
		FROM sessions s WHERE NOT is_robot AND acquisition_params ? 'link'`
	rawSubmissions = `
		SELECT s.submitted_at AS at, s.id AS submission, s.lead_id AS lead, s.person_id AS person,
			s.business_fields->>'curso' AS course, l.sharing_state = 'single' AS isownbrowser,
			l.birth_source = 'checkout' AS ispurchase,
			(SELECT (acquisition_params->>'link')::int FROM sessions WHERE id = s.session_id) AS link
		FROM submissions s JOIN leads l ON l.id = s.lead_id WHERE NOT l.is_robot`
	rawMoves = `
		SELECT moved_at AS at, submission_id AS submission, m.stage AS lane
		FROM crm_moves m JOIN crm_cards c USING (namespace, card)`
	rawEnrolments = `
		SELECT (e->>'enrolled_at')::timestamptz AS at, e->>'submission_id' AS submission, (e->>'cents')::int AS cents
		FROM person_enrolments, jsonb_array_elements(enrolments) AS e WHERE NOT e ? 'cancelled_by'`
)

// readRaw returns a query's rows, oldest first.
func readRaw(t *testing.T, cortex *e2e.Cortex, query string) []rawRow {
	t.Helper()
	var rows []rawRow
	for _, text := range cortex.SQL(facts.Tracking, `SELECT to_json(r)::text FROM (`+query+`) r ORDER BY at`) {
		var row rawRow
		require.NoError(t, json.Unmarshal([]byte(text), &row))
		rows = append(rows, row)
	}
	return rows
}

// naiveStep is one thing that a funnel counts.
type naiveStep struct {
	name, person, course string
	// basis is empty for a step that is the same in both.
	basis       string
	at          time.Time
	first, last link
	amount      int
}

// member returns the step's value of one of a row's members.
func (s naiveStep) member(name, touch string, zone *time.Location) string {
	credited := map[string]link{"FIRST": s.first, "LAST": s.last}[touch]
	return map[string]string{
		"channel": credited.channel, "source": credited.source, "campaign": credited.campaign, "ad": credited.ad,
		"keyword": credited.keyword, "value": strings.ToLower(s.course), "day": s.at.In(zone).Format(time.DateOnly),
	}[name]
}

func naiveFunnel(t *testing.T, cortex *e2e.Cortex) []naiveStep {
	t.Helper()
	visits := readRaw(t, cortex, rawVisits)
	moves := readRaw(t, cortex, rawMoves)
	enrolments := readRaw(t, cortex, rawEnrolments)
	var steps []naiveStep
	for _, visit := range visits {
		step := naiveStep{
			name:   "visits",
			at:     visit.At,
			first:  entrances[visit.Link],
			last:   entrances[visit.Link],
			amount: 1,
		}
		steps = append(steps, step)
		if visit.SawForm {
			step.name = "formViews"
			steps = append(steps, step)
		}
	}
	bySender := map[string][]rawRow{}
	for _, form := range readRaw(t, cortex, rawSubmissions) {
		sender := cmp.Or(form.Person, form.Submission)
		bySender[sender] = append(bySender[sender], form)
	}
	for _, forms := range bySender {
		steps = append(steps, naiveSender{forms: forms, visits: visits}.steps(moves, enrolments)...)
	}
	return steps
}

// naiveSender has all of one person's forms, and everybody's visits.
type naiveSender struct{ forms, visits []rawRow }

func (p naiveSender) steps(moves, enrolments []rawRow) []naiveStep {
	var steps []naiveStep
	for _, form := range p.forms {
		if !form.IsPurchase {
			steps = append(steps, p.step("submissions", form))
		}
	}
	if p.forms[0].Person == "" {
		return steps
	}
	steps = append(steps, p.step("people", p.forms[0]))

	isCounted := map[string]bool{}
	later := func(name string, row rawRow, amount int) {
		own := slices.IndexFunc(p.forms, func(form rawRow) bool { return form.Submission == row.Submission })
		if own < 0 || (isCounted[name] && name != "revenue") {
			return
		}
		isCounted[name] = true
		inPeriod, inCohort := p.step(name, p.forms[own]), p.step(name, p.forms[0])
		inPeriod.basis, inPeriod.amount, inPeriod.at = "PERIOD", amount, row.At
		inCohort.basis, inCohort.amount = "COHORT", amount
		steps = append(steps, inPeriod, inCohort)
	}
	for _, move := range moves {
		for _, name := range stepsOfLane[move.Lane] {
			later(name, move, 1)
		}
	}
	for _, enrolment := range enrolments {
		later("enrolments", enrolment, 1)
		later("revenue", enrolment, enrolment.Cents)
	}
	return steps
}

// step credits a step to what came up to one of the forms.
func (p naiveSender) step(name string, upTo rawRow) naiveStep {
	step := naiveStep{name: name, person: upTo.Person, at: upTo.At, amount: 1, first: entrances[0], last: entrances[0]}
	var arrivals []rawRow
	for _, form := range p.forms {
		arrivals = append(arrivals, form)
		for _, visit := range p.visits {
			if form.IsOwnBrowser && visit.Lead == form.Lead {
				arrivals = append(arrivals, visit)
			}
		}
		if !form.IsPurchase && !form.At.After(upTo.At) {
			step.course = form.Course
		}
	}
	arrivals = slices.DeleteFunc(arrivals, func(r rawRow) bool {
		return r.At.After(upTo.At) || entrances[r.Link].channel == "direct"
	})
	if slices.ContainsFunc(arrivals, func(r rawRow) bool { return entrances[r.Link].isTagged }) {
		arrivals = slices.DeleteFunc(arrivals, func(r rawRow) bool { return !entrances[r.Link].isTagged })
	}
	if len(arrivals) > 0 {
		byTime := func(a, b rawRow) int { return a.At.Compare(b.At) }
		step.first = entrances[slices.MinFunc(arrivals, byTime).Link]
		step.last = entrances[slices.MaxFunc(arrivals, byTime).Link]
	}
	return step
}
