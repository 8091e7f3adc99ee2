package e2e_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/connectors/inbound/inboundtest"
	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/tests/e2e"
)

// chat is a tenant's WhatsApp connector.
type chat struct {
	*e2e.Connector

	t      *testing.T
	cortex *e2e.Cortex
}

func connectChat(t *testing.T, cortex *e2e.Cortex, numberIDs string) chat {
	t.Helper()
	secrets := map[string]string{"app_secret": "the-app-secret", "verify_token": "the-verify-token"}
	connector := cortex.Connect("whatsapp", map[string]string{"phone_number_ids": numberIDs}, secrets)
	return chat{Connector: connector, t: t, cortex: cortex}
}

// send returns the id of the submission that a call made, or "" if it made none.
func (c chat) send(call inboundtest.Call) string {
	c.t.Helper()
	const newest = `
		SELECT coalesce((
			SELECT id::text FROM arrivals WHERE source_id = $1 AND id = submission_id ORDER BY created_at DESC LIMIT 1
		), '')`
	before := c.cortex.SQL(facts.Connectors, newest, c.ID)[0]
	require.Equal(c.t, http.StatusOK, c.Call(call).Status)
	if after := c.cortex.SQL(facts.Connectors, newest, c.ID)[0]; after != before {
		return after
	}
	return ""
}

// personOf returns the person of a sender's message, which must be a new submission.
func (c chat) personOf(sender inboundtest.Sender) string {
	c.t.Helper()
	id := c.send(sender.Writes(c.Secrets, "Oi"))
	require.NotEmpty(c.t, id)
	return c.cortex.Processed(id).PersonID
}

func TestASenderWhoHidesTheirPhoneIsKnownByTheirID(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	crm := cortex.ConnectCRM(nil)
	chat := connectChat(t, cortex, "111, "+inboundtest.NumberID)
	hidden := inboundtest.Sender{UserID: "BR.13491208655302741918", Name: "Ana Lima", Username: "Ana.Lima11"}

	ana := chat.personOf(hidden)
	require.Empty(t, chat.send(hidden.Writes(chat.Secrets, "Oi de novo")))
	require.JSONEq(t, `{"user_id": "BR.13491208655302741918", "username": "@ana.lima11"}`,
		crm.Received(1)[0].Get("data.contact.whatsapp").Raw)
	revealed := cortex.Admin.Query(
		`query($id: ID!) { revealPerson(ref: $id, purpose: CONTACT) { contacts { kind valid } } }`, "id", ana)
	require.ElementsMatch(t, []string{"WHATSAPP_ID", "WHATSAPP_USERNAME"},
		revealed.Strings("revealPerson.contacts.#(valid==true)#.kind"))

	t.Log("A name and a username join nobody, and the id does when it comes with a phone.")
	require.NotEqual(
		t,
		ana,
		chat.personOf(inboundtest.Sender{UserID: "BR.2", Name: "Ana Lima", Username: "ana.lima11"}),
	)
	shown := hidden
	shown.Phone = "+5541988880001"
	require.Equal(t, ana, chat.personOf(shown))

	t.Log("A change of number keeps the person, and a stranger's makes nobody.")
	moved := inboundtest.Sender{UserID: "BR.3", Name: "Ana Lima"}
	require.Equal(t, ana, cortex.Processed(chat.send(shown.Becomes(chat.Secrets, moved))).PersonID)
	require.Equal(t, ana, chat.personOf(moved))
	require.Empty(
		t,
		chat.send(inboundtest.Sender{UserID: "BR.8"}.Becomes(chat.Secrets, inboundtest.Sender{UserID: "BR.9"})),
	)

	t.Log("An erasure takes the ids, and a later change of number does not bring them back.")
	require.Empty(t, cortex.Command(`erasePerson(id: %q, reason: "pedido")`, ana))
	teststack.Await(t, "the erasure", func() bool {
		return cortex.Count(facts.Connectors, "arrivals WHERE source_id = $1", chat.ID) == 2
	})
	require.Equal(t, 1, cortex.Count(facts.Identity, "attributes WHERE kind = 'whatsapp_id'"))
	require.Empty(t, chat.send(moved.Becomes(chat.Secrets, inboundtest.Sender{UserID: "BR.4"})))
}

func TestAMessageWithAnIDAndAPhoneJoinsThePeopleWhoHadEach(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	chat := connectChat(t, cortex, "")
	both := inboundtest.Sender{UserID: "BR.1", Phone: "+5541988880001", Name: "Ana Lima"}
	byPhone := cortex.Submit(Form{"name": "Ana Lima", "phone": both.Phone}).PersonID
	require.NotEqual(t, byPhone, chat.personOf(inboundtest.Sender{UserID: both.UserID, Name: both.Name}))

	chat.personOf(both)

	teststack.Await(t, "one person", func() bool {
		return cortex.SQL(facts.Identity,
			`SELECT count(DISTINCT person_id)::text FROM submissions WHERE tenant_id = $1`, cortex.ID)[0] == "1"
	})
}

func TestAConnectorTakesOnlyItsOwnWhatsAppNumbers(t *testing.T) {
	t.Parallel()
	chat := connectChat(t, e2e.Start(t), "111,222")
	require.Empty(t, chat.send(inboundtest.WhatsApp(chat.Secrets, "+5541988880001", "Ana Lima", "Oi")))
}
