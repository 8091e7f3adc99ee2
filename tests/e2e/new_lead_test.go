package e2e_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/tests/e2e"
)

const addLead = `mutation($input: NewLeadInput!, $key: String!) {
	addLead(input: $input, idempotencyKey: $key) { submissionId }
}`

func awaitNewLeadFields(t *testing.T, cortex *e2e.Cortex) {
	t.Helper()
	teststack.Await(t, "the connectors' copy of the catalogue", func() bool {
		return strings.Contains(cortex.Admin.Query(`{ newLeadFields { key } }`).Raw, "curso")
	})
}

func TestANewLeadIsMatchedDeliveredAndLoggedOnce(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	awaitNewLeadFields(t, cortex)
	crm := cortex.ConnectCRM(nil)
	ana := cortex.Submit(Form{"name": "Ana Lima", "email": "ana@example.com"}).PersonID
	crm.Received(1)
	input := Object{
		"person": Object{
			"name": "Ana Lima", "emails": []string{"ANA@example.com"}, "phones": []string{"41 98888-0001", ""},
			"guardianName": "Carla Lima",
		},
		"source":     "walk_in",
		"fields":     []Object{{"key": "curso", "value": "Direito"}},
		"adsConsent": "DENIED",
	}
	add := func() string {
		return cortex.Admin.Query(addLead, "input", input, "key", "k").Get("addLead.submissionId").String()
	}

	id := add()
	require.Equal(t, id, add())
	require.Equal(t, ana, cortex.Processed(id).PersonID)
	require.Equal(t, id, add())

	stored := cortex.Admin.Query(`query($id: ID!) { submission(id: $id) {
		lead { birthSource } campaign { source medium } fields { value } consent { analytics ads }
	} }`, "id", id)
	require.JSONEq(t, `{
		"lead": {"birthSource": "DESK"}, "campaign": {"source": "walk_in", "medium": "offline"},
		"fields": [{"value": "Direito"}], "consent": {"analytics": "ABSENT", "ads": "DENIED"}
	}`, stored.Get("submission").Raw)
	require.Contains(t, crm.Received(2)[1].Raw, "+5541988880001")
	require.Equal(t, 2, cortex.Count(facts.Tracking, "submissions"))
	require.EqualValues(t, 2, report(t, cortex, "funnel", "", "total { submissions }").Get("total.submissions").Int())
	require.Equal(t,
		[]string{cortex.Admin.Query(`{ viewer { id } }`).Get("viewer.id").String() + " " + ana},
		cortex.SQL(facts.Identity, `
			SELECT actor_id || ' ' || person_id FROM pii_access_log JOIN pii_access_subjects ON access_id = id
			WHERE operation = 'change'`))
}

func TestANewLeadWithAFlawIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	awaitNewLeadFields(t, cortex)
	const valid = `person: {name: "Ana Lima", phones: ["41 98888-0001"]}`

	for input, want := range map[string]string{
		`source: "x", person: {name: "Ana Lima"}`:                                   "BAD_INPUT lead_incomplete",
		`source: "x", person: {phones: ["41 98888-0001"]}`:                          "BAD_INPUT lead_incomplete",
		`source: "x", person: {name: "Ana Lima", guardianPhone: "9888"}`:            "BAD_INPUT invalid_phone",
		`source: "x", person: {name: "Ana Lima", cpf: "529.982.247-26"}`:            "BAD_INPUT invalid_cpf",
		`source: "x", person: {name: "Ana Lima", emails: ["naotem@naotem.com"]}`:    "BAD_INPUT placeholder_value",
		`source: "x", person: {name: "` + strings.Repeat("a", 256) + `"}`:           "LIMIT_EXCEEDED",
		`source: "ana@example.com", ` + valid:                                       "BAD_INPUT personal_in_clear",
		`source: " ", ` + valid:                                                     "BAD_INPUT",
		`source: "x", fields: [{key: "time", value: "Coxa"}], ` + valid:             "BAD_INPUT",
		`source: "x", fields: [{key: "curso", value: "ana@example.com"}], ` + valid: "BAD_INPUT personal_in_clear",
	} {
		require.Equal(t, want, refusal(cortex.Admin, `addLead(input: {%s}, idempotencyKey: "k")`, input), input)
	}
	require.Zero(t, cortex.Count(facts.Connectors, "arrivals"))
}

func TestProbableDuplicatesAreAnAuditedSearch(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	cortex.Submit(Form{"name": "Ana Lima", "email": "mae@example.com"})
	cortex.Submit(Form{"name": "Bruno Lima", "email": "mae@example.com"})
	cortex.Submit(Form{"name": "Ana Souza Lima", "phone": "41 97777-0001"})
	cortex.Submit(Form{"name": "Rui Prado", "phone": "41 97777-0002"})
	const query = `{ found: probableDuplicates(person: {name: "Ana Lima", emails: ["mae@example.com"]}) {
		on wouldJoin person { displayName }
	} }`

	require.JSONEq(t,
		`[["Ana Lima", "EMAIL", true], ["Bruno Lima", "EMAIL", false], ["Ana Souza Lima", "NAME", false]]`,
		cortex.Admin.Query(query).Get("found.#.[person.displayName,on,wouldJoin]").Raw)
	require.Equal(t, []string{"FORBIDDEN"}, cortex.Viewer.Try(query).Codes())
	require.Empty(t, cortex.Other.Admin.Query(query).Strings("found"))
	cortex.Admin.Query(`{ probableDuplicates(person: {name: "Zé Ninguém"}) { on } }`)

	require.Equal(t, []string{"3", "0"},
		cortex.SQL(facts.Identity, `SELECT person_count FROM pii_access_log WHERE operation = 'search' ORDER BY id`))
	require.Equal(t, 4, cortex.Count(facts.Identity, "submissions"))
}
