package e2e_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	google "cortex/internal/connectors/vendors/googleleads/googleleadstest"
	meta "cortex/internal/connectors/vendors/metaleads/metaleadstest"
	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/tests/e2e"
)

func TestABackfillRepeatsNoImportedLeadAndBringsBackNobodyWhoWasErased(t *testing.T) {
	t.Parallel()
	page := meta.Start(t)
	cortex := importer{e2e.StartOwn(t, e2e.WithMetaPage(page)), t}
	at := time.Now().AddDate(0, 0, -80)
	lines := []string{"id,created_time,full_name,email"}
	for name, email := range map[string]string{"Ana Lima": "ana@example.com", "Bia Reis": "bia@example.com"} {
		id := page.Add(meta.Lead{Name: name, Email: email, Course: "direito", Consents: true, At: at})
		lines = append(lines, "l:"+id+","+at.Format(time.RFC3339)+","+name+","+email)
	}
	file := strings.Join(lines, "\n")
	page.Add(meta.Lead{Name: "Caio Luz", Email: "caio@example.com", At: at})
	page.Add(meta.Lead{Name: "Davi Paz", Email: "davi@example.com", At: at})
	require.Equal(t, counts(2, 0, 0), cortex.take("", file))

	t.Log("Bia was imported. Caio is known only by a page's form.")
	bia := cortex.Admin.Query(`{ findPeople(term: "bia@example.com", purpose: SUBJECT_ACCESS) { id } }`)
	caio := cortex.Submit(Form{"name": "Caio Luz", "email": "caio@example.com"})
	for _, person := range []string{bia.Get("findPeople.0.id").Str, caio.PersonID} {
		require.Empty(t, cortex.Command(`erasePerson(id: %q, reason: "pedido")`, person))
	}
	cortex.Settle()

	leads := cortex.ConnectMetaLeads(page)
	cortex.Admin.Query(backfillLeads, "id", leads.ID, "days", 90)
	awaitInstallCheck(t, cortex.Cortex, leads.Connector, "leadForms.backfill.finishedAt")
	teststack.Await(t, "the leads' people", func() bool {
		const unanswered = "capture_inbox WHERE status <> 'delivered'"
		return cortex.Count(facts.Connectors, unanswered) == 0 && cortex.Count(facts.Tracking, unanswered) == 0
	})
	cortex.Settle()

	const submissions = `submissions { nodes { fields { value } consent { ads } } }`
	require.ElementsMatch(t,
		[]string{`["Ana Lima",["GRANTED"],["Direito"]]`, `["Davi Paz",["DENIED"],[]]`},
		cortex.people(submissions, `[displayName,submissions.nodes.#.consent.ads,submissions.nodes.#.fields.0.value]`))
	require.Equal(t, 2, cortex.Count(facts.Tracking, "submissions"))
}

func TestAnExportAddsToTheLeadThatAConnectorBrought(t *testing.T) {
	t.Parallel()
	cortex := startImporter(t)
	crm := cortex.ConnectCRM(nil)
	const id = "Cj0KCQ-an_invented_lead_id"
	cortex.ConnectGoogleLeads().Submit(google.Lead{ID: id, Name: "Ana Lima", Email: "ana@example.com", Consent: "Sim"})
	crm.Received(1)
	const file = "Lead ID,GCLID,Full name,User email,Curso\n" + id + ",Cj0,Ana Lima,ana@example.com,Direito\n"

	require.Equal(t, counts(0, 1, 1), cortex.take("", file))
	require.Equal(t, counts(0, 1, 0), cortex.take("", file))

	const submissions = `submissions { nodes { fields { value } consent { ads } } }`
	require.Equal(t, []string{`[["GRANTED"],["Direito"]]`},
		cortex.people(submissions, `[submissions.nodes.#.consent.ads,submissions.nodes.#.fields.0.value]`))
	require.Equal(t, 1, cortex.Count(facts.Connectors, "deliveries"))
}
