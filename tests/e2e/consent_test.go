package e2e_test

import (
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/tests/e2e"
)

func consent(analytics, ads string) Object { return Object{"analytics": analytics, "ads": ads} }

func TestAChangeOfConsentIsAFactAndALateEventIsNotAChange(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	changes := cortex.Subscribe(facts.TrackingExchange, string(facts.ConsentChanged))
	browser := cortex.NewBrowser()
	visit := func(given Object, minutesAgo int) {
		browser.Consent = given
		browser.Visit("/", Object{"occurred_at": time.Now().Add(-time.Duration(minutesAgo) * time.Minute)})
	}

	visit(nil, 9)
	visit(consent("granted", "granted"), 8)
	visit(consent("granted", "granted"), 7)
	visit(consent("granted", "denied"), -5)  // by a clock that runs fast
	visit(consent("granted", "granted"), -4) // from the offline queue
	visit(consent("denied", "denied"), 4)    // the clock was put right

	var story []string
	for _, change := range changes(3) {
		story = append(story, change.Get("data.[previous.analytics,previous.ads,consent.analytics,consent.ads]").Raw)
	}
	require.Equal(t, []string{
		`["absent","absent","granted","granted"]`,
		`["granted","granted","granted","denied"]`,
		`["granted","denied","denied","denied"]`,
	}, story)
}

func TestABannerCanWithdrawAPersonsConsentButNotGrantIt(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	browser, withdrawals := cortex.NewBrowser(), 0
	at := func(hoursAgo int) time.Time { return time.Now().Add(-time.Duration(hoursAgo) * time.Hour) }
	apply := func(name string, given Object, hoursAgo int) string {
		browser.Consent = given
		return cortex.Processed(
			browser.Post("/forms",
				Object{"client_event_id": uuid.New(), "occurred_at": at(hoursAgo), "fields": Form{"name": name}}).
				Get("submission_id").
				String(),
		).PersonID
	}
	click := func(given Object, hoursAgo int, refusals int) {
		browser.Consent, withdrawals = given, withdrawals+refusals
		browser.Visit("/", Object{"occurred_at": at(hoursAgo)})
		teststack.Await(t,
			"the withdrawal",
			func() bool { return cortex.Count(facts.Identity, "consent_withdrawals") == withdrawals },
		)
	}
	consentOf := func(person string) string {
		return cortex.Admin.Query(`query($id: ID!) { p: revealPerson(ref: $id, purpose: CRM) {
			consentState adsConsentState } }`, "id", person).
			Get("p.@values").
			Raw
	}

	ana := apply("Ana Lima", consent("granted", "absent"), 9)
	click(consent("granted", "granted"), 8, 0)
	click(consent("denied", "granted"), 7, 1)
	require.Equal(t, `["DENIED","ABSENT"]`, consentOf(ana))

	apply("Ana Lima", consent("granted", "granted"), 6)
	click(consent("granted", "denied"), 5, 1)
	require.Equal(t, `["GRANTED","DENIED"]`, consentOf(ana))

	// Her brother refuses, then applies: that refusal is his. Her own earlier one stands.
	click(consent("denied", "denied"), 1, 1)
	bruno := apply("Bruno Lima", consent("denied", "denied"), 1)
	require.Equal(t, `["GRANTED","DENIED"]`, consentOf(ana))
	require.Equal(t, `["DENIED","DENIED"]`, consentOf(bruno))

	const beside = `{ displayName consentState adsConsentState }`
	answers := cortex.Admin.Query(`{ findPeople(term: "Ana Lima") ` + beside + ` applicants { nodes ` + beside + ` } }`)
	require.JSONEq(t, `[["Ana Lima", "GRANTED", "DENIED"]]`, answers.Get("findPeople.#.@values").Raw)
	require.JSONEq(t,
		`[["Bruno Lima", "DENIED", "DENIED"], ["Ana Lima", "GRANTED", "DENIED"]]`,
		answers.Get("applicants.nodes.#.@values").Raw,
	)
	require.JSONEq(t,
		`["*****", null, null]`,
		cortex.Viewer.Query(`{ applicants { nodes `+beside+` } }`).Get("applicants.nodes.0.@values").Raw,
	)
}

