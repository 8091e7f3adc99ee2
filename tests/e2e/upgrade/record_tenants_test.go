package upgrade

import (
	"fmt"
	"net/http"
	"net/url"
	"path"
	"regexp"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/app"
	"cortex/internal/demo"
	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/tests/e2e"
)

// Everybody here is invented. The checks send these two forms and this file again, after the upgrade.
var (
	anasForm = e2e.Form{
		"name": "Ana Lima", "email": "ana@example.com", "phone": "(41) 98888-0001",
		"cpf": "529.982.247-25", "birth_date": "2006-03-14", "curso": "Direito",
	}
	soniasForm = e2e.Form{"name": "Sônia Prado", "email": "sonia@example.com", "curso": "Direito"}
)

const leadsFile = `Nome;E-mail;Curso
Eduardo Rocha;eduardo@example.com;Medicina
Fernanda Souza;fernanda@example.com;Direito
Sônia Prado;sonia@example.com;Direito
`

// refusedAddress is outside the one network that the connectors may call, so they never dial it.
const refusedAddress = "http://127.0.0.2:9/leads"

// recordIdleTenant uses a little of everything, and waits for each step to finish.
func (r *recorder) recordIdleTenant() *client {
	c, crm := r.createTenant("Faculdade Aurora", "aurora.example")
	recordAccess(c)
	recordRules(c)
	c.connectWhatsAppAndCheckout()
	recordPeople(c)
	recordCard(c, crm, "Ana Lima", c.id("Ana"))

	c.importFile(leadsFile)
	c.IDs["Eduardo"] = c.awaitPerson("eduardo@example.com", 1)
	c.awaitPerson("fernanda@example.com", 1)
	c.IDs["Sônia"] = c.awaitPerson("sonia@example.com", 2)
	c.sendWhatsApp("+5541988880007", "Gabriel Nunes")
	c.IDs["Gabriel"] = c.awaitPerson("+5541988880007", 1)
	c.approveOrder("HP1001", "Ana Lima", "ana@example.com")
	c.await("person.status", "ENROLLED", `{ person(id: %q) { status } }`, c.id("Ana"))
	c.awaitPerson("ana@example.com", 3)
	c.program().Query(`query($id: ID!) { revealPerson(ref: $id, purpose: BILLING) { name } }`, "id", c.id("Ana"))

	c.await("deliveries.nodes.#", "15", `{ deliveries(status: DELIVERED) { nodes { id } } }`)
	c.awaitTotals(14, 1)
	c.awaitApplied(c.mutate(`erasePerson(id: %q, reason: "Pedido da titular")`, c.id("Sônia")))

	// The CRM's address dies with this recording, so the connector is turned off. Its delivery then waits.
	crm.down.Store(true)
	c.personOf(c.sendToFormHook(e2e.Form{"nome": "João Teixeira", "email": "joao@example.com"}))
	pending := c.await("deliveries.nodes.#(attempts>1)#|#", "1",
		`{ deliveries(status: PENDING) { nodes { id attempts } } }`)
	c.IDs["pending delivery"] = pending.Get("deliveries.nodes.0.id").String()
	c.updateCRM(crm.url, false)
	c.awaitTotals(15, 1)
	return c
}

// recordBusyTenant prepares the people and connectors that [recorder.leaveWorkUnfinished] needs.
func (r *recorder) recordBusyTenant() *client {
	c, crm := r.createTenant("Colégio Horizonte", "horizonte.example")
	for name, fields := range map[string]e2e.Form{
		"Lucas":       {"name": "Lucas Moreira", "email": "lucas@example.com"},
		"Marta":       {"name": "Marta Ribeiro", "email": "marta@example.com"},
		"Marta again": {"name": "Marta Ribeiro", "email": "marta@mail.example"},
		"Nair":        {"name": "Nair Barbosa", "email": "nair@example.com"},
	} {
		c.submit(name, fields)
	}
	recordCard(c, crm, "Lucas Moreira", c.id("Lucas"))
	c.await("deliveries.nodes.#", "4", `{ deliveries(status: DELIVERED) { nodes { id } } }`)

	// This CRM stays on, for its webhook, but no test may call the port that it has now.
	c.updateCRM(refusedAddress, true)
	c.connectWhatsAppAndCheckout()
	return c
}

