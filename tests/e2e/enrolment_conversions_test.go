package e2e_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"cortex/internal/connectors/ads/adstest"
	"cortex/internal/connectors/inbound/inboundtest"
	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
)

// conversionsOf waits until Meta has this many settled deliveries of a person's sales, and returns them in order.
func (a advertiserOnBoth) conversionsOf(person string, count int) (settled []string) {
	a.t.Helper()
	teststack.Await(a.t, "a person's conversions", func() bool {
		settled = a.SQL(facts.Connectors, `
			SELECT trim(concat_ws(' ', kind, status, reason))
			FROM deliveries JOIN senders USING (submission_id)
			WHERE connector_id = $1 AND person_id = $2 AND kind IN ('enrolment', 'purchase') AND status <> 'pending'
			ORDER BY created_at`, a.toMeta.ID, person)
		return len(settled) >= count
	})
	return settled
}

// purchasesOf returns the Purchase events that Meta has for an e-mail address.
func (a advertiserOnBoth) purchasesOf(email string) (events []gjson.Result) {
	for _, event := range a.meta.Events() {
		if event.Get("event_name").Str == "Purchase" && event.Get("user_data.em.0").Str == hashed(email) {
			events = append(events, event)
		}
	}
	return events
}

// awaitAmounts waits until this many of Meta's deliveries are waiting for an amount.
func (a advertiserOnBoth) awaitAmounts(count int) {
	a.t.Helper()
	teststack.Await(a.t, "enrolments that wait for an amount", func() bool {
		const waiting = `deliveries WHERE reason = 'awaiting_amount' AND leased_until IS NULL`
		return a.Count(facts.Connectors, waiting) == count
	})
}

func (a advertiserOnBoth) mapLanes() {
	a.AwaitReplicas(made(a.Admin, `createPipeline(input: {name: "Vestibular", externalId: "7", lanes: [
		{name: "Novo", externalId: "NEW", state: NEW},
		{name: "Entrevista", externalId: "EXAM", state: QUALIFIED},
		{name: "Ganho", externalId: "WON", state: ENROLLED}
	]})`), 1)
}

func TestAnEnrolmentConvertsOnceWhateverReportsItAndHoweverPeopleAreRegrouped(t *testing.T) {
	t.Parallel()
	cortex := startAdvertiserOnBoth(t)
	hotmart := cortex.Connect("hotmart", nil, map[string]string{"hottok": "the-hottok"})
	buy := func(id, name, email string) {
		order := inboundtest.Order{Event: "approved", ID: id, Name: name, Email: email, Cents: 9900}
		require.Equal(t, http.StatusOK, hotmart.Call(inboundtest.Checkout("hotmart", hotmart.Secrets, order)).Status)
	}
	enrol := func(person, more string) {
		require.Empty(t, cortex.Command(`enrolPerson(id: %q, reason: "na secretaria", %s)`, person, more))
	}
	tapped := cortex.Tap()

	// The desk comes first, and then the checkout.
	ana := cortex.arrive("/?gclid=anas-click&fbclid=anas-fbclid", "Ana Lima", "ana@example.com").PersonID
	enrol(ana, `amount: "1499.90"`)
	require.Equal(t, []string{"enrolment delivered"}, cortex.conversionsOf(ana, 1))
	buy("HP1", "Ana Lima", "ana@example.com")
	require.Equal(
		t,
		[]string{"enrolment delivered", "purchase skipped already_converted"},
		cortex.conversionsOf(ana, 2),
	)

	// The checkout comes first, and then the desk, with an earlier date.
	bia := cortex.arrive("/", "Bia Reis", "bia@example.com").PersonID
	buy("HP2", "Bia Reis", "bia@example.com")
	require.Equal(t, []string{"purchase delivered"}, cortex.conversionsOf(bia, 1))
	awaitEnrolments(t, cortex.Cortex, bia, "ENROLLED [ORDER]")
	enrol(bia, `date: "`+time.Now().AddDate(0, 0, -2).Format(time.DateOnly)+`"`)

	// A student is merged with a namesake, and parted again. His click is too old to be sent.
	caio := cortex.arrive("/?fbclid=stale", "Caio Melo", "caio@example.com")
	cortex.SQL(facts.Tracking,
		`UPDATE sessions SET started_at = started_at - interval '91 days' WHERE lead_id = $1`, caio.LeadID)
	namesake := cortex.arrive("/", "Caio Melo", "melo@example.com").PersonID
	enrol(caio.PersonID, "")
	enrol(namesake, "")
	cortex.awaitAmounts(2)
	cortex.skipTheWait()
	cortex.conversionsOf(caio.PersonID, 1)
	cortex.conversionsOf(namesake, 1)
	require.Empty(t, cortex.Command(`mergePeople(a: %q, b: %q, reason: "o mesmo")`, caio.PersonID, namesake))
	merge := cortex.SQL(facts.Identity, `SELECT id FROM person_merges WHERE other_id = $1`, namesake)[0]
	require.Empty(t, cortex.Command(`unmergePeople(mergeId: %q, reason: "engano")`, merge))

	cortex.Settle()
	for _, message := range tapped() {
		if message.RoutingKey == string(facts.EnrolmentsChanged) {
			cortex.Resend(message)
		}
	}
	cortex.Settle()
	require.Len(t, cortex.Deliveries(cortex.toMeta, 9), 9, "four leads, three enrolments and two purchases")
	for _, email := range []string{"ana@example.com", "bia@example.com", "caio@example.com", "melo@example.com"} {
		require.Len(t, cortex.purchasesOf(email), 1, email)
	}
	anas := cortex.purchasesOf("ana@example.com")[0]
	require.JSONEq(t, `["other", 1499.90]`, anas.Get("[action_source,custom_data.value,event_source_url]").Raw)
	require.Contains(t, anas.Get("user_data.fbc").Str, "anas-fbclid")
	require.NotContains(t, cortex.purchasesOf("caio@example.com")[0].Raw, "stale")

	cortex.googleOutcomes(9)
	var sales []string
	for _, event := range cortex.google.Events() {
		if event.Get("destinations.0.productDestinationId").Str == "7000000002" {
			sales = append(sales, event.Get("[eventSource,conversionValue,adIdentifiers.gclid]").Raw)
		}
	}
	require.ElementsMatch(
		t,
		[]string{
			`["OTHER",1499.90,"anas-click"]`, `["WEB",99.00,"anas-click"]`, `["WEB",99.00]`, `["OTHER"]`, `["OTHER"]`,
		},
		sales,
	)
	require.Equal(t, []string{"99.00"}, cortex.google.Values(adstest.GoogleEnrolmentAction), "her order adjusts hers")

	require.Empty(t, cortex.Command(`erasePerson(id: %q, reason: "pedido")`, bia))
	teststack.Await(
		t,
		"her rows to go",
		func() bool { return cortex.Count(facts.Connectors, "converted_reports") == 6 },
	)
}

