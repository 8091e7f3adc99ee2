package e2e_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/tests/e2e"
)

func mapping(field, target string) Object { return Object{"field": field, "target": target} }

// installCheck selects from the first tenant's install check.
func installCheck(cortex *e2e.Cortex, selection string) e2e.Response {
	check := cortex.Admin.Query(
		`query($id: ID!) { property(id: $id) { installCheck { `+selection+` } } }`,
		"id",
		cortex.PropertyID,
	)
	check.Result = check.Get("property.installCheck")
	return check
}

func TestAMappedFieldGivesItsSenderConsentAndKeepsTheirVisit(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	consentOf := func(s e2e.Submission) string {
		return cortex.Admin.Query(`query($id: ID!) { person(id: $id) { consentState adsConsentState } }`, "id",
			s.PersonID).
			Get("person.[consentState,adsConsentState]").
			Raw
	}
	const box = "Aceito receber ofertas por e-mail"
	unmapped := cortex.NewBrowser().PostForm(Form{"nome": "Rui Prado", box: "on"}).Get("submission_id").String()
	require.JSONEq(t, `["ABSENT", "ABSENT"]`, consentOf(cortex.Processed(unmapped)), "it is never guessed")

	cortex.Configure(Object{"fieldMap": []Object{mapping(box, "consent:ads"), mapping("lgpd", "consent:both")}})
	browser := cortex.NewBrowser()
	browser.Consent = Object{"analytics": "granted", "ads": "absent"}
	browser.Visit("/?utm_source=meta")
	ana := browser.Submit(Form{"nome": "Ana Lima", box: "on"})
	browser.Visit("/obrigado")
	require.JSONEq(t, `["GRANTED", "GRANTED"]`, consentOf(ana))
	require.Equal(t, 1, cortex.Count(facts.Tracking, "sessions WHERE lead_id = $1", ana.LeadID))

	hooked := cortex.Hook("application/json", `{"nome": "Eva Reis", "lgpd": "Não aceito"}`).
		Get("submission_id").
		String()
	require.JSONEq(t, `["DENIED", "DENIED"]`, consentOf(cortex.Processed(hooked)))
	require.JSONEq(t, `{"forms": 3, "answered": 2, "grantedAds": 1}`,
		installCheck(cortex, "consent { forms answered grantedAds }").Get("consent").Raw)
}

func TestAWebhooksAnswerAndItsPagesBannerAddUpInEitherOrder(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	cortex.Configure(Object{"fieldMap": []Object{mapping("ofertas", "consent:ads")}})
	for _, hookFirst := range []bool{true, false} {
		browser, id := cortex.NewBrowser(),
			"01900000-0000-7000-8000-00000000000"+map[bool]string{true: "1", false: "2"}[hookFirst]
		browser.Consent = Object{"analytics": "granted", "ads": "denied"}
		email := teststack.Unique() + "@example.com"
		reports := []func() e2e.Response{
			func() e2e.Response {
				return browser.Post("/forms", Object{"client_event_id": id, "fields": Form{"email": email}})
			},
			func() e2e.Response {
				return e2e.Post(
					t,
					cortex.FormHook,
					nil,
					Object{"email": email, "ofertas": "sim", "cortex_ref": browser.VisitorKey + "." + id},
				)
			},
		}
		if hookFirst {
			reports[0], reports[1] = reports[1], reports[0]
		}
		submission := reports[0]().Get("submission_id").String()
		require.Equal(t, submission, reports[1]().Get("submission_id").String())
		require.Equal(t, []string{"granted granted"}, cortex.SQL(facts.Tracking,
			`SELECT concat_ws(' ', consent->>'analytics', consent->>'ads') FROM submissions WHERE id = $1`, submission))
	}
}

func TestARefusedFieldIsShownByItsLabelUntilItHasAPlace(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	const body = "email=z.lima@example.com&fields[a][title]=Nome&fields[a][value]=Zuleica+Lima&" +
		"fields[input_1][title]=Endereço&fields[input_1][value]=Rua+A&" +
		"fields[input_2][title]=Zuleica,+qual+o+turno?&fields[input_2][value]=Noite"
	require.Equal(t, http.StatusOK, cortex.Hook("application/x-www-form-urlencoded", body).Status)

	queue := cortex.Admin.Query(`{ discoveryQueue { fields { key label personal } } }`)
	require.ElementsMatch(t, []string{`["endereco","Endereço",true]`, `["qual_o_turno","qual o turno?",false]`},
		queue.Strings("discoveryQueue.fields.#.[key,label,personal]"))
	require.ElementsMatch(t,
		[]string{"Endereço", "qual o turno?"},
		installCheck(cortex, "refusals { name }").Strings("refusals.#.name"),
	)
	require.NotContains(t,
		cortex.SQL(facts.Tracking, `SELECT lower(string_agg(s::text, ' ')) FROM sightings s`)[0],
		"zuleica",
	)

	// Its generated name can be catalogued, and still keeps nothing in clear.
	cortex.Catalogue("BUSINESS_KEY", "input_1")
	cortex.Catalogue("BUSINESS_KEY", "qual_o_turno")
	again := cortex.Hook("application/x-www-form-urlencoded", body+"&form_id=2").Get("submission_id").String()
	require.Equal(t,
		[]string{`{"qual_o_turno": "Noite"}`},
		cortex.SQL(facts.Tracking, `SELECT business_fields FROM submissions WHERE id = $1`, again),
	)
	require.Equal(t, []string{"endereco"}, installCheck(cortex, "refusals { fieldKey }").Strings("refusals.#.fieldKey"))

	cortex.Configure(Object{"fieldMap": []Object{mapping("endereco", "ignore")}})
	require.Empty(t, installCheck(cortex, "refusals { name }").Strings("refusals"))
}

func TestAFieldMapCanStillBeChangedAfterOneOfItsBusinessKeysIsRemoved(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	entry := cortex.Catalogue("BUSINESS_KEY", "polo")
	cortex.Configure(Object{"fieldMap": []Object{mapping("unidade", "polo")}})
	cortex.Admin.Query(`mutation($id: ID!) { removeCatalogEntry(id: $id, version: 1) { id } }`, "id", entry)

	cortex.Configure(
		Object{
			"fieldMap": []Object{mapping("unidade", "polo"), mapping("a1", "first_name"), mapping("a2", "last_name")},
		},
	)
	sent := cortex.Submit(Form{"a1": "Ana", "a2": "Lima"})
	require.Equal(t,
		"Ana Lima",
		cortex.Admin.Query(`query($id: ID!) { person(id: $id) { displayName } }`, "id", sent.PersonID).
			Get("person.displayName").
			String(),
	)

	refused := cortex.Admin.Try(
		`mutation { createProperty(input: {name: "B", origins: [], fieldMap: [{field: "x", target: "polo"}]}) { id } }`,
	)
	require.Equal(t, []string{"BAD_INPUT"}, refused.Codes(), "a new mapping to it is refused")
}
