package e2e_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"cortex/internal/connectors/inbound/inboundtest"
	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/tests/e2e"
)

const selectionFields = `selection {
	touch basis from to propertyId fieldKey fieldValue channels sources mediums campaigns ads keywords isOther }`

// peopleOf lists the people behind one figure of a funnel's counts, as the panel does. It checks the list's count.
func peopleOf(t *testing.T, cortex *e2e.Cortex, counts gjson.Result, step string) []string {
	t.Helper()
	list := cortex.Admin.Query(`query($credit: CreditFilter) {
		applicants(first: 200, filter: {credit: $credit}) { totalCount nodes { id } }
	}`, "credit", figureOf(counts, step))
	people := list.Strings("applicants.nodes.#.id")
	require.Len(t, people, int(list.Get("applicants.totalCount").Int()))
	return people
}

func figureOf(counts gjson.Result, step string) map[string]any {
	credit := map[string]any{"step": strings.ToUpper(step)}
	for name, value := range counts.Get("selection").Map() {
		credit[name] = value.Value()
	}
	return credit
}

// college makes a month of traffic at random, and checks the reports against the raw rows.
type college struct {
	*e2e.Cortex

	t      *testing.T
	random *rand.Rand
	zone   *time.Location
	// hours are those of the last month that have had no event, so that no two visits make one session.
	hours    []int
	browsers []*e2e.Browser
	sent     []e2e.Submission
	// opened counts the people that lists have shown, by step.
	opened map[string]int
}

func oneOf[T any](c *college, among ...T) T { return among[c.random.IntN(len(among))] }

func (c *college) someTime() time.Time {
	hour := c.hours[0]
	c.hours = c.hours[1:]
	return time.Now().Add(-time.Duration(1+hour) * time.Hour)
}

// visit comes through any link. It sends a form for the student if there is one, and returns the form's id.
func (c *college) visit(browser *e2e.Browser, student int) (submission string) {
	number, at := c.random.IntN(len(entrances)), c.someTime()
	browser.Visit(
		fmt.Sprintf("/?link=%d&%s", number, entrances[number].query),
		Object{"occurred_at": at, "referrer": entrances[number].referrer},
	)
	if student == 0 {
		return ""
	}
	return browser.Post("/forms", Object{
		"client_event_id": uuid.New(),
		"occurred_at":     at.Add(time.Minute),
		"fields": Form{
			"name": "Ana Lima", "email": fmt.Sprintf("ana%d@example.com", student),
			"curso": oneOf(c, "Direito", "direito", "Medicina"),
		},
	}).Get("submission_id").String()
}

// apply sends a form, and gives most of them a card that moves a few times.
func (c *college) apply(browser *e2e.Browser, student int) {
	sent := c.Processed(c.visit(browser, student))
	c.sent = append(c.sent, sent)
	card := facts.CardRef{System: "crm", Card: sent.ID}
	c.Publish(facts.CRMExchange, c.Tenant, facts.CardCreated.With(facts.Card{
		CardRef: card, LeadID: uuid.MustParse(sent.LeadID), SubmissionID: uuid.MustParse(sent.ID), Stage: "NEW",
	}))
	for range c.random.IntN(3) {
		lane := oneOf(c, "CALLED", "CALLED", "EXAM", "OFFER", "WON", "GONE", "UNMAPPED")
		move := facts.Move{CardRef: card, MoveID: uuid.New(), MovedAt: c.someTime(), Stage: lane}
		c.Publish(facts.CRMExchange, c.Tenant, facts.CardMoved.With(move))
	}
}

