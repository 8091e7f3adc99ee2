package e2e_test

import (
	"net/http"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/connectors/inbound/inboundtest"
	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/shared/pii"
	"cortex/internal/shared/sealing"
	"cortex/tests/e2e"
)

func TestAWebhookStoresNothingWithoutItsSecretAndOneLeadWithIt(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	wrong := map[string]string{"app_secret": "not-the-secret", "hottok": "not-the-secret", "token": "not-the-secret"}
	order := inboundtest.Order{
		Event: "approved",
		ID:    "A1",
		Name:  "Rui Prado",
		Email: "rui@example.com",
		CPF:   "52998224725",
		Cents: 100,
	}
	whatsApp := cortex.Connect(
		"whatsapp",
		nil,
		map[string]string{"app_secret": "the-app-secret", "verify_token": "the-verify-token"},
	)
	checkouts := map[facts.ConnectorKind]*e2e.Connector{
		"hotmart": cortex.Connect("hotmart", nil, map[string]string{"hottok": "the-hottok"}),
		"kiwify":  cortex.Connect("kiwify", nil, map[string]string{"token": "kiwifys-token"}),
		"ticto":   cortex.Connect("ticto", nil, map[string]string{"token": "tictos-token"}),
	}
	crm := cortex.ConnectCRM(nil)

	forged := crm.Signed(`{"type": "card.moved", "data": {"card": "1", "stage": "A"}}`)
	forged.Body += " "
	require.Equal(t, http.StatusUnauthorized, crm.Call(forged).Status)
	require.Equal(t,
		http.StatusUnauthorized,
		whatsApp.Call(inboundtest.WhatsApp(wrong, "5541988880001", "Ana Lima", "oi")).Status,
	)
	for kind, checkout := range checkouts {
		require.Equal(t, http.StatusUnauthorized, checkout.Call(inboundtest.Checkout(kind, wrong, order)).Status, kind)
	}
	require.Zero(t,
		cortex.Count(
			facts.Connectors,
			"arrivals",
		)+cortex.Count(
			facts.Connectors,
			"capture_inbox",
		)+cortex.Count(
			facts.Tracking,
			"leads",
		),
	)

	require.Equal(t,
		"4711",
		e2e.Send(
			t,
			http.MethodGet,
			whatsApp.WebhookURL+"?hub.mode=subscribe&hub.verify_token=the-verify-token&hub.challenge=4711",
			nil,
			nil,
		).Body,
	)
	write := func(text string) inboundtest.Call {
		return inboundtest.WhatsApp(whatsApp.Secrets, "5541988880001", "Ana Lima", text)
	}
	earlier := write("quero saber de Zootecnia")
	for _, message := range []inboundtest.Call{earlier, write("alô?")} {
		require.Equal(t, http.StatusOK, whatsApp.Call(message).Status)
	}
	for kind, checkout := range checkouts {
		require.Equal(t, http.StatusOK, checkout.Call(inboundtest.Checkout(kind, checkout.Secrets, order)).Status, kind)
	}
	require.Len(t, cortex.Deliveries(crm.Connector, 4), 4)
	var people e2e.Response
	teststack.Await(t, "the enrolment", func() bool {
		people = cortex.Admin.Query(
			`{ applicants { nodes { id status displayName submissions { nodes { lead { birthSource } } } } } }`,
		)
		return people.Get(`applicants.nodes.#(status=="ENROLLED")`).Exists()
	})
	require.ElementsMatch(t, []string{`["Ana Lima",["WHATSAPP"]]`, `["Rui Prado",["CHECKOUT","CHECKOUT","CHECKOUT"]]`},
		people.Strings("applicants.nodes.#.[displayName,submissions.nodes.#.lead.birthSource]"))
	require.Equal(t,
		[]string{"verified_possession"},
		cortex.SQL(facts.Identity, `SELECT acquisition_mode FROM attributes WHERE kind = 'phone' AND person_id = $1`,
			people.Get(`applicants.nodes.#(displayName=="Ana Lima").id`).String()),
	)
	require.Equal(t,
		3,
		cortex.Count(facts.Identity, "attributes WHERE kind = 'cpf' AND acquisition_mode = 'verified_transaction'"),
	)
	require.Equal(t,
		2,
		cortex.Count(facts.Identity, "attributes a JOIN people p ON p.id = person_id WHERE status = 'identified'"),
		"a name and a phone, and no text",
	)

	// Somebody who writes again on the day of their erasure is a new lead. Meta's retry of an earlier message is not.
	require.Empty(t,
		cortex.Command(
			`erasePerson(id: %q, reason: "pedido")`,
			people.Get(`applicants.nodes.#(displayName=="Ana Lima").id`).String(),
		),
	)
	require.Equal(t, http.StatusOK, whatsApp.Call(earlier).Status)
	require.Zero(t, cortex.Count(facts.Connectors, "arrivals WHERE source_id = $1", whatsApp.ID))
	teststack.Await(t, "a message of a later second", func() bool {
		return whatsApp.Call(write("voltei")).Status == http.StatusOK &&
			cortex.Count(facts.Connectors, "arrivals WHERE source_id = $1", whatsApp.ID) == 1
	})
	require.Equal(t, "whatsapp", crm.Received(5)[4].Get("data.channel").String())

	// Her child buys a course, and gives her number.
	order = inboundtest.Order{Event: "approved", ID: "A2", Name: "Bruno Lima", Phone: "41988880001", Cents: 100}
	require.Equal(t,
		http.StatusOK,
		checkouts["hotmart"].Call(
			inboundtest.Checkout("hotmart", checkouts["hotmart"].Secrets, order),
		).Status,
	)
	sent := crm.Received(6)
	require.NotEqual(t, sent[4].Get("data.person_ref").String(), sent[5].Get("data.person_ref").String())
}

