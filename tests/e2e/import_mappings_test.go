package e2e_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/tests/e2e"
)

// importer sends a tenant's files.
type importer struct {
	*e2e.Cortex

	t *testing.T
}

func startImporter(t *testing.T) importer {
	t.Helper()
	cortex := importer{e2e.Start(t), t}
	cortex.awaitBusinessKey("curso")
	return cortex
}

// awaitBusinessKey waits for both the service that reads a file and the one that stores its fields.
func (i importer) awaitBusinessKey(key string) {
	i.t.Helper()
	teststack.Await(i.t, "the copies of the catalogue", func() bool {
		inConnectors := i.Count(facts.Connectors, fmt.Sprintf("replicas WHERE config->>'key' = '%s'", key))
		inTracking := i.Count(facts.Tracking, fmt.Sprintf("catalog_entries WHERE key = '%s'", key))
		return inConnectors > 0 && inTracking > 0
	})
}

func (i importer) preview(query, file string) e2e.Response {
	return e2e.Post(i.t, i.System.Gateway+"/imports/preview?"+query, i.Admin.Header(), file)
}

// take imports a file and waits until identity has answered every row. It returns the counts.
func (i importer) take(query, file string) string {
	i.t.Helper()
	answer := e2e.Post(i.t, i.System.Gateway+"/imports?"+query, i.Admin.Header(), file)
	require.Equal(i.t, http.StatusOK, answer.Status, answer.Body)
	teststack.Await(i.t, "the rows' people", func() bool {
		const unanswered = "capture_inbox WHERE status <> 'delivered'"
		return i.Count(facts.Connectors, unanswered) == 0 && i.Count(facts.Tracking, unanswered) == 0
	})
	return answer.Get("{accepted,repeated,completed}").Raw
}

func (i importer) people(selection, path string) []string {
	return i.Admin.Query(`{ applicants { nodes { displayName ` + selection + ` } } }`).
		Strings("applicants.nodes.#." + path)
}

func counts(accepted, repeated, completed int) string {
	return fmt.Sprintf(`{"accepted":%d,"repeated":%d,"completed":%d}`, accepted, repeated, completed)
}

func TestImportingAgainWithAnotherMappingAddsNobodyAndNewValuesReachTheSamePeople(t *testing.T) {
	t.Parallel()
	cortex := startImporter(t)
	const file = "Nome;Recado;Sala;Anotação\n" +
		"Maria Silva;41988880001;azul;feira\nMaria Silva;41988880002;verde;feira\nRui Prado;41988880003;azul;site\n"

	require.Equal(t, counts(3, 0, 0), cortex.take("", file))
	require.Equal(t, counts(0, 3, 3), cortex.take(`map={"1":"phone"}`, file))

	offered := cortex.preview("", "NOME,recado,sala,anotacao\nEva Reis,41988880004,,")
	require.JSONEq(t, `[true, "phone"]`, offered.Get("[remembered,columns.1.target]").Raw, offered.Body)
	elsewhere := e2e.Post(t, cortex.System.Gateway+"/imports/preview", cortex.Other.Admin.Header(), file)
	require.JSONEq(t, `[false, "ignore"]`, elsewhere.Get("[remembered,columns.1.target]").Raw, elsewhere.Body)
	require.Equal(t, counts(0, 3, 0), cortex.take("", file), "as offered")

	cortex.Admin.Query(`mutation { addCatalogEntry(catalog: BUSINESS_KEY, key: "sala", label: "Sala") { id } }`)
	cortex.awaitBusinessKey("sala")
	require.Equal(t, counts(0, 3, 3), cortex.take(`map={"3":"utm_campaign"}`, file))

	const submissions = `submissions { nodes { fields { value } campaign { name } } }`
	const path = `[displayName,submissions.nodes.#.fields.0.value,submissions.nodes.#.campaign.name]`
	want := []string{
		`["Maria Silva",["azul"],["feira"]]`,
		`["Maria Silva",["verde"],["feira"]]`,
		`["Rui Prado",["azul"],["site"]]`,
	}
	require.ElementsMatch(t, want, cortex.people(submissions, path))
	require.Equal(t, 3, cortex.Count(facts.Tracking, "leads"))
	require.NotRegexp(t, "(?i)recado|maria", strings.Join(cortex.SQL(facts.Connectors,
		`SELECT imports::text FROM imports WHERE tenant_id = $1`, cortex.ID), ""))

	rui := cortex.Admin.Query(`{ findPeople(term: "41988880003", purpose: SUBJECT_ACCESS) { id } }`).
		Strings("findPeople.#.id")
	require.Len(t, rui, 1)
	require.Empty(t, cortex.Command(`erasePerson(id: %q, reason: "pedido")`, rui[0]))
	teststack.Await(t, "the erasure", func() bool { return cortex.Count(facts.Connectors, "tombstones") > 0 })
	require.Equal(t, counts(0, 3, 2), cortex.take(`map={"3":"utm_term"}`, file))
	require.Equal(t, counts(0, 1, 0), cortex.take("", "name,phone\nRui Prado,+5541988880003"))
	require.ElementsMatch(t, want[:2], cortex.people(submissions, path), "the erased person does not come back")
}