func TestAnEnrolmentThatHasEndedOrIsOldOrLacksConsentIsNotSent(t *testing.T) {
	t.Parallel()
	cortex := startAdvertiserOnBoth(t)
	cortex.mapLanes()
	crm := cortex.ConnectCRM(nil)

	// Her card enters the lane and leaves it while Meta has asked for a pause.
	ana := cortex.arrive("/", "Ana Lima", "ana@example.com").PersonID
	crm.Create("4711", referenceOf(t, crm, 1, "Ana Lima"))
	cortex.Deliveries(cortex.toMeta, 1)
	cortex.SQL(facts.Connectors, `INSERT INTO pauses VALUES ($1, $2, 'infinity')`, cortex.toMeta.ID, cortex.ID)
	crm.Move("4711", "WON")
	awaitEnrolments(t, cortex.Cortex, ana, "ENROLLED [CRM]")
	crm.Move("4711", "EXAM")
	awaitEnrolments(t, cortex.Cortex, ana, "IDENTIFIED [CRM] cancelled by CRM")
	cortex.SQL(facts.Connectors, `DELETE FROM pauses`)
	require.Equal(t, []string{"enrolment skipped cancelled"}, cortex.conversionsOf(ana, 1))
	require.Empty(t, cortex.purchasesOf("ana@example.com"))

	crm.Move("4711", "WON")
	teststack.Await(t, "her return", func() bool { return cortex.conversionsOf(ana, 1)[0] == "enrolment delivered" })
	require.Equal(t, "system_generated", cortex.purchasesOf("ana@example.com")[0].Get("action_source").Str)

	bia := cortex.arrive("/", "Bia Reis", "bia@example.com").PersonID
	undated := cortex.arrive("/", "Caio Melo", "caio@example.com").PersonID
	sendEnrolments(t, cortex.Cortex,
		"Aluno;E-mail;Data da matrícula\nCaio Melo;caio@example.com;\nBia Reis;bia@example.com;03/02/2025\n")
	awaitEnrolments(t, cortex.Cortex, undated, "ENROLLED [SPREADSHEET]")
	require.Equal(t, []string{"enrolment skipped too_old"}, cortex.conversionsOf(bia, 1))

	for name, answer := range map[string]string{"Dora": "denied", "Abel": "absent"} {
		form := Form{"name": name + " Paz", "email": name + "@example.com"}
		person := submitWithAds(cortex.NewBrowser(), answer, form).PersonID
		require.Empty(t, cortex.Command(`enrolPerson(id: %q, reason: "na secretaria")`, person))
		require.Equal(t, []string{"enrolment skipped no_consent"}, cortex.conversionsOf(person, 1))
	}
	require.Len(t, cortex.Deliveries(cortex.toMeta, 9), 9, "a row with no date makes none")
	require.Len(t, cortex.meta.Events(), 4, "three leads and one enrolment")
	cortex.googleOutcomes(9)
	require.Len(t, cortex.google.Events(), 4)
}
