package e2e_test

import (
	"slices"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/tests/e2e"
)

// ordersOf returns a person's status and the orders in their journey.
func ordersOf(cortex *e2e.Cortex, person string) string {
	found := cortex.Admin.Query(`query($id: ID!) { person(id: $id) {
		status events(types: ["purchase", "refund"]) { nodes { type metadata } }
	} }`, "id", person)
	return found.Get("person.[status,events.nodes.@reverse.#.[type,metadata.order_id]].@ugly").Raw
}

func awaitOrders(t *testing.T, cortex *e2e.Cortex, person, want string) {
	t.Helper()
	teststack.Await(t, want, func() bool { return ordersOf(cortex, person) == want })
}

func TestAnOrderThatNamesOnlyAPersonIsInTheirJourneyAndTheFunnel(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	meta := cortex.Connect(
		"meta",
		map[string]string{"pixel_id": "1"},
		map[string]string{"access_token": "metas-token"},
	)
	ana := cortex.Submit(Form{"name": "Ana Lima", "email": "ana@example.com", "curso": "Letras"})
	cortex.Submit(Form{"name": "Ana Lima", "email": "ana@example.com", "curso": "Direito"})
	order := func(id string) facts.Order {
		return facts.Order{
			System:   "secretaria",
			Sale:     facts.Sale{OrderID: id},
			PersonID: uuid.MustParse(ana.PersonID),
			At:       time.Now(),
		}
	}
	first := facts.OrderApproved.With(order("M-1"))
	cortex.Publish(facts.OrderExchange, cortex.Tenant, first)
	awaitOrders(t, cortex, ana.PersonID, `["ENROLLED",[["purchase","M-1"]]]`)

	// A repeat adds nothing, though she has applied again since.
	cortex.Submit(Form{"name": "Ana Lima", "email": "ana@example.com", "curso": "Medicina"})
	cortex.Publish(
		facts.OrderExchange,
		cortex.Tenant,
		facts.OrderApproved.With(
			order("M-1"),
		),
		facts.OrderApproved.With(order("M-2")),
		facts.OrderRefunded.With(order("M-1")),
	)
	awaitOrders(t, cortex, ana.PersonID, `["ENROLLED",[["purchase","M-1"],["purchase","M-2"],["refund","M-1"]]]`)

	teststack.Await(
		t,
		"one enrolment, that of the order that stands, in the course that she had last applied for",
		func() bool {
			funnel := cortex.Admin.Query(`query($from: Date!, $to: Date!) {
			funnel(from: $from, to: $to, by: FIELD, fieldKey: "curso") { rows { value counts { enrolments } } }
		}`, "from", time.Now().AddDate(0, 0, -2).Format(time.DateOnly), "to",
				time.Now().AddDate(0, 0, 2).Format(time.DateOnly))
			return funnel.Get(
				"funnel.rows.#(counts.enrolments>0)#.[value,counts.enrolments].@ugly",
			).Raw == `[["Medicina",1]]`
		},
	)
	lead, purchase := outcome("LEAD", "SKIPPED", "no_consent"), outcome("PURCHASE", "SKIPPED", "no_consent")
	require.ElementsMatch(t, []string{lead, lead, lead, purchase, purchase}, cortex.Deliveries(meta, 5))
}

func TestAnOrderThatNamesAMergedPersonGoesBackWithThem(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	ana := cortex.Submit(Form{"name": "Ana Lima", "email": "ana@example.com"})
	namesake := cortex.Submit(Form{"name": "Ana Lima", "email": "lima@example.com"})
	cortex.Submit(Form{"name": "Ana Lima", "email": "ana@example.com", "curso": "Direito"})
	require.Empty(t, cortex.Command(`mergePeople(a: %q, b: %q, reason: "a mesma")`, ana.PersonID, namesake.PersonID))

	cortex.Publish(facts.OrderExchange, cortex.Tenant, facts.OrderApproved.With(facts.Order{
		System: "secretaria", Sale: facts.Sale{OrderID: "M-1"}, PersonID: uuid.MustParse(namesake.PersonID),
	}))
	awaitOrders(t, cortex, ana.PersonID, `["ENROLLED",[["purchase","M-1"]]]`)

	merge := cortex.SQL(facts.Identity, `SELECT id FROM person_merges WHERE other_id = $1`, namesake.PersonID)[0]
	require.Empty(t, cortex.Command(`unmergePeople(mergeId: %q, reason: "engano")`, merge))
	awaitOrders(t, cortex, namesake.PersonID, `["ENROLLED",[["purchase","M-1"]]]`)
	awaitOrders(t, cortex, ana.PersonID, `["IDENTIFIED",[]]`)
}

func TestAnOrderThatNamesAPersonStaysWithThemWhenTheirLastFormProvesToBeASiblings(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	ana := cortex.Submit(Form{"name": "Ana Lima", "email": familyEmail}).PersonID
	guess := cortex.Submit(Form{"email": familyEmail})
	require.Equal(t, ana, guess.PersonID)
	cortex.Publish(facts.OrderExchange, cortex.Tenant, facts.OrderApproved.With(facts.Order{
		System: "secretaria", Sale: facts.Sale{OrderID: "M-1"}, PersonID: uuid.MustParse(ana), At: time.Now(),
	}))
	awaitOrders(t, cortex, ana, `["ENROLLED",[["purchase","M-1"]]]`)

	bruno := cortex.Submit(Form{"name": "Bruno Lima", "email": familyEmail}).PersonID
	resolvePair(t, cortex, bruno, personOf(cortex, guess), "APPROVED")

	require.Equal(t, bruno, personOf(cortex, guess))
	require.Equal(t, `["ENROLLED",[["purchase","M-1"]]]`, ordersOf(cortex, ana))
	require.Equal(t, `["IDENTIFIED",[]]`, ordersOf(cortex, bruno))
}

func TestAnEnrolmentCountsOnTheDayOfItsOrderAndNotOfItsForm(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	applied := time.Now().AddDate(0, 0, -20)
	browser := cortex.NewBrowser()
	ana := cortex.Processed(e2e.Post(t, cortex.System.Edge+"/forms", browser.Header, Object{
		"write_key":       cortex.WriteKey,
		"client_event_id": uuid.New(),
		"occurred_at":     applied,
		"fields":          Form{"name": "Ana Lima"},
	}).Get("submission_id").String())
	cortex.Publish(facts.OrderExchange, cortex.Tenant, facts.OrderApproved.With(facts.Order{
		Sale: facts.Sale{OrderID: "M-1"}, PersonID: uuid.MustParse(ana.PersonID), At: applied.AddDate(0, 0, 10),
	}))

	teststack.Await(t, "the form on one day, and the enrolment on a later one", func() bool {
		funnel := cortex.Admin.Query(`query($from: Date!, $to: Date!) {
			funnel(from: $from, to: $to, by: DAY) { rows { counts { submissions enrolments } } }
		}`, "from", applied.AddDate(0, 0, -2).Format(time.DateOnly), "to", time.Now().Format(time.DateOnly))
		days := funnel.Strings("funnel.rows.#.counts.[submissions,enrolments]")
		return slices.Contains(days, "[1,0]") && slices.Index(days, "[0,1]") == slices.Index(days, "[1,0]")+10
	})
}
