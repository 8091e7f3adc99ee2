package e2e_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/connectors/inbound/inboundtest"
	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/tests/e2e"
)

// skipTheWait makes the connectors' inbox due now, as it would be by itself half a minute later.
func skipTheWait(cortex *e2e.Cortex) {
	cortex.SQL(facts.Connectors, `UPDATE capture_inbox SET next_attempt_at = now()`)
}

func TestContactsThatTheBrokerLosesArriveWithNobodySendingThemAgain(t *testing.T) {
	t.Parallel()
	const messages, rows = 100, 200
	cortex := e2e.StartOwn(t)
	secrets := map[string]string{"app_secret": "the-app-secret", "verify_token": "the-verify-token"}
	whatsApp := cortex.Connect("whatsapp", nil, secrets)
	cortex.Settle()
	cortex.Stop(facts.Tracking)

	for i := range messages {
		call := inboundtest.WhatsApp(secrets, fmt.Sprintf("55419888%05d", i), "Zuleica Lima", "oi")
		require.Equal(t, http.StatusOK, whatsApp.Call(call).Status)
	}
	file := []string{"Nome,E-mail"}
	for i := range rows {
		file = append(file, fmt.Sprintf("Zuleica Prado,zuleica%d@example.com", i))
	}
	imported := e2e.Post(t, cortex.System.Gateway+"/imports", cortex.Admin.Header(), strings.Join(file, "\n"))
	require.EqualValues(t, rows, imported.Get("accepted").Int(), imported.Body)
	teststack.Await(t, "the connectors to send", func() bool {
		return cortex.Count(facts.Connectors, "capture_inbox WHERE attempts > 0") == messages+rows
	})
	require.GreaterOrEqual(t, cortex.Purge(facts.ContactsQueue, facts.ImportsQueue), messages+rows)

	held := cortex.Dump(facts.Connectors)
	require.NotContains(t, strings.ToLower(held+decodeAll(held)), "zuleica", "what waits is sealed")

	cortex.Start(facts.Tracking)
	skipTheWait(cortex)
	teststack.Await(t, "everybody's person", func() bool {
		return cortex.Count(facts.Tracking, "submissions WHERE person_id IS NOT NULL") == messages+rows
	})
	cortex.Settle()
	require.Equal(t, messages+rows, cortex.Count(facts.Tracking, "submissions"))
	require.Equal(t, messages+rows, cortex.Count(facts.Identity, "people"))
}

func TestAnOrderOrACardIsKeptUntilEachOfItsReadersHasIt(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	crm := cortex.ConnectCRM(nil)
	hotmart := cortex.Connect("hotmart", nil, map[string]string{"hottok": "the-hottok"})
	ana := cortex.Submit(Form{"name": "Ana Lima", "email": "ana@example.com"})
	reference := crm.Received(1)[0].Get("data.reference").String()
	cortex.Settle()
	cortex.Stop(facts.Identity)

	order := inboundtest.Order{Event: "approved", ID: "HP1", Name: "Ana Lima", Email: "ana@example.com", Cents: 100}
	require.Equal(t, http.StatusOK, hotmart.Call(inboundtest.Checkout("hotmart", hotmart.Secrets, order)).Status)
	crm.Create("4711", reference)
	teststack.Await(t, "the other readers to confirm", func() bool {
		owing := cortex.SQL(facts.Connectors, `SELECT unconfirmed_by FROM capture_inbox`)
		return fmt.Sprint(owing) == "[{identity} {identity}]"
	})
	require.GreaterOrEqual(t, cortex.Purge(facts.EnrolmentsQueue, facts.ReferencesQueue), 2)

	cortex.Start(facts.Identity)
	skipTheWait(cortex)
	teststack.Await(t,
		"the buyer's person",
		func() bool { return cortex.Count(facts.Tracking, "submissions WHERE processed") == 2 },
	)
	cortex.Settle()
	person := cortex.Admin.Query(`query($id: ID!) { person(id: $id) {
		status externalRefs { externalId } events(types: ["purchase"]) { nodes { id } }
	} }`, "id", ana.PersonID)
	require.Equal(t, "ENROLLED", person.Get("person.status").String())
	require.ElementsMatch(t, []string{"HP1", "4711"}, person.Strings("person.externalRefs.#.externalId"))
	require.Len(t, person.Strings("person.events.nodes"), 1, "tracking was told twice, and has it once")
}