func TestAPagesPurchaseIsBelievedAsItsPropertySays(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	storedAs := func(agent string) []string {
		browser, order := cortex.NewBrowser(), teststack.Unique()
		if agent != "" {
			browser.Header.Set("User-Agent", agent)
		}
		browser.Visit("/"+order, Object{"type": "purchase", "metadata": Object{"value": 10}})
		return cortex.SQL(facts.Tracking, `SELECT event_type FROM events WHERE url LIKE $1`, "%"+order)
	}
	require.Equal(t, []string{"purchase"}, storedAs(""))
	require.Empty(t, storedAs("curl/8.5.0"))
	cortex.Configure(Object{"browserPurchase": "OFF"})
	require.Equal(t, []string{"purchase_browser"}, storedAs(""))

	cortex.Connect("ticto", nil, map[string]string{"token": "tictos-token"})
	cortex.Configure(Object{"browserPurchase": "AUTO"})
	require.Equal(t, []string{"purchase_browser"}, storedAs(""))
	cortex.Configure(Object{"browserPurchase": "ON"})
	require.Equal(t, []string{"purchase"}, storedAs(""))

	browser := cortex.NewBrowser()
	refused := browser.Collect(
		browser.PageView("/", Object{"type": "purchase", "metadata": Object{"value": "1.500"}}),
		browser.PageView("/", Object{"type": "refund"}),
	)
	require.Equal(t, []string{"metadata.value", "type"}, refused.Strings("refused.#.field"))
}

func TestAPagesPurchaseIsItsPersonsToSeeOnlyWhileTheBrowserIsTheirsAlone(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	family := cortex.NewBrowser()
	buy := func(order string) {
		family.Visit("/obrigado", Object{"type": "purchase", "metadata": Object{"order_id": order}})
	}
	buy("before")
	ana := family.Submit(Form{"name": "Ana Lima"}).PersonID
	buy("after")
	shown := func(occasions int) []string {
		teststack.Await(t,
			"the connectors",
			func() bool { return cortex.Count(facts.Connectors, "occasions") == occasions },
		)
		return cortex.Admin.Query(`query($id: ID!) { subjectAccess(personId: $id) { connectors } }`, "id", ana).
			Strings("subjectAccess.connectors.occasions.#(is_purchase==true)#.sale.order_id")
	}
	require.ElementsMatch(t, []string{"before", "after"}, shown(3))

	family.Submit(Form{"name": "Bruno Lima"})
	require.Empty(t, shown(4))
	require.Empty(t, cortex.Command(`erasePerson(id: %q, reason: "pedido")`, ana))
	require.Equal(t, 1, cortex.Count(facts.Connectors, "occasions"), "only his form stays")
}