func TestEachToolGetsItsOwnPseudonymOnlyWithConsent(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	cortex.Configure(Object{"tools": []string{"Clarity", "hotjar"}})
	browser := cortex.NewBrowser()
	visit := func(b *e2e.Browser, given Object, more ...Object) e2e.Response {
		b.Consent = given
		return b.Collect(b.PageView("/", more...))
	}
	granted := consent("granted", "denied")

	require.JSONEq(t, `{"accepted": 1}`, visit(browser, consent("absent", "granted")).Body)
	first := visit(browser, granted)
	clarity := first.Get("pseudonyms.clarity").String()
	require.Equal(t, first.Body, visit(browser, granted).Body)
	require.NotContains(t,
		[]string{
			"",
			first.Get("pseudonyms.hotjar").String(),
			visit(cortex.NewBrowser(), granted).Get("pseudonyms.clarity").String(),
		},
		clarity,
	)

	require.JSONEq(t, `{"accepted": 1}`, visit(browser, consent("denied", "denied")).Body)

	const wayBack = `query($p: String) { sessions(filter: {pseudonym: $p}) {
		nodes { consent { analytics } pseudonyms { key value } lead { id } } } }`
	found := cortex.Viewer.Query(wayBack, "p", clarity)
	require.Equal(t, []string{"GRANTED"}, found.Strings("sessions.nodes.#.consent.analytics"))
	require.Equal(t, clarity, found.Get(`sessions.nodes.0.pseudonyms.#(key=="clarity").value`).String())
	require.NotContains(t, first.Body, found.Get("sessions.nodes.0.lead.id").String())
	require.Empty(t, cortex.Other.Viewer.Query(wayBack, "p", clarity).Strings("sessions.nodes"))

	late := visit(browser, granted, Object{"occurred_at": time.Now().Add(-time.Hour)})
	require.JSONEq(t, `{"accepted": 1}`, late.Body, "an event from before the withdrawal gets none")
}

func TestARefusalStandsWhateverTheClockAndWhoeverComesNext(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	browser := cortex.NewBrowser()
	browser.Consent = consent("granted", "granted")
	ada := browser.Submit(Form{"name": "Ada Lima"}).PersonID
	state := func() string {
		return cortex.Admin.Query(`query($id: ID!) { revealPerson(ref: $id, purpose: CRM) { consentState } }`, "id",
			ada).
			Get("revealPerson.consentState").
			String()
	}

	browser.Consent = consent("denied", "granted")
	browser.Visit("/", Object{"occurred_at": time.Now().Add(-time.Hour)})
	teststack.Await(t, "the withdrawal", func() bool { return state() == "DENIED" })

	browser.Consent = consent("absent", "absent")
	browser.Submit(Form{"name": "Bruno Lima"})
	require.Equal(t, "DENIED", state())
}

func TestAnEmailAloneLiftsARefusalOnlyFromThePersonsOwnBrowser(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	named, nameless := Form{"name": "Ana Lima", "email": "lima@example.com"}, Form{"email": "lima@example.com"}
	hers, anybodys := cortex.NewBrowser(), cortex.NewBrowser()
	ana := hers.Submit(named).PersonID
	answer := func(from *e2e.Browser, ads string, form Form) string {
		from.Consent = consent("absent", ads)
		require.Equal(t, ana, from.Submit(form).PersonID)
		return cortex.Admin.Query(`query($id: ID!) { person(id: $id) { adsConsentState } }`, "id", ana).
			Get("person.adsConsentState").
			String()
	}

	require.Equal(t, "DENIED", answer(hers, "denied", named))
	for _, form := range []Form{
		nameless, nameless,
		{"name": "null", "email": "lima@example.com", "cpf": "000.000.000-00"},
	} {
		require.Equal(t, "DENIED", answer(anybodys, "granted", form))
	}
	require.Equal(t, "GRANTED", answer(hers, "granted", nameless))
	require.Equal(t, "DENIED", answer(hers, "denied", nameless))
	require.Equal(t, "GRANTED", answer(cortex.NewBrowser(), "granted", named))
}