// populate gives most students one browser and some two, and sends their visits in no order of time.
func (c *college) populate() {
	const students = 16
	for i := range 22 {
		browser := c.NewBrowser()
		c.browsers = append(c.browsers, browser)
		for range c.random.IntN(4) {
			c.visit(browser, 0)
		}
		for range oneOf(c, 0, 1, 1, 1, 2) {
			c.apply(browser, 1+i%students)
		}
	}
	hotmart := c.Connect("hotmart", nil, map[string]string{"hottok": "the-hottok"})
	for i, student := range []int{1, 2, 2, 5, 99} {
		order := inboundtest.Order{
			Event: "approved", ID: fmt.Sprint("HP", i), Name: "Ana Lima",
			Email: fmt.Sprintf("ana%d@example.com", student), Cents: int64(10_001 * (i + 1)),
		}
		require.Equal(c.t, http.StatusOK, hotmart.Call(inboundtest.Checkout("hotmart", hotmart.Secrets, order)).Status)
	}
}

// funnelQuestion is a funnel's arguments.
type funnelQuestion struct {
	by, touch, basis string
	from, to         string
	// within has the values of the members that it is narrowed to, among them a business field's.
	within map[string]string
}

// memberOf gives the member of a row that each grouping sets.
var memberOf = map[string]string{
	"DAY": "day", "FIELD": "value",
	"CHANNEL": "channel", "SOURCE": "source", "CAMPAIGN_NAME": "campaign", "AD": "ad", "KEYWORD": "keyword",
}

var stepsOfPeople = []string{"people", "contacted", "qualified", "negotiating", "lost", "enrolments"}

func (c *college) ask(q funnelQuestion) []gjson.Result {
	variables := []any{"by", q.by, "touch", q.touch, "basis", q.basis, "from", q.from, "to", q.to}
	path := maps.Clone(q.within)
	if value, has := path["value"]; has {
		delete(path, "value")
		variables = append(variables, "value", value, "key", "curso")
	} else if q.by == "FIELD" {
		variables = append(variables, "key", "curso")
	}
	if channel, has := path["channel"]; has {
		path["channel"] = strings.ToUpper(channel)
	}
	return c.Admin.Query(`query($by: Grouping!, $touch: Touch!, $basis: Basis!, $from: Date!, $to: Date!,
		$path: CreditPath, $key: String, $value: String) {
		funnel(by: $by, touch: $touch, basis: $basis, from: $from, to: $to, within: $path, fieldKey: $key,
			fieldValue: $value) {
			rows { day value channel source campaign ad keyword counts {
				visits formViews submissions revenue `+strings.Join(stepsOfPeople, " ")+" "+selectionFields+`
			} }
		}
	}`, append(variables, "path", path)...).Get("funnel.rows").Array()
}

// counts reports whether a step belongs in the answer.
func (c *college) counts(q funnelQuestion, step naiveStep) bool {
	for member, value := range q.within {
		if step.member(member, q.touch, c.zone) != value {
			return false
		}
	}
	day := step.member("day", q.touch, c.zone)
	return (step.basis == "" || step.basis == q.basis) && q.from <= day && day <= q.to &&
		(q.by != "FIELD" || step.course != "")
}

// check holds every figure of a funnel to the naive count, and some figures' lists to the very people. It returns the
// funnel's groups.
func (c *college) check(q funnelQuestion, steps []naiveStep) (groups []string) {
	want, wantPeople := map[[2]string]int{}, map[[2]string][]string{}
	for _, step := range steps {
		if c.counts(q, step) && step.amount != 0 {
			figure := [2]string{step.member(memberOf[q.by], q.touch, c.zone), step.name}
			want[figure] += step.amount
			wantPeople[figure] = append(wantPeople[figure], step.person)
		}
	}

	got := map[[2]string]int{}
	rows := c.ask(q)
	for _, row := range rows {
		group := strings.ToLower(row.Get(memberOf[q.by]).Str)
		require.NotContains(c.t, groups, group)
		groups = append(groups, group)
		for name, count := range row.Get("counts").Map() {
			if amount, _ := strconv.Atoi(strings.Replace(count.String(), ".", "", 1)); amount != 0 {
				got[[2]string{group, name}] = amount
			}
		}
	}
	require.Equal(c.t, want, got, "%+v", q)

	for _, step := range stepsOfPeople {
		// A row that has people is the harder test, so an empty one is tried only if there is no other.
		order := c.random.Perm(len(rows))
		hasPeople := func(row int) bool { return got[[2]string{groups[row], step}] > 0 }
		if len(rows) == 0 || c.random.IntN(2) == 0 {
			continue
		}
		row := order[max(slices.IndexFunc(order, hasPeople), 0)]
		people := peopleOf(c.t, c.Cortex, rows[row].Get("counts"), step)
		want := wantPeople[[2]string{groups[row], step}]
		require.ElementsMatch(c.t, want, people, "%s of %q in %+v", step, groups[row], q)
		c.opened[step] += len(people)
	}
	return groups
}

