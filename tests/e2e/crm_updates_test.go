package e2e_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	b24 "cortex/internal/connectors/vendors/bitrix24/bitrix24test"
	"cortex/internal/facts"
	"cortex/tests/e2e"
)

// turnUpdatesOn changes a new webhook CRM's settings.
func turnUpdatesOn(cortex *e2e.Cortex, crm *e2e.CRM) {
	url := cortex.Admin.Query(`{ connectors { id settings { key value } } }`).
		Get(`connectors.#(id=="` + crm.ID + `").settings.#(key=="url").value`).String()
	made(cortex.Admin, `updateConnector(id: %q, version: 1, input: {name: %q, settings: [
		{key: "url", value: %q}, {key: "system", value: "own"}, {key: "person_updates", value: "on"},
		{key: "card_url", value: "https://crm.example/cards/{card}"}]})`, crm.ID, crm.ID, url)
	cortex.AwaitReplicas(crm.ID, 2)
}

func TestBothKindsOfCRMAreToldOfACorrectionAMergeAWithdrawalAndAnErasure(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	portal := connectBitrix(t, cortex, false)
	crm, older := cortex.ConnectCRM(nil), cortex.ConnectCRM(nil)
	turnUpdatesOn(cortex, crm)
	count := 0
	next := func(wantType string) gjson.Result {
		t.Helper()
		count++
		message := crm.Received(count)[count-1]
		require.Equal(t, wantType, message.Get("type").String())
		return message.Get("data")
	}

	browser := cortex.NewBrowser()
	browser.Consent = e2e.Object{"analytics": "granted", "ads": "granted"}
	ana := portal.awaitSent(
		browser.Submit(Form{"name": "Ana Lima", "email": "ana@example.com", "phone": "41988880001"}),
	)
	first := next("submission.created")
	crm.Create("a/1", first.Get("reference").String())
	require.Contains(t, portal.cardsOf(ana.PersonID), "https://crm.example/cards/a%2F1")
	portal.Edit(b24.Contact, 1, b24.Object{"fm": b24.Multifields("PHONE", "41 3333-0000")})
	again := portal.submit(Form{"name": "Ana Lima", "email": "ana.lima@example.com"})
	second := next("submission.created")
	older.Received(2)
	latecomer := cortex.ConnectCRM(nil)
	turnUpdatesOn(cortex, latecomer)

	phone := cortex.SQL(facts.Identity, `SELECT id::text FROM attributes WHERE kind = 'phone'`)[0]
	require.Empty(t, cortex.Command(`removeAttribute(id: %q, reason: "errado")`, phone))
	corrected := next("person.corrected")
	require.Equal(t, first.Get("person_ref").String(), corrected.Get("person_ref").String())
	require.Equal(t, `[[],["ana@example.com"],["a/1"]]`, corrected.Get("[contact.phones,contact.emails,cards]").Raw)
	portal.awaitDelivered("correction", 1)
	require.ElementsMatch(t, []string{"ana@example.com", "41 3333-0000"}, contactValues(portal.Items(b24.Contact)[0]),
		"the wrong phone goes, and the one that staff typed stays")

	require.Empty(t, cortex.Command(`mergePeople(a: %q, b: %q, reason: "a mesma")`, ana.PersonID, again.PersonID))
	merged := next("person.merged")
	require.Equal(t, first.Get("person_ref").String(), merged.Get("person_ref").String())
	require.Equal(t, second.Get("[person_ref]").Raw, merged.Get("former_person_refs").Raw)
	require.Len(t, merged.Get("submissions").Array(), 2)
	portal.awaitDelivered("merge", 1)
	require.Contains(t, portal.Comments(b24.Deal, 2)[0], portal.URL+"/crm/deal/details/1/")

	browser.Consent = e2e.Object{"analytics": "granted", "ads": "denied"}
	browser.Visit("/privacidade")
	require.Equal(t, `["granted","denied"]`, next("person.consent_withdrawn").Get("consent.[analytics,ads]").Raw)
	require.Empty(t, cortex.Command(`withdrawConsent(personId: %q, parts: [ANALYTICS], reason: "pediu")`, ana.PersonID))
	withdrawn := next("person.consent_withdrawn")
	require.Equal(t, `["denied","denied"]`, withdrawn.Get("[consent.analytics,consent.ads,contact]").Raw)
	portal.awaitDelivered("withdrawal", 2)

	// The erasure's message waits for a portal that is turned off, after all else has been deleted.
	portal.save(false)
	require.Empty(t, cortex.Command(`erasePerson(id: %q, reason: "pedido")`, ana.PersonID))
	erased := next("person.erased")
	const ids = "[person_ref,former_person_refs,submissions,cards]"
	require.Equal(t, merged.Get(ids).Raw, erased.Get(ids).Raw)
	require.Equal(t, `[]`, erased.Get("[contact,guardian,consent]").Raw)
	kept := cortex.SQL(facts.Connectors, `SELECT deliveries::text FROM deliveries`)
	require.Len(t, kept, 2, "neither the CRM that has not turned updates on, nor the one that never had her, is told")
	for _, private := range []string{"Lima", "example.com", ana.PersonID, ana.ID, ana.LeadID} {
		require.NotContains(t, strings.Join(kept, "\n"), private)
	}
	require.Zero(t, cortex.Count(facts.Connectors, "cards")+cortex.Count(facts.Connectors, "sent_submissions"))

	portal.save(true)
	portal.awaitDelivered("erasure", 1)
	for _, entity := range []int{b24.Contact, b24.Deal} {
		for id := 1; id <= 2; id++ {
			comments := portal.Comments(entity, id)
			require.Contains(t, comments[len(comments)-1], "eliminados")
		}
	}
	require.Len(t, older.Received(2), 2)
	require.Empty(t, latecomer.Received(0))
}

