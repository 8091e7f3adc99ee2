package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/tests/e2e"
)

// referenceOf returns the reference under which a CRM was sent somebody, once it has had this many messages.
func referenceOf(t *testing.T, crm *e2e.CRM, messages int, name string) string {
	t.Helper()
	for _, message := range crm.Received(messages) {
		if message.Get("data.contact.name").String() == name {
			return message.Get("data.reference").String()
		}
	}
	require.FailNow(t, "the CRM was not sent "+name)
	return ""
}

// cardsOf returns a person's changes of stage, oldest first, and their outside ids, once every report has been applied.
func cardsOf(t *testing.T, cortex *e2e.Cortex, of e2e.Submission) string {
	t.Helper()
	teststack.Await(t, "the CRMs' reports", func() bool { return cortex.Count(facts.Connectors, "capture_inbox") == 0 })
	person := cortex.Admin.Query(`query($id: ID!) { person(id: $id) {
		events(types: ["crm_stage_change"]) { nodes { metadata } } externalRefs { system externalId }
	} }`, "id", of.PersonID)
	return person.Get("person.[events.nodes.@reverse.#.metadata.stage,externalRefs.#.[system,externalId]]").Raw
}

func TestTwoCRMsWithOneShortNameEachHaveTheirOwnCards(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	first, second := cortex.ConnectCRM(nil), cortex.ConnectCRM(nil)
	ana, rui := cortex.Submit(Form{"name": "Ana Lima"}), cortex.Submit(Form{"name": "Rui Prado"})

	first.Create("4711", referenceOf(t, first, 2, "Ana Lima"))
	second.Create("4711", referenceOf(t, second, 2, "Rui Prado"))
	first.Move("4711", "WON")
	second.Move("4711", "LOST")
	require.JSONEq(t, `[["WON"], [["bitrix", "4711"]]]`, cardsOf(t, cortex, ana))
	require.JSONEq(t, `[["LOST"], [["bitrix", "4711"]]]`, cardsOf(t, cortex, rui))

	// Her erasure takes her card, and leaves his.
	require.Empty(t, cortex.Command(`erasePerson(id: %q, reason: "pedido")`, ana.PersonID))
	first.Move("4711", "ARCHIVED")
	second.Move("4711", "REOPENED")
	require.JSONEq(t, `[["LOST", "REOPENED"], [["bitrix", "4711"]]]`, cardsOf(t, cortex, rui))
	require.ElementsMatch(t, []string{"LOST", "REOPENED"}, cortex.SQL(facts.Tracking, `SELECT stage FROM crm_moves`))
}

func TestACardStillMovesAfterItsCRMIsRenamed(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	crm := cortex.ConnectCRM(nil)
	ana := cortex.Submit(Form{"name": "Ana Lima"})
	crm.Create("4711", referenceOf(t, crm, 1, "Ana Lima"))
	crm.Move("4711", "CONTACTED")

	address := cortex.Admin.Query(`{ connectors { settings { key value } } }`).
		Get(`connectors.0.settings.#(key=="url").value`)
	cortex.Admin.Query(`mutation($id: ID!, $url: String!) { updateConnector(id: $id, version: 1, input: {
		name: "Vendas", settings: [{key: "url", value: $url}, {key: "system", value: "vendas"}]
	}) { id } }`, "id", crm.ID, "url", address.String())
	cortex.AwaitReplicas(crm.ID, 2)
	crm.Move("4711", "WON")

	require.JSONEq(t, `[["CONTACTED", "WON"], [["bitrix", "4711"]]]`, cardsOf(t, cortex, ana))
}
