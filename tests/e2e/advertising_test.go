package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/tests/e2e"
)

// submitEachAnswer makes four people of one surname, and returns their ids by given name.
func submitEachAnswer(cortex *e2e.Cortex) map[string]string {
	people := map[string]string{}
	for name, ads := range map[string]string{"Gil": "granted", "Gal": "granted", "Dora": "denied", "Abel": "absent"} {
		people[name] = submitWithAds(cortex.NewBrowser(), ads, Form{"name": name + " Lima"}).PersonID
	}
	return people
}

func TestAnExportForAdvertisingHasOnlyThoseWhoGrantAdsWhenItIsDownloaded(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	people := submitEachAnswer(cortex)
	id := made(cortex.Admin, `exportPeople(purpose: ADVERTISING, reason: "público")`)
	read := func() e2e.Response {
		return cortex.Admin.Query(`query($id: ID!) { export(id: $id) { ready people rows leftOut text } }`, "id", id)
	}
	teststack.Await(t, "the export", func() bool { return read().Get("export.ready").Bool() })
	require.JSONEq(t, `[2, 2, 2]`, read().Get("export.[people,rows,leftOut]").Raw)
	require.Equal(t, 2, cortex.Count(facts.Identity, "export_rows"))

	require.Empty(t, cortex.Command(`withdrawConsent(personId: %q, parts: [ADS], reason: "pediu")`, people["Gal"]))

	part := read()
	require.JSONEq(t, `[1, 1, 3]`, part.Get("export.[people,rows,leftOut]").Raw)
	require.Contains(t, part.Body, "Gil Lima")
	require.NotRegexp(t, "Gal |Dora |Abel ", part.Body)
	require.ElementsMatch(t, []string{people["Gil"], people["Gal"]}, cortex.SQL(facts.Identity, `
		SELECT DISTINCT person_id FROM pii_access_subjects
		WHERE access_id IN (SELECT id FROM pii_access_log WHERE purpose = 'advertising')`))
	require.Contains(t, download(t, cortex.Tenant, `{}`), "Dora Lima", "other purposes need no consent to ads")
}

func TestNoReadForAdvertisingGivesTheDataOfSomebodyWhoHasNotGrantedAds(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	people := submitEachAnswer(cortex)

	read := cortex.Admin.Query(`{
		findPeople(term: "Lima", purpose: ADVERTISING) { id }
		applicants { nodes { displayName(purpose: ADVERTISING) } }
	}`)
	require.ElementsMatch(t, []string{people["Gil"], people["Gal"]}, read.Strings("findPeople.#.id"))
	require.ElementsMatch(t, []string{"Gil Lima", "Gal Lima", "", ""}, read.Strings("applicants.nodes.#.displayName"))

	const reveal = `query($id: ID!) { revealPerson(ref: $id, purpose: ADVERTISING) { name } }`
	require.Equal(t, "Gil Lima", cortex.Admin.Query(reveal, "id", people["Gil"]).Get("revealPerson.name").String())
	for _, name := range []string{"Dora", "Abel"} {
		refused := cortex.Admin.Try(reveal, "id", people[name])
		require.JSONEq(t, `["FORBIDDEN", "no_ads_consent"]`, refused.Get("errors.0.extensions.[code,reason]").Raw)
		require.NotContains(t, refused.Body, name)
	}
}
