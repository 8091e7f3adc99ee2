package e2e_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/admin"
	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/identity/reencrypt"
	"cortex/internal/platform/keyring"
	"cortex/tests/e2e"
)

const carlasEmail = "carla.m@example.com"

func childOfCarla(name string) Form {
	return Form{
		"Nome do aluno": name, "Nome do responsável": "Carla Maia",
		"E-mail do responsável": carlasEmail, "Celular do responsável": "41991233014",
	}
}

func revealGuardian(cortex *e2e.Cortex, person, purpose string) e2e.Response {
	return cortex.Admin.Query(`query($id: ID!) { revealPerson(ref: $id, purpose: `+purpose+`) {
		name contacts { value } guardian { names contacts { kind value } } attributes { id kind value }
	} }`, "id", person)
}

func TestAGuardianIsKeptAsTheGuardianAndMatchesNobody(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	browser := cortex.NewBrowser()
	theo := browser.Submit(childOfCarla("Theo Maia")).PersonID
	require.JSONEq(t, `["Theo Maia", [], {"names": ["Carla Maia"], "contacts": [
		{"kind": "EMAIL", "value": "carla.m@example.com"}, {"kind": "PHONE", "value": "+5541991233014"}
	]}]`, revealGuardian(cortex, theo, "CONTACT").Get("revealPerson.[name,contacts,guardian]").Raw)
	require.Contains(t, download(t, cortex.Tenant, `{}`), theo+";Carla Maia;carla.m@example.com;(41) 99123-3014")

	require.Equal(t, theo, browser.Submit(childOfCarla("Theo Maia")).PersonID, "a repeat from his browser")
	namesake := childOfCarla("Theo Maia")
	namesake["E-mail do responsável"] = "outra@example.com"
	carla := cortex.Submit(Form{"name": "Carla Maia", "email": carlasEmail, "phone": "41991233014"}).PersonID
	people := map[string]bool{theo: true, carla: true}
	for _, sent := range []e2e.Submission{
		browser.Submit(namesake), cortex.Submit(childOfCarla("Lia Maia")), cortex.Submit(childOfCarla("Theo Maia")),
	} {
		people[sent.PersonID] = true
	}
	require.Len(t, people, 5)
	require.Equal(t, carla, cortex.Submit(Form{"email": carlasEmail}).PersonID, "she is her e-mail's only holder")
	require.Empty(t, cortex.Candidates("PENDING"))

	require.Contains(t, peopleFound(cortex, "(41) 99123-3014", "CONTACT"), theo)
	require.Equal(t, []string{carla}, peopleFound(cortex, "Carla Maia", "CONTACT"))
	for _, purpose := range []string{"ERASURE", "SUBJECT_ACCESS", "MERGE_REVIEW"} {
		require.Equal(t, []string{carla}, peopleFound(cortex, carlasEmail, purpose), purpose)
	}
}

func TestAGuardiansValueCanBeRemovedAndAllAreErasedWithTheChild(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	browser := cortex.NewBrowser()
	theo := browser.Submit(childOfCarla("Theo Maia")).PersonID

	phone := revealGuardian(cortex, theo, "SUPPORT").Get(`revealPerson.attributes.#(kind=="GUARDIAN_PHONE").id`)
	require.Empty(t, cortex.Command(`removeAttribute(id: %q, reason: "wrong number")`, phone))
	browser.Submit(childOfCarla("Theo Maia"))
	left := revealGuardian(cortex, theo, "SUPPORT").Strings("revealPerson.guardian.contacts.#.value")
	require.Equal(t, []string{carlasEmail}, left)

	requireErased(t, cortex, theo)
	require.Zero(t, cortex.Count(facts.Identity, "attributes"))
}