func TestAFilesConsentReachesThePersonAndNeverOverridesALaterRefusal(t *testing.T) {
	t.Parallel()
	cortex := startImporter(t)
	for _, name := range []string{"Dora", "Ivo", "Noa", "Rita"} {
		person := cortex.Submit(Form{"name": name + " Lima", "email": name + "@example.com"}).PersonID
		require.Empty(t, cortex.Command(`withdrawConsent(personId: %q, parts: [ADS], reason: "pediu")`, person))
	}
	afterwards := time.Now().Add(time.Second).Format(time.RFC3339) // a file's times are to the second
	const header = "Nome;E-mail;Data;Aceite\n"
	unmapped := header + "Rita Lima;rita@example.com;;Sim\nGil Lima;gil@example.com;20/05/2024;Sim\n"
	cortex.take("", unmapped)
	require.Zero(t, cortex.Count(facts.Identity, "submissions WHERE consent_ads = 'granted'"), "it is never guessed")

	cortex.take(`map={"3":"consent:both"}`, unmapped+
		"Dora Lima;dora@example.com;20/05/2024;Sim\n"+
		"Ivo Lima;ivo@example.com;;Sim\n"+
		"Noa Lima;noa@example.com;"+afterwards+";Sim\n"+
		"Eva Lima;eva@example.com;;Sim\nZé Lima;ze@example.com;;Não\nAbel Lima;abel@example.com;;\n")

	require.ElementsMatch(t, []string{
		`["Gil Lima","GRANTED","GRANTED"]`, `["Eva Lima","GRANTED","GRANTED"]`,
		`["Zé Lima","DENIED","DENIED"]`, `["Abel Lima","ABSENT","ABSENT"]`,
		`["Dora Lima","GRANTED","DENIED"]`, // her row is older than her refusal
		`["Ivo Lima","GRANTED","DENIED"]`,  // his has no date
		`["Rita Lima","GRANTED","DENIED"]`, // nor has hers, which was mapped afterwards
		`["Noa Lima","GRANTED","GRANTED"]`, // her row is the later
	}, cortex.people(`consentState adsConsentState`, `[displayName,consentState,adsConsentState]`))
}

func TestAnExportKeepsItsTimeCampaignAndClickAndAGuardiansContactMakesALead(t *testing.T) {
	t.Parallel()
	cortex := startImporter(t)
	const ads = "Submission time,Campaign name,GCLID,Full name\n03/12/2024 10:15,Vest 2027,Cj0invented,Jo\x8bo " +
		"Antunes\n"

	doubtful := cortex.preview("", ads)
	require.JSONEq(t, `["wrong_encoding", "windows-1252", true, "2024-12-03"]`,
		doubtful.Get("[problems.0.code,encoding,dates.0.assumed,dates.0.read]").Raw, doubtful.Body)
	require.Equal(t, http.StatusBadRequest, cortex.preview("dates=sideways", ads).Status)
	require.Equal(t, counts(1, 0, 0), cortex.take("dates=month_first&encoding=macintosh", ads))
	require.Equal(t, counts(1, 0, 0), cortex.take("", "E-mail do responsável\ncarla@example.com"))

	people := cortex.people(`submissions { nodes { submittedAt campaign { name } } }`,
		`[displayName,submissions.nodes.0.submittedAt,submissions.nodes.0.campaign.name]`)
	require.Len(t, people, 2)
	require.Contains(t, people, `["João Antunes","2024-03-12T13:15:00Z","Vest 2027"]`)
	require.Equal(t, 1, cortex.Count(facts.Tracking, "sessions WHERE acquisition_params->>'gclid' = 'Cj0invented'"))
	require.Equal(t, 1, cortex.Count(facts.Identity, "attributes WHERE kind = 'guardian_email'"))
}