// leaveWorkUnfinished has work acknowledged while the service or the broker that it needs is down.
// It ends with every service stopped.
func (r *recorder) leaveWorkUnfinished(c *client) {
	r.stop(facts.Tracking)
	c.sendWhatsApp("+5541988880011", "Otávio Queued")
	c.importFile("Nome;E-mail\nPaula Queued;paula@example.com\n")
	c.approveOrder("HP2001", "Rafael Queued", "rafael@example.com")
	c.moveCard("C7:QUEUED")
	c.IDs["queued erasure"] = c.mutate(`erasePerson(id: %q, reason: "Pedido da titular")`, c.id("Nair"))
	r.holdQueued("connectors.contact.received", "connectors.contact.imported", "order.purchase.approved",
		"crm.card.moved", "identity.person.erased")

	r.start(facts.Tracking)
	r.stop(facts.Identity)
	c.IDs["queued form"] = c.sendForm("Sofia", e2e.Form{"name": "Sofia Queued", "email": "sofia@example.com"})
	c.IDs["queued merge"] = c.mutate(`mergePeople(a: %q, b: %q, reason: "É a mesma")`,
		c.id("Marta"), c.id("Marta again"))
	r.holdQueued("tracking.lead.identified", "tracking.lead.created", "institutional.person_merge.requested")
	r.stop(app.Names...)
	r.holdQueued()

	require.NoError(r.t, r.stack.RabbitMQ.Stop())
	r.start(app.Names...)
	c.IDs["inbox form"] = c.sendForm("Tiago", e2e.Form{"name": "Tiago Inbox", "email": "tiago@example.com"})
	c.sendWhatsApp("+5541988880012", "Úrsula Outbox")
	c.importFile("Nome;E-mail\nVera Outbox;vera@example.com\n")
	c.approveOrder("HP2002", "Yasmin Outbox", "yasmin@example.com")
	c.moveCard("C7:OUTBOX")
	c.mutate(`addCatalogEntry(catalog: BUSINESS_KEY, key: "polo", label: "Polo")`)
	r.stop(app.Names...)
}

// createTenant returns a tenant with a property, a business key and a CRM.
func (r *recorder) createTenant(name, domain string) (*client, *localCRM) {
	admin := demo.Login{Email: "admin@" + domain, Password: "test-only password of the administrator"}
	c := newClient(r.t, &r.settings, &tenant{Admin: admin, WebhookPaths: map[string]string{}, IDs: map[string]string{}})
	c.acceptInvitation(r.run("tenant", "create", name, "--admin-email", admin.Email), admin.Password)

	crm := startCRM(r.t)
	c.connect("CRM", `settings: [{key: "url", value: %q}, {key: "system", value: "bitrix"}],
		secrets: [{key: "signing_secret", value: %q}]`, crm.url, crmSigningSecret)
	c.mutate(`createPipeline(input: {name: "Vestibular", externalId: "7", lanes: [
		{name: "Novo", externalId: "C7:NEW", state: NEW},
		{name: "Em contato", externalId: "C7:CALLED", state: CONTACTED},
		{name: "Matriculado", externalId: "C7:WON", state: ENROLLED}
	]})`)
	c.mutate(`addCatalogEntry(catalog: BUSINESS_KEY, key: "curso", label: "Curso")`)
	keys := c.query(`mutation { createProperty(input: {name: "Vestibular", origins: [%q]}) { keys { kind value } } }`,
		siteOrigin).Get("createProperty.keys")
	c.WriteKey = keys.Get(`#(kind=="WRITE_KEY").value`).String()
	c.FormHookKey = path.Base(keys.Get(`#(kind=="FORM_HOOK").value`).String())
	c.awaitEdge()
	return c, crm
}

func recordAccess(c *client) {
	unit := c.mutate(`createUnit(name: "Campus Centro")`)
	role := c.mutate(`createRole(name: "Coordenação", permissions: [
		"leads.list.read", "commercial.discounts.approve"
	])`)
	c.Approver = demo.Login{Email: "coordenacao@aurora.example", Password: "test-only password of the approver"}
	invited := c.query(`mutation {
		inviteMember(email: %q, input: {name: "Coordenadora", roleId: %q, unitId: %q}) { path member { userId } }
	}`, c.Approver.Email, role, unit)
	c.acceptInvitation(invited.Get("inviteMember.path").String(), c.Approver.Password)
	c.IDs["approver"] = invited.Get("inviteMember.member.userId").String()

	role = c.mutate(`createRole(name: "Integração", permissions: ["leads.list.read", "leads.contacts.reveal"])`)
	account := c.query(`mutation { createServiceAccount(name: "ERP", roleId: %q) { id secret } }`, role)
	c.ClientID = account.Get("createServiceAccount.id").String()
	c.ClientSecret = account.Get("createServiceAccount.secret").String()
}

func recordRules(c *client) {
	product := c.mutate(`createProduct(input: {name: "Direito", externalIds: [{system: "hotmart", code: "4100"}]})`)
	c.IDs["product"] = product
	c.mutate(`createLot(input: {productId: %q, name: "Único", price: "1499.90", firstDay: "2020-01-01"})`, product)
	c.IDs["discount"] = c.mutate(`createDiscount(input: {name: "Irmãos", percent: "12.5"})`)
	c.mutate(`setApprovalLimit(version: 0, input: {userId: %q, maxPercent: 10, maxAmount: 200})`, c.id("approver"))
	const request = `requestDiscount(input: {productId: %q, percent: %d, note: "Bolsa"})`
	c.IDs["request within the limit"] = c.mutate(request, product, 8)
	c.IDs["request above the limit"] = c.mutate(request, product, 30)

	c.mutate(`setUploadContext(version: 0, input: {key: "documentos", editorRoleIds: []})`)
	c.mutate(`setUploadPolicy(version: 0, input: {context: "documentos", contentType: "application/pdf",
		maxBytes: 1000000, uploadTtlSeconds: 600, downloadTtlSeconds: 600, pendingTtlSeconds: 3600})`)
	c.mutate(`draftPrompt(ai: "atendente", kind: CONTENT, version: 0, text: "Responda em português.")`)
	c.query(`mutation { setRetention(version: 0, days: 730) { version } }`)
	c.awaitApplied(c.mutate(`changeMatchingWeights(
		version: 1, placeholders: ["secretaria@aurora.example"], reason: "Balcão"
	)`))
}