func TestTheCRMGetsTheSocialNameAndTheGuardianAndAdsGetNoGuardian(t *testing.T) {
	t.Parallel()
	cortex := startAdvertiser(t)
	crm := cortex.ConnectCRM(nil)
	browser := cortex.NewBrowser()
	browser.Consent = granted
	browser.Visit("/?fbclid=her-fbclid&ttclid=her-ttclid")
	form := childOfCarla("Theo Maia")
	form["Nome social"] = "Thea Maia"
	thea := browser.Submit(form).PersonID

	require.JSONEq(t, `{
		"contact": {"name": "Thea Maia", "emails": [], "phones": [], "cpf": "", "birth_date": ""},
		"guardian": {"names": ["Carla Maia"], "emails": ["carla.m@example.com"], "phones": ["+5541991233014"]}
	}`, crm.Received(1)[0].Get("data.{contact,guardian}").Raw)
	unsent := strings.Join([]string{
		hashed("theo"), hashed("carla"), hashed(carlasEmail), hashed("5541991233014"), hashed("+5541991233014"),
	}, "|")
	for kind, connector := range cortex.connectors {
		require.Equal(t, []string{outcome("LEAD", "DELIVERED", "")}, cortex.Deliveries(connector, 1), kind)
		require.NotRegexp(t, unsent, fmt.Sprint(cortex.servers[kind].Events()), kind)
	}
	require.Equal(t, hashed("thea"), cortex.servers["meta"].Events()[0].Get("user_data.fn").String())

	require.NotRegexp(t, "(?i)carla|3014", revealGuardian(cortex.Cortex, thea, "ADVERTISING").Body)
	require.Empty(t, peopleFound(cortex.Cortex, carlasEmail, "ADVERTISING"))
	id := made(cortex.Admin, `exportPeople(purpose: ADVERTISING, reason: "público")`)
	var file string
	teststack.Await(t, "the export", func() bool {
		file = cortex.Admin.Query(exportQuery, "id", id, "part", 0).Get("export.text").String()
		return file != ""
	})
	require.Contains(t, file, "Thea Maia")
	require.NotRegexp(t, "(?i)carla|3014|responsável", file)

	stored := cortex.Dump(facts.Identity) + cortex.Dump(facts.Tracking) + cortex.Dump(facts.Connectors)
	held := stored + cortex.Log.String()
	require.NotRegexp(t, "Carla Maia|carla\\.m|991233014|Thea Maia", held+decodeAll(held))
}

func TestAGuardianAndASocialNameAreReencrypted(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	form := childOfCarla("Theo Maia")
	form["Nome social"] = "Thea Maia"
	thea := cortex.Submit(form).PersonID
	before := revealGuardian(cortex, thea, "SUPPORT").Body

	keys := cortex.Settings.KeysDir
	for _, step := range []func(keyring.Purpose) (string, error){keys.Stage, keys.Promote} {
		_, err := step(keyring.Encryption)
		require.NoError(t, err)
	}
	require.NoError(t,
		admin.Reencrypt(t.Context(), cortex.Settings, reencrypt.DefaultBatch, func(reencrypt.Progress) {}),
	)

	current, err := keys.Prefix(keyring.Encryption)
	require.NoError(t, err)
	require.Equal(t, 5, cortex.Count(facts.Identity, `attributes WHERE substr(value_encrypted, 1, 5) = $1`, current))
	require.JSONEq(t, before, revealGuardian(cortex, thea, "SUPPORT").Body)
}

func TestAnImportedChildKeepsTheGuardiansContact(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)

	theo := importPerson(t, cortex, "Nome do aluno;Nome do responsável;E-mail do responsável;Celular do responsável\n"+
		"Theo Maia;Carla Maia;carla.m@example.com;41991233014\n", "Theo Maia")

	require.JSONEq(t,
		`[[], ["Carla Maia"], ["carla.m@example.com", "+5541991233014"]]`,
		revealGuardian(
			cortex,
			theo,
			"CONTACT",
		).Get("revealPerson.[contacts,guardian.names,guardian.contacts.#.value]").
			Raw,
	)
}