func TestAContactFromAChannelIsBornLikeAnyLead(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	sealer, err := cortex.Settings.KeysDir.Sealer()
	require.NoError(t, err)
	contact := func(channel facts.Channel, who string, name pii.Text) facts.Contact {
		id := uuid.New()
		sealed, err := sealing.Seal(
			sealer,
			cortex.ID,
			id,
			[]pii.Field{{Kind: pii.Name, Value: name}, {Kind: pii.Phone, Value: "+5541987654321"}},
		)
		require.NoError(t, err)
		return facts.Contact{
			SubmissionID: id,
			Channel:      channel,
			KeyHash:      []byte(who),
			Sealed:       sealed,
			Fields:       map[string]string{"curso": "Direito", "polo": "Batel"},
		}
	}
	first := contact(facts.WhatsApp, "ana", "Ana Lima")
	again := contact(facts.WhatsApp, "ana", "Ana Lima")
	imported := contact(facts.Import, "ana", "Rui Prado")
	for _, sent := range []facts.Contact{first, first, again, imported} {
		cortex.Publish(facts.ContactsExchange, cortex.Tenant, facts.ContactReceived.With(sent))
	}

	ana, rui := cortex.Processed(first.SubmissionID.String()), cortex.Processed(imported.SubmissionID.String())
	require.Equal(t, ana.LeadID, cortex.Processed(again.SubmissionID.String()).LeadID)
	require.NotEqual(t, ana.LeadID, rui.LeadID)
	require.JSONEq(t, `{
		"birthSource": "WHATSAPP", "property": null, "consent": {"analytics": "ABSENT"},
			"person": {"displayName": "Ana Lima"},
		"events": {"nodes": [{"type": "channel_contact"}, {"type": "channel_contact"}]},
		"submissions": {"nodes": [{"fields": [{"key": "curso"}]}, {"fields": [{"key": "curso"}]}]}
	}`, cortex.Admin.Query(`query($id: ID!) { lead(id: $id) {
		birthSource property { id } consent { analytics } person { displayName } events { nodes { type } }
		submissions { nodes { fields { key } } }
	} }`, "id", ana.LeadID).Get("lead").Raw)
	require.NotContains(t, decodeAll(cortex.Dump(facts.Tracking))+cortex.Dump(facts.Tracking), "987654321")
	require.Equal(t, 1, cortex.Count(facts.Tracking, "capture_inbox WHERE is_imported"))

	cortex.Publish(
		facts.CRMExchange,
		cortex.Other,
		facts.CardCreated.With(facts.Card{CardRef: facts.CardRef{Card: "1"}, LeadID: uuid.MustParse(ana.LeadID)}),
	)
	teststack.Take(t, cortex.System.AMQP, facts.CardsQueue.DeadLetters(), 1)
	require.Zero(t, cortex.Count(facts.Tracking, "crm_cards"))
}

func TestARefundThatOvertakesItsApprovalStopsTheConversion(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	meta := cortex.Connect(
		"meta",
		map[string]string{"pixel_id": "1"},
		map[string]string{"access_token": "metas-token"},
	)
	kiwify := cortex.Connect("kiwify", nil, map[string]string{"token": "kiwifys-token"})

	for _, order := range []inboundtest.Order{
		{ID: "1", Event: "refunded"},
		{ID: "1", Event: "approved"},
		{ID: "2", Event: "approved"},
	} {
		order.Email, order.Cents = "ana@example.com", 100
		require.Equal(t, http.StatusOK, kiwify.Call(inboundtest.Checkout("kiwify", kiwify.Secrets, order)).Status)
	}
	require.ElementsMatch(t,
		[]string{outcome("PURCHASE", "SKIPPED", "refunded"), outcome("PURCHASE", "SKIPPED", "no_consent")},
		cortex.Deliveries(meta, 2),
	)
}
