package e2e_test

import (
	"encoding/base64"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/token"
	"cortex/tests/e2e"
)

// read is a query of one subgraph about one id, and something that only a rightful answer holds.
type read struct{ subgraph, query, id, secret string }

func readsOf(cortex *e2e.Cortex, ana e2e.Submission) []read {
	entity := func(name, fields string) string {
		return `query($id: ID!) { _entities(representations: [{__typename: "` + name + `", id: $id}]) { ... on ` +
			name + ` { ` + fields + ` } } }`
	}
	return []read{
		{facts.Tracking, `query($id: ID!) { lead(id: $id) { events { nodes { url } } } }`, ana.LeadID, "/inscricao"},
		{facts.Tracking, `query($id: ID!) { submission(id: $id) { fields { value } } }`, ana.ID, "Direito"},
		{facts.Tracking, entity("Lead", "events { nodes { url } }"), ana.LeadID, "/inscricao"},
		{
			facts.Tracking,
			entity("Person", "events { nodes { url } } submissions { nodes { url } }"),
			ana.PersonID,
			"/inscricao",
		},
		{facts.Identity, `query($id: ID!) { person(id: $id) { displayName } }`, ana.PersonID, "Ana Lima"},
		{facts.Identity, `query($id: ID!) { resolve(ref: $id) { personId } }`, ana.LeadID, ana.PersonID},
		{
			facts.Identity,
			`query($id: ID!) { revealPerson(ref: $id, purpose: CRM) { contacts { value } } }`,
			ana.PersonID,
			"ana@example.com",
		},
		{facts.Identity, entity("Person", "displayName status"), ana.PersonID, "Ana Lima"},
		{facts.Identity, entity("Person", "presences { service }"), ana.PersonID, "tracking"},
		{facts.Identity, entity("Submission", "match { signal }"), ana.ID, "none"},
		{facts.Tracking, entity("Submission", "url"), ana.ID, "/inscricao"},
		{facts.Institutional, entity("DigitalProperty", "name"), cortex.PropertyID.String(), "Vestibular"},
	}
}

