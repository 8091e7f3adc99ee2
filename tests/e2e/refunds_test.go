package e2e_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/connectors/inbound/inboundtest"
	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/tests/e2e"
)

func TestAnOrderConvertsOnceAndOnlyItsOwnRefundStopsIt(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	meta := cortex.Connect(
		"meta",
		map[string]string{"pixel_id": "1"},
		map[string]string{"access_token": "metas-token"},
	)
	hotmart := cortex.Connect("hotmart", nil, map[string]string{"hottok": "hotmarts-token"})
	ana := cortex.Submit(Form{"name": "Ana Lima", "email": "ana@example.com"})

	checkout := func(event, id string) {
		notice := inboundtest.Order{Event: event, ID: id, Name: "Ana Lima", Email: "ana@example.com", Cents: 100}
		require.Equal(t,
			http.StatusOK,
			hotmart.Call(inboundtest.Checkout("hotmart", hotmart.Secrets, notice)).Status,
		)
	}
	publish := func(fact broker.Type[facts.Order], order facts.Order) {
		cortex.Publish(facts.OrderExchange, cortex.Tenant, fact.With(order))
	}
	byPerson := func(system, id string) facts.Order {
		return facts.Order{
			System:   system,
			Sale:     facts.Sale{OrderID: id},
			PersonID: uuid.MustParse(ana.PersonID),
			At:       time.Now(),
		}
	}
	bySubmission := func(id string) facts.Order {
		return facts.Order{
			System:       "secretaria",
			Sale:         facts.Sale{OrderID: id},
			SubmissionID: uuid.MustParse(ana.ID),
			At:           time.Now(),
		}
	}

	awaitOutcome := func(id string) {
		teststack.Await(t, "the outcome of "+id, func() bool {
			const decided = `deliveries WHERE connector_id = $1 AND sale ->> 'order_id' = $2 AND status <> 'pending'`
			return cortex.Count(facts.Connectors, decided, meta.ID, id) > 0
		})
	}

	publish(facts.OrderRefunded, byPerson("secretaria", "refunded by person"))
	publish(facts.OrderApproved, byPerson("secretaria", "refunded by person"))

	publish(facts.OrderRefunded, bySubmission("refunded by submission"))
	publish(facts.OrderApproved, bySubmission("refunded by submission"))

	// Identity ties the second order to her last submission, which is the refunded checkout's.
	checkout("refunded", "HP-refunded")
	checkout("approved", "HP-refunded")
	teststack.Await(t, "the buyer's submission", func() bool {
		return cortex.Count(facts.Identity, `submissions WHERE person_id = $1`, ana.PersonID) == 2
	})
	publish(facts.OrderApproved, byPerson("secretaria", "after a refunded checkout"))
	awaitOutcome("after a refunded checkout")

	checkout("approved", "HP-checkout-first")
	awaitOutcome("HP-checkout-first")
	publish(facts.OrderApproved, byPerson("hotmart", "HP-checkout-first"))

	publish(facts.OrderApproved, byPerson("hotmart", "HP-person-first"))
	awaitOutcome("HP-person-first")
	checkout("approved", "HP-person-first")

	// These two come last by each route, so any second conversion of the orders above has been made before theirs.
	checkout("refunded", "HP-refunded-at-checkout")
	publish(facts.OrderApproved, byPerson("hotmart", "HP-refunded-at-checkout"))
	checkout("approved", "HP-last")
	awaitOutcome("HP-refunded-at-checkout")
	awaitOutcome("HP-last")
	cortex.Deliveries(meta, 1)

	// She has not consented, so that is the reason given for an order that has passed the check for a refund.
	require.ElementsMatch(t, []string{
		"refunded by person: refunded",
		"refunded by submission: refunded",
		"HP-refunded: refunded",
		"after a refunded checkout: no_consent",
		"HP-checkout-first: no_consent",
		"HP-person-first: no_consent",
		"HP-refunded-at-checkout: refunded",
		"HP-last: no_consent",
	}, cortex.SQL(facts.Connectors, `
		SELECT (sale ->> 'order_id') || ': ' || reason FROM deliveries WHERE connector_id = $1 AND kind = 'purchase'`,
		meta.ID))
}