// checkAll goes down through every grouping in a random order, each within a row of the one before.
func (c *college) checkAll() {
	c.Settle()
	c.Settle()
	steps := naiveFunnel(c.t, c.Cortex)
	day := func(ago int) string { return time.Now().In(c.zone).AddDate(0, 0, -ago).Format(time.DateOnly) }
	for _, touch := range []string{"FIRST", "LAST"} {
		for _, basis := range []string{"PERIOD", "COHORT"} {
			q := funnelQuestion{touch: touch, basis: basis, from: day(oneOf(c, 40, 20)), to: day(oneOf(c, -1, -1, 5))}
			q.within = map[string]string{}
			groupings := slices.Sorted(maps.Keys(memberOf))
			for _, i := range c.random.Perm(len(groupings)) {
				q.by = groupings[i]
				groups := c.check(q, steps)
				if q.by != "DAY" && len(groups) > 0 && c.random.IntN(3) > 0 {
					q.within[memberOf[q.by]] = oneOf(c, groups[:min(len(groups), 2)]...)
				}
			}
		}
	}
}

func TestTheReportsAreANaiveCountAndEachFigureOpensExactlyItsPeople(t *testing.T) {
	t.Parallel()
	zone, err := time.LoadLocation("America/Sao_Paulo")
	require.NoError(t, err)
	random := rand.New(rand.NewPCG(21, 1))
	c := &college{Cortex: e2e.StartOwn(t), t: t, random: random, zone: zone, opened: map[string]int{}}
	c.hours = random.Perm(27 * 24)
	c.populate()
	// The pipeline comes after its cards, as when a CRM is mapped late.
	c.AwaitReplicas(made(c.Admin, `createPipeline(input: {name: "Vestibular", externalId: "7", lanes: [
		{name: "Novo", externalId: "NEW", state: NEW}, {name: "Contato", externalId: "CALLED", state: CONTACTED},
		{name: "Prova", externalId: "EXAM", state: QUALIFIED},
		{name: "Proposta", externalId: "OFFER", state: NEGOTIATING},
		{name: "Ganho", externalId: "WON", state: ENROLLED}, {name: "Perdido", externalId: "GONE", state: LOST}
	]})`), 1)
	teststack.Await(t, "the scan of the cards", func() bool { return c.Count(facts.Tracking, "card_scans") == 0 })
	c.checkAll()

	// Two pairs are merged, three browsers turn out to be shared, and some visits are reported late.
	var people []string
	for _, sent := range c.sent {
		people = append(people, sent.PersonID)
	}
	people = slices.Compact(people)
	for i := range 2 {
		require.Empty(t, c.Command(`mergePeople(a: %q, b: %q, reason: "a mesma")`, people[2*i], people[2*i+1]))
	}
	for i := range 3 {
		c.apply(c.browsers[8+i], 50+i)
		c.visit(oneOf(c, c.browsers...), 0)
	}
	c.checkAll()
	require.Positive(t, c.Count(facts.Tracking, "leads WHERE sharing_state = 'shared'"))

	merge := c.Admin.Query(`query($id: ID!) { person(id: $id) { merges { id } } }`, "id", people[0]).
		Get("person.merges.0.id")
	require.Empty(t, c.Command(`unmergePeople(mergeId: %q, reason: "engano")`, merge.Str))
	c.checkAll()

	for _, step := range stepsOfPeople {
		require.Positive(t, c.opened[step], "no list of %s had anybody", step)
	}
}