func TestEachSubgraphChecksTheTokenItself(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	ana := cortex.Submit(Form{"name": "Ana Lima", "email": "ana@example.com", "curso": "Direito"})

	caller := token.Caller{
		ID:          uuid.New(),
		Tenant:      cortex.ID,
		Permissions: []string{"leads.list.read", "leads.contacts.reveal"},
	}
	signer, err := cortex.Settings.KeysDir.Signer()
	require.NoError(t, err)
	impostor, err := token.NewSigner(jose.JSONWebKeySet{Keys: []jose.JSONWebKey{token.NewKey()}})
	require.NoError(t, err)
	sign := func(by *token.Signer, caller token.Caller, at time.Time) string {
		signed, err := by.Sign(caller, at)
		require.NoError(t, err)
		return signed
	}
	later := time.Now().Add(time.Hour)
	good := strings.Split(sign(signer, caller, later), ".")
	others := strings.Split(sign(signer, token.Caller{Tenant: cortex.Other.ID}, later), ".")
	invalid := map[string]string{
		"none":     "",
		"expired":  sign(signer, caller, time.Now().Add(-token.Lifetime)),
		"forged":   sign(impostor, caller, later),
		"altered":  good[0] + "." + good[1] + "." + others[2],
		"unsigned": base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"none"}`)) + "." + good[1] + ".",
	}
	powerless := cortex.Bearer(sign(signer, token.Caller{Tenant: cortex.ID}, later))

	for _, r := range readsOf(cortex, ana) {
		url := cortex.System.Subgraphs[r.subgraph]
		require.Contains(t, cortex.Client.At(url).Query(r.query, "id", r.id).Body, r.secret)

		for name, bad := range invalid {
			answer := cortex.Bearer(bad).At(url).Try(r.query, "id", r.id)
			require.Equal(t, http.StatusUnauthorized, answer.Status, "%s token: %s", name, r.query)
			require.Equal(t, []string{"UNAUTHENTICATED"}, answer.Codes())
			require.NotContains(t, answer.Body, r.secret)
		}

		refused := powerless.At(url).Try(r.query, "id", r.id)
		require.Equal(t, []string{"FORBIDDEN"}, refused.Codes(), r.query)
		require.NotContains(t, refused.Body, r.secret)

		stranger := cortex.Other.Client.At(url)
		require.Equal(t, stranger.Query(r.query, "id", uuid.NewString()).Body, stranger.Query(r.query, "id", r.id).Body,
			"another tenant's id must look like an unknown one")
	}

	require.JSONEq(t,
		`{"leads": {"nodes": []}, "applicants": {"nodes": []}, "accessLog": {"nodes": []}}`,
		cortex.Other.Admin.Query(
			`{ leads { nodes { id } } applicants { nodes { id } } accessLog { nodes { id } } }`,
		).Raw,
	)
	require.Equal(t,
		[]string{"BAD_INPUT"},
		cortex.Client.Try(readsOf(cortex, ana)[2].query, "id", ana.LeadID).Codes()[:1],
		"the gateway has no _entities",
	)
}

func TestOnePersonInTwoTenantsIsTwoPeopleWithNothingInCommon(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	form := Form{"name": "Ana Lima", "email": "ana@example.com", "cpf": "529.982.247-25"}

	browser := cortex.NewBrowser()
	browser.KeepCookies = true
	here := browser.Submit(form)

	sameBrowser := cortex.Other.NewBrowser()
	sameBrowser.VisitorKey, sameBrowser.Header["Cookie"] = browser.VisitorKey, browser.Header["Cookie"]
	sent := sameBrowser.Post("/forms", Object{"client_event_id": uuid.New(), "fields": form, "tenant_id": cortex.ID})
	require.Equal(t, http.StatusOK, sent.Status)
	there := cortex.Other.Processed(sent.Get("submission_id").String())

	require.NotEqual(t, here.LeadID, there.LeadID)
	require.NotEqual(t, here.PersonID, there.PersonID)
	require.Empty(t, cortex.SQL(facts.Identity, `SELECT 1 FROM attributes GROUP BY value_hash HAVING count(*) > 1`))
	require.Empty(t,
		cortex.SQL(facts.Tracking, `SELECT 1 FROM lead_keys GROUP BY matching_key_hash HAVING count(*) > 1`),
	)
}

func TestAFactThatCrossesTenantsIsKeptAndNotApplied(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	ana := cortex.Submit(Form{"name": "Ana Lima", "email": "ana@example.com"})

	cortex.Publish(
		facts.IdentityExchange,
		cortex.Other,
		facts.PersonIdentified.With(facts.Identification{Links: facts.Links{
			Version: 1000,
			Leads: []facts.LeadLink{
				{LeadID: uuid.MustParse(ana.LeadID), People: []facts.Binding{{PersonID: uuid.New()}}},
			},
		}}),
	)

	require.Contains(t,
		string(teststack.Take(t, cortex.System.AMQP, facts.PeopleQueue.DeadLetters(), 1)[0].Body),
		ana.LeadID,
	)
	require.Equal(t, []string{ana.PersonID}, cortex.SQL(facts.Tracking, `SELECT person_id FROM leads`))

	// An operator who names another tenant's person learns only that there is none.
	theirs, id := cortex.Other.Submit(Form{"name": "Ana Lima"}), uuid.MustParse(ana.PersonID)
	for _, person := range []string{ana.PersonID, uuid.NewString()} {
		require.Equal(t,
			"not_found",
			cortex.Other.Command(`mergePeople(a: %q, b: %q, reason: "same name")`, theirs.PersonID, person),
		)
	}
	cortex.Publish(
		facts.OrderExchange,
		cortex.Other,
		facts.OrderApproved.With(facts.Order{Sale: facts.Sale{OrderID: "1"}, PersonID: id}),
	)
	cortex.Publish(
		facts.CRMExchange,
		cortex.Other,
		facts.CardCreated.With(
			facts.Card{CardRef: facts.CardRef{Card: "1"}, LeadID: uuid.MustParse(theirs.LeadID), PersonID: id},
		),
	)
	cortex.Publish(
		facts.TrackingExchange,
		cortex.Other,
		facts.LeadCreated.With(
			facts.NewLead{Subject: facts.About(uuid.MustParse(ana.LeadID), time.Now(), facts.Unanswered)},
		),
	)

	crossed := []broker.Queue{
		facts.PeopleQueue,
		facts.CommandsQueue,
		facts.EnrolmentsQueue,
		facts.ReferencesQueue,
		facts.LeadsQueue,
	}
	for _, queue := range crossed[1:] {
		teststack.Take(t, cortex.System.AMQP, queue.DeadLetters(), 1)
	}
	for _, queue := range crossed {
		metrics := e2e.Send(
			t,
			http.MethodGet,
			cortex.Settings.Services()[queue.Reader].BaseURL()+"/metrics",
			nil,
			nil,
		).Body
		require.Contains(t, metrics, `cortex_cross_tenant_facts_total{queue="`+queue.Name+`"} 1`)
	}
	require.Equal(t,
		len(crossed),
		strings.Count(cortex.Log.String(), `"level":"ERROR","msg":"fact moved to the dead-letter queue"`),
	)
	require.Zero(t,
		cortex.Count(
			facts.Identity,
			"people WHERE alias_of IS NOT NULL OR status <> 'identified'",
		)+cortex.Count(
			facts.Identity,
			"external_refs",
		),
	)
}

func TestAQueryThatForgetsItsTenantSeesNothing(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	ana := cortex.Submit(Form{"name": "Ana Lima", "email": "ana@example.com"})
	cortex.Admin.Query(revealQuery, "ref", ana.PersonID)

	for name, service := range cortex.Settings.Services() {
		// Every table that has a tenant, and that the service can touch at all.
		const reachable = `SELECT relname FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
			AND attname = 'tenant_id'
			WHERE relkind IN ('r', 'p', 'v') AND has_table_privilege($1::text, c.oid, 'SELECT, INSERT, UPDATE, DELETE')`
		require.Empty(t,
			cortex.SQL(name, reachable+` AND NOT (relrowsecurity AND relforcerowsecurity)`, "cortex_"+name),
		)

		db, err := postgres.Open(t.Context(), service.DatabaseURL, name)
		require.NoError(t, err)
		t.Cleanup(db.Close)
		visible := func(tenant uuid.UUID) (rows int64) {
			require.NoError(t, db.InTenant(t.Context(), tenant, func(tx *postgres.Tx) error {
				for _, table := range cortex.SQL(name, reachable+` AND has_table_privilege($1::text, c.oid, 'SELECT')`,
					"cortex_"+name) {
					count, err := tx.NewSelect().Table(table).Where("tenant_id = ?", cortex.ID).Count(t.Context())
					require.NoError(t, err)
					rows += count
				}
				return nil
			}))
			return rows
		}
		require.Positive(t, visible(cortex.ID))
		require.Zero(t, visible(cortex.Other.ID))
		require.Zero(t, visible(uuid.Nil))
	}
}

func TestAServiceCannotUseAnothersDatabaseOrQueue(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	services := cortex.Settings.Services()

	for _, name := range slices.Sorted(maps.Keys(services)) {
		require.Equal(t, []string{name}, cortex.SQL(name, `
			SELECT rolname FROM pg_roles WHERE rolname IN ('tracking', 'identity', 'institutional', 'connectors')
			AND has_database_privilege(oid, current_database(), 'CONNECT')`))

		for _, queue := range facts.Topology.Queues {
			_, _, err := teststack.Channel(t, services[name].BrokerURL).Get(queue.DeadLetters(), true)
			require.Equal(t, queue.Reader == name, err == nil, "%s reading %s: %v", name, queue.Name, err)
		}
	}

	// Under a superuser, row-level security would silently not apply.
	db, err := postgres.Open(t.Context(), cortex.System.Databases[facts.Tracking], facts.Tracking)
	require.NoError(t, err)
	t.Cleanup(db.Close)
	require.ErrorContains(t, db.Ping(t.Context()), "bypasses row-level security")
}
