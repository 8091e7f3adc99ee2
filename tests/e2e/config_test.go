package e2e_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/admin"
	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/institutional/versioned"
	"cortex/tests/e2e"
)

func awaitStatus(t *testing.T, status int, send func() e2e.Response) {
	t.Helper()
	teststack.Await(t, http.StatusText(status), func() bool { return send().Status == status })
}

func TestATenantsChangeIsAVersionedFact(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	published := cortex.Subscribe(facts.InstitutionalExchange, "institutional.tenant.updated")
	const update = `updateTenant(version: 1, name: "Faculdade Poente", timeZone: %q)`

	require.Equal(t, "BAD_INPUT not_a_time_zone", refusal(cortex.Admin, update, "Brasília"))
	made(cortex.Admin, update, "America/Manaus")

	require.JSONEq(t, `["`+cortex.ID.String()+`", 2, {"name": "Faculdade Poente", "time_zone": "America/Manaus"}]`,
		published(1)[0].Get("data.[id,version,config]").Raw)
	require.Equal(t,
		[]string{"institutional.tenant.created", "institutional.tenant.updated"},
		cortex.SQL(
			facts.Institutional,
			`SELECT fact_type FROM revisions WHERE entity_id = $1 ORDER BY version`,
			cortex.ID,
		),
	)
}

func TestAPropertyIsVersionedAndReachesTheEdge(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	const update = `mutation($id: ID!, $version: Int!) {
		updateProperty(id: $id, version: $version, input: {name: "Pós", origins: ["https://new.example"]}) {
			history { version authorName snapshot }
		}
	}`

	created := cortex.Admin.Query(`mutation {
		p: createProperty(input: {name: " Pós ", origins: ["HTTPS://Pos.Example:443/inscricao?x=1"]}) {
		id origins keys { kind value } }
	}`)
	id := created.Get("p.id").String()
	require.Equal(t, []string{"https://pos.example"}, created.Strings("p.origins"))
	browser := cortex.NewBrowser()
	browser.WriteKey = created.Get(`p.keys.#(kind=="WRITE_KEY").value`).String()
	browser.Header.Set("Origin", "https://pos.example")
	visit := func() e2e.Response { return browser.Collect(browser.PageView("/")) }
	awaitStatus(t, http.StatusOK, visit)
	require.Equal(t, []string{"Pós"}, cortex.Viewer.Query(leadsQuery).Strings("leads.nodes.#.property.name"))

	require.Equal(t, []string{"FORBIDDEN"}, cortex.Viewer.Try(update, "id", id, "version", 1).Codes())
	require.Equal(t,
		[]string{"FORBIDDEN"},
		cortex.Viewer.Try(`{ leads { nodes { property { keys { value } } } } }`).Codes(),
	)
	require.Equal(t, []string{"BAD_INPUT"}, cortex.Other.Admin.Try(update, "id", id, "version", 1).Codes())
	require.JSONEq(t, `[
		{"version": 2, "authorName": "Administrator", "snapshot": {"name": "Pós", "origins": ["https://new.example"],
			"field_map": {}, "tools": [], "browser_purchase": "auto"}},
		{"version": 1, "authorName": "Administrator", "snapshot": {"name": "Pós", "origins": ["https://pos.example"],
			"field_map": {}, "tools": [], "browser_purchase": "auto"}}
	]`, cortex.Admin.Query(update, "id", id, "version", 1).Get("updateProperty.history").Raw)
	require.Equal(t, []string{"CONFLICT"}, cortex.Admin.Try(update, "id", id, "version", 1).Codes())
	awaitStatus(t, http.StatusForbidden, visit)

	browser.Header.Set("Origin", "https://new.example")
	browser.WriteKey = cortex.Admin.Query(`mutation($id: ID!) { issueKey(propertyId: $id, kind: WRITE_KEY) {
		value } }`, "id", id).
		Get("issueKey.value").
		String()
	awaitStatus(t, http.StatusOK, visit)
}

func TestABusinessKeyIsKeptOnceCataloguedAndOnlyInItsTenant(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	const create = `mutation($key: String!) { addCatalogEntry(catalog: BUSINESS_KEY, key: $key, label: "A label") {
		key } }`
	form := Form{"Cargo": "Analista"}

	require.Equal(t, []string{"BAD_INPUT"}, cortex.Admin.Try(create, "key", "cpf_aluno").Codes())
	require.Equal(t, []string{"CONFLICT"}, cortex.Admin.Try(create, "key", "Curso").Codes())
	cortex.Admin.Query(create, "key", "cargo")

	awaitStatus(t, http.StatusOK, func() e2e.Response { return cortex.NewBrowser().PostForm(form) })
	require.Equal(t, 1, cortex.Count(facts.Tracking, `submissions WHERE business_fields = '{"cargo": "Analista"}'`))
	require.Equal(t, http.StatusUnprocessableEntity, cortex.Other.NewBrowser().PostForm(form).Status)
	require.Equal(t,
		[]string{"cargo", "curso"},
		cortex.Admin.Query(`{ catalogEntries { key } }`).Strings("catalogEntries.#.key"),
	)
}

func TestTheMapOfACRMIsUnambiguousAndReachesAConsumer(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	published := cortex.Subscribe(facts.InstitutionalExchange, "institutional.pipeline.*")
	const create = `createPipeline(input: {name: %[1]q, externalId: %[1]q, lanes: [{name: "Novo", externalId: "N",` +
		` state: NEW} %[2]s]})`

	require.Equal(t,
		"BAD_INPUT lane_repeated",
		refusal(cortex.Admin, create, "Geral", `{name: "Outro", externalId: "n", state: NEW}`),
	)
	made(cortex.Admin, create, "Geral", "")
	require.Equal(t, "CONFLICT pipeline_condition_taken", refusal(cortex.Admin, create, "Polo", ""))

	require.JSONEq(t,
		`[1, "Geral", ["N"]]`,
		published(1)[0].Get("data.[version,config.name,config.lanes.#.external_id]").Raw,
	)
}

func TestTheReplicaKeepsTheHighestVersionAndCanBeRefilled(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	announce := func(tenant *e2e.Tenant, version int, origin string) {
		cortex.Publish(facts.InstitutionalExchange, tenant, facts.PropertyConfig.At(
			facts.Stamp{ID: tenant.PropertyID, Version: version}, facts.Property{Origins: []string{origin}}))
	}
	origins := func(tenant *e2e.Tenant) []string {
		return cortex.SQL(facts.Tracking, `SELECT unnest(origins) FROM properties WHERE id = $1`, tenant.PropertyID)
	}

	announce(cortex.Tenant, 9, "https://nine.example")
	announce(cortex.Tenant, 8, "https://eight.example")
	announce(cortex.Other, 3, "https://last.example")
	teststack.Await(t, "the last fact", func() bool { return origins(cortex.Other)[0] == "https://last.example" })
	require.Equal(t, []string{"https://nine.example"}, origins(cortex.Tenant))

	cortex.SQL(facts.Tracking, `TRUNCATE properties, ingest_keys, catalog_entries`)
	require.NoError(t, admin.Configure(t.Context(), cortex.Settings, func(store versioned.Store) error {
		_, err := store.Republish(t.Context(), cortex.ID)
		return err
	}))
	teststack.Await(t, "the copy", func() bool { return cortex.Count(facts.Tracking, "ingest_keys") == 2 })
	require.Equal(t, []string{cortex.Origin}, origins(cortex.Tenant))
	require.Equal(t, 1, cortex.Count(facts.Tracking, "catalog_entries"))
}