func TestACorrectedNameReachesTheContactAndAnUnmergeTakesBackTheOthersData(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	portal := connectBitrix(t, cortex, false)
	crm := cortex.ConnectCRM(nil)
	turnUpdatesOn(cortex, crm)
	valuesOf := func(contact int) []string { return contactValues(portal.Items(b24.Contact)[contact-1]) }

	ana := portal.submit(Form{"name": "Ana Lmia", "email": "ana@example.com"})
	name := cortex.SQL(facts.Identity, `SELECT id::text FROM attributes WHERE kind = 'name'`)[0]
	require.Empty(t, cortex.Command(`correctAttribute(id: %q, value: "Ana Lima", reason: "digitou errado")`, name))
	portal.awaitDelivered("correction", 1)
	require.Equal(t, `["Ana","Lima"]`, portal.Items(b24.Contact)[0].Get("[name,lastName]").Raw)

	bia := portal.submit(Form{"name": "Bia Lima", "email": "outra@example.com", "birth_date": "2001-02-03"})
	crm.Received(3)
	require.Empty(t, cortex.Command(`mergePeople(a: %q, b: %q, reason: "a mesma")`, ana.PersonID, bia.PersonID))
	portal.awaitDelivered("merge", 1)
	crm.Received(4)
	require.Len(t, valuesOf(1), 2)
	namesAndDates := func() (all []string) {
		for _, contact := range portal.Items(b24.Contact) {
			all = append(all, contact.Get("name").String(), contact.Get("birthdate").String())
		}
		return all
	}
	require.Equal(t, []string{"Ana", "2001-02-03", "Bia", "2001-02-03"}, namesAndDates())

	require.Empty(t, cortex.Command(`unmergePeople(mergeId: %q, reason: "são duas")`, lastMerge(cortex, ana.PersonID)))
	portal.awaitDelivered("correction", 3)
	require.Equal(t, []string{"ana@example.com"}, valuesOf(1))
	require.Equal(t, []string{"outra@example.com"}, valuesOf(2))
	require.Equal(t, []string{"Ana", "", "Bia", "2001-02-03"}, namesAndDates())
	for _, message := range crm.Received(6)[4:] {
		require.Equal(t, `["person.corrected",1,1,[]]`,
			message.Get("[type,data.submissions.#,data.contact.emails.#,data.former_person_refs]").Raw)
	}
}