func TestALostConfirmationCostsOnlyARepeatAndAnErasureReachesAHeldContact(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	hotmart := cortex.Connect("hotmart", nil, map[string]string{"hottok": "the-hottok"})
	ana := cortex.Submit(Form{"name": "Ana Lima", "email": "ana@example.com"})
	cortex.Settle()
	cortex.Stop(facts.Tracking)
	for _, order := range []inboundtest.Order{
		{Event: "approved", ID: "HP1", Name: "Ana Lima", Email: "ana@example.com", Cents: 100},
		{Event: "approved", ID: "HP2", Name: "Rui Prado", Email: "rui@example.com", Cents: 100},
	} {
		require.Equal(t,
			http.StatusOK,
			hotmart.Call(inboundtest.Checkout("hotmart", hotmart.Secrets, order)).Status,
		)
	}
	teststack.Await(t, "tracking alone to owe the two buyers and their orders", func() bool {
		return cortex.Count(facts.Connectors, "capture_inbox WHERE attempts > 0 AND unconfirmed_by = '{tracking}'") == 4
	})

	// Both buyers are lost, and a day passes with no answer. Then Ana is erased.
	cortex.Purge(facts.ContactsQueue, facts.OrdersQueue)
	cortex.SQL(facts.Connectors, `UPDATE capture_inbox SET status = 'dlq_retained'`)
	cortex.Admin.Query(`mutation($id: ID!) { erasePerson(id: $id, reason: "pedido") { id } }`, "id", ana.PersonID)
	teststack.Await(t, "the erasure to send them again", func() bool {
		return cortex.Count(facts.Connectors, "capture_inbox WHERE status = 'pending' AND attempts > 1") == 4
	})

	// Tracking takes them, and its confirmations are lost.
	cortex.Stop(facts.Connectors)
	cortex.Start(facts.Tracking)
	teststack.Await(t, "the confirmations", func() bool {
		return teststack.Depth(t, cortex.System.AMQP, facts.TrackingConfirmationsQueue.Name) >= 4
	})
	cortex.Purge(facts.TrackingConfirmationsQueue)
	cortex.Start(facts.Connectors)
	skipTheWait(cortex)

	teststack.Await(t, "Rui alone", func() bool {
		return cortex.Count(facts.Tracking, "submissions") == 1 &&
			cortex.Count(facts.Tracking, "submissions WHERE processed") == 1
	})
	cortex.Settle()
	names := cortex.Admin.Query(`{ applicants { nodes { displayName } } }`).Strings("applicants.nodes.#.displayName")
	require.Equal(t, []string{"Rui Prado"}, names)
	require.Equal(t, 1, cortex.Count(facts.Tracking, "orders"))
}

func TestTwoReportsOfARowThatWaitTogetherMakeOneSubmission(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	cortex.Settle()
	cortex.Stop(facts.Tracking)
	const file = "Nome,Contato\nAna Lima,ana@example.com\nRui Prado,rui@example.com"
	for _, mapping := range []string{`{"1": "ignore"}`, `{"1": "email"}`} {
		address := cortex.System.Gateway + "/imports?map=" + url.QueryEscape(mapping)
		imported := e2e.Post(t, address, cortex.Admin.Header(), file)
		require.Equal(t, http.StatusOK, imported.Status, imported.Body)
	}
	teststack.Await(t, "both reports of both rows to be queued", func() bool {
		return teststack.Depth(t, cortex.System.AMQP, facts.ImportsQueue.Name) == 4
	})

	cortex.Start(facts.Tracking)
	teststack.Await(t, "every answer", func() bool {
		return cortex.Count(facts.Tracking, "capture_inbox WHERE status = 'delivered'") == 4
	})
	require.Equal(t, 2, cortex.Count(facts.Tracking, "submissions WHERE processed"))
	require.Equal(t, 2, cortex.Count(facts.Identity, "attributes WHERE kind = 'email'"))
	require.NotContains(t, cortex.Log.String(), "batch not applied")
}