func recordPeople(c *client) {
	event := func(kind string) e2e.Object {
		return e2e.Object{"client_event_id": uuid.New(), "type": kind, "url": landingPage, "source_ref": "inscricao"}
	}
	for _, browser := range []string{"Ana", "a passer-by"} {
		events := []e2e.Object{event("page_view"), event("form_view")}
		response := c.fromBrowser(browser, "/collect", e2e.Object{"events": events})
		require.Equal(c.t, http.StatusOK, response.Status, response.Body)
	}
	c.submit("Ana", anasForm)
	c.submit("Ana's phone", e2e.Form{"name": "Ana Lima", "email": "ana@example.com", "curso": "Medicina"})
	c.submit("Sônia", soniasForm)

	// Bruno's third form has something of each of the first two, so the matcher merges their people.
	c.submit("Bruno", e2e.Form{"name": "Bruno Costa", "email": "bruno@example.com"})
	c.submit("Bruno again", e2e.Form{"name": "Bruno Costa", "cpf": "111.444.777-35"})
	c.submit("Bruno once more", e2e.Form{"name": "Bruno Costa", "email": "bruno@example.com", "cpf": "111.444.777-35"})
	c.awaitPerson("bruno@example.com", 3)

	c.submit("Clara", e2e.Form{"name": "Clara Dias", "email": "clara@example.com"})
	c.submit("Clara again", e2e.Form{"name": "Clara Dias", "email": "clara@mail.example"})
	c.awaitApplied(c.mutate(`mergePeople(a: %q, b: %q, reason: "Confirmou por telefone")`,
		c.id("Clara"), c.id("Clara again")))
	c.awaitPerson("clara@example.com", 2)

	// These two share a phone, so they wait in the merge queue.
	c.submit("Diego", e2e.Form{"name": "Diego Martins", "phone": "(41) 98888-0004"})
	c.submit("Helena", e2e.Form{"name": "Helena Martins", "phone": "(41) 98888-0004"})
}

// recordCard has the CRM make a card of somebody's first delivery, and move it once.
func recordCard(c *client, crm *localCRM, name, person string) {
	reference := crm.await(name).Get("reference").String()
	c.reportFromCRM(fmt.Sprintf(`{
		"type": "card.created", "data": {"card": "4711", "reference": %q, "stage": "C7:NEW"}
	}`, reference))
	c.moveCard("C7:CALLED")
	c.awaitCardHistory(person, `["C7:CALLED"]`)
}

// submit sends a form from a browser of this name, and keeps the ids of the form and of its person.
func (c *client) submit(name string, fields e2e.Form) {
	c.IDs["form of "+name] = c.sendForm(name, fields)
	c.IDs[name] = c.personOf(c.id("form of " + name))
}

func (c *client) acceptInvitation(textWithLink, password string) {
	link := regexp.MustCompile(`/welcome#(\S+)`).FindStringSubmatch(textWithLink)
	require.NotNil(c.t, link, textWithLink)
	acceptance := e2e.Object{"link": link[1], "password": password}
	response := e2e.Post(c.t, c.settings.PanelAddress()+"/auth/accept", nil, acceptance)
	require.Equal(c.t, http.StatusOK, response.Status, response.Body)
}

// awaitEdge returns once the edge knows both of the tenant's keys.
func (c *client) awaitEdge() {
	teststack.Await(c.t, "the edge", func() bool {
		return e2e.Send(c.t, http.MethodGet, c.formHook(), nil, nil).Status == http.StatusOK &&
			c.fromBrowser("nobody", "/collect", e2e.Object{"events": []e2e.Object{}}).Status != http.StatusUnauthorized
	})
}

func (c *client) connectWhatsAppAndCheckout() {
	c.connect("WHATSAPP", `secrets: [{key: "app_secret", value: %[1]q}, {key: "verify_token", value: %[1]q}]`,
		whatsAppSecret)
	c.connect("HOTMART", `secrets: [{key: "hottok", value: %q}]`, hotmartToken)
}

// connect makes a connector that is named for its kind.
func (c *client) connect(kind, inputFormat string, args ...any) {
	made := c.query(`mutation { createConnector(kind: %[1]s, input: {name: %[1]q, %[2]s}) { id webhookUrl } }`,
		kind, fmt.Sprintf(inputFormat, args...)).Get("createConnector")
	webhook, err := url.Parse(made.Get("webhookUrl").String())
	require.NoError(c.t, err)
	c.IDs[kind], c.WebhookPaths[kind] = made.Get("id").String(), webhook.Path
}
