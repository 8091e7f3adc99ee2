package e2e_test

import (
	"fmt"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/app"
	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/identity/accesslog"
	"cortex/internal/identity/directory"
	"cortex/internal/identity/identify"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/token"
	"cortex/internal/shared/pii"
	"cortex/internal/shared/sealing"
	"cortex/tests/e2e"
)

const revealQuery = `query($ref: ID!) {
	revealPerson(ref: $ref, purpose: ENROLLMENT) {
		name birthDate consentState contacts { kind value } documents { kind value valid disputed }
	}
}`

func TestRevealGivesOnePersonAndLeavesAnAuditRow(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	ana := cortex.Submit(Form{
		"Nome completo": "Ana Souza Lima", "E-mail": " Ana@Example.com ", "Seu WhatsApp": "(41) 98765-4321",
		"CPF": "529.982.247-25", "birth_date": "14/03/2006",
	})
	bruno := cortex.Submit(Form{"name": "Bruno Lima", "email": "bruno@example.com"})
	const accessLog = `query($id: ID) { accessLog(personId: $id) { nodes { actorName purpose fields personCount } } }`

	require.Equal(t, []string{"FORBIDDEN"}, cortex.Viewer.Try(revealQuery, "ref", ana.PersonID).Codes())
	twice := cortex.Admin.Try(`query($a: ID!, $b: ID!) { a: revealPerson(ref: $a, purpose: CRM) { name } ...second }
		fragment second on Query { b: revealPerson(ref: $b, purpose: CRM) { name } }`, "a", ana.PersonID, "b",
		bruno.PersonID)
	require.Contains(t, twice.Codes(), "LIMIT_EXCEEDED")
	require.NotContains(t, twice.Body, "Lima")
	require.Zero(t, cortex.Count(facts.Identity, "pii_access_log"))

	for _, ref := range []string{ana.PersonID, ana.LeadID} {
		require.JSONEq(t, `{
			"name": "Ana Souza Lima", "birthDate": "2006-03-14", "consentState": "ABSENT",
			"contacts": [{"kind": "EMAIL", "value": "ana@example.com"}, {"kind": "PHONE", "value": "+5541987654321"}],
			"documents": [{"kind": "CPF", "value": "52998224725", "valid": true, "disputed": false}]
		}`, cortex.Client.Query(revealQuery, "ref", ref).Get("revealPerson").Raw)
	}

	hers := cortex.Admin.Query(accessLog, "id", ana.PersonID)
	require.Len(t, hers.Strings("accessLog.nodes"), 2)
	require.JSONEq(t, `{
		"actorName": "Demo client", "purpose": "ENROLLMENT", "personCount": 1,
		"fields": ["birth_date", "cpf", "email", "name", "phone"]
	}`, hers.Get("accessLog.nodes.0").Raw)
	require.Empty(t, cortex.Admin.Query(accessLog, "id", bruno.PersonID).Strings("accessLog.nodes"))
	require.Equal(t, []string{"FORBIDDEN"}, cortex.Client.Try(accessLog).Codes())
}

func TestNothingIsRevealedIfTheAuditRowCannotBeCommitted(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	ana := cortex.Submit(Form{"name": "Ana Lima", "email": "ana@example.com"})
	cortex.SQL(
		facts.Identity,
		`CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''no room''; END'`,
	)
	cortex.SQL(facts.Identity, `CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON pii_access_log
		DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION fail()`)

	for _, query := range []string{revealQuery, `query($ref: ID!) { person(id: $ref) { displayName } }`} {
		answer := cortex.Admin.Try(query, "ref", ana.PersonID)
		require.Equal(t, []string{"INTERNAL"}, answer.Codes())
		require.NotContains(t, answer.Body, "Ana")
		require.NotContains(t, answer.Body, "no room")
	}
}

func TestResolveSaysWhatAnIDStandsForWithoutAnAuditRow(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	resolve := func(ref string) string {
		return cortex.Viewer.Query(`query($ref: ID!) { resolve(ref: $ref) { state personId status } }`, "ref", ref).
			Get("resolve").
			Raw
	}
	browser := cortex.NewBrowser()
	browser.Visit("/")
	lead := cortex.Viewer.Query(`{ leads { nodes { id } } }`).Get("leads.nodes.0.id").String()

	teststack.Await(t, "the lead's birth to reach identity", func() bool { return resolve(lead) != "null" })
	require.JSONEq(t, `{"state": "ANONYMOUS", "personId": null, "status": null}`, resolve(lead))
	require.Zero(t, cortex.Count(facts.Identity, "people"))
	require.Equal(t,
		1,
		cortex.Count(
			facts.Identity,
			"lead_registry WHERE lead_id = $1 AND matching_key_hash IS NOT NULL AND consent_state = 'absent'",
			lead,
		),
	)
	require.Equal(t, "null", cortex.Admin.Query(revealQuery, "ref", lead).Get("revealPerson").Raw)

	ana := browser.Submit(Form{"name": "Ana Lima", "email": "ana@example.com"})
	require.EqualValues(t, 7, uuid.MustParse(ana.PersonID).Version())
	for _, ref := range []string{lead, ana.PersonID} {
		require.JSONEq(t, `{"state": "PERSON", "personId": "`+ana.PersonID+`", "status": "IDENTIFIED"}`, resolve(ref))
	}
	require.Equal(t, "null", resolve(uuid.NewString()))
	require.Zero(t, cortex.Count(facts.Identity, "pii_access_log"))
}

func TestSearchIsExactOnIdentifiersByWordOnNamesAndAlwaysAudited(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	const find = `query($term: String!) { findPeople(term: $term) { id } }`
	ana := cortex.Submit(
		Form{"name": "Ana Conceição Lima", "email": "ana@example.com", "phone": "41 98765-4321", "cpf": "52998224725"},
	).PersonID
	bruno := cortex.Submit(Form{"name": "Bruno Lima"}).PersonID
	// Bruno has since given his name 250 times, so Ana's is on the third page of Limas.
	cortex.SQL(facts.Identity, `
		WITH copies AS (
			INSERT INTO attributes (id, tenant_id, person_id, submission_id, kind, value_encrypted, value_hash,
			country, acquisition_mode,
				is_valid, is_placeholder, is_listed, is_one_word, is_disputed, bound_at)
			SELECT overlay(gen_random_uuid()::text PLACING 'f'
			FROM 1)::uuid, tenant_id, person_id, submission_id, kind, value_encrypted, value_hash, country,
			acquisition_mode,
				is_valid, is_placeholder, is_listed, is_one_word, is_disputed, bound_at
			FROM attributes, generate_series(1, 250) WHERE person_id = $1 RETURNING id
		)
		INSERT INTO name_keys SELECT k.tenant_id, hash, copies.id FROM copies, name_keys k
		JOIN attributes a ON a.id = attribute_id WHERE person_id = $1`, bruno)

	searches := map[string][]string{
		" ANA@example.com": {
			ana,
		},
		"+55 (41) 98765 4321": {ana},
		"529.982.247-25":      {ana},
		"lima conceicao":      {ana},
		"LIMA":                {ana, bruno},
		"Lim":                 {},
		"ana@example":         {},
		"Bruno Conceição":     {},
		"98765":               {},
		"":                    {},
		"\x00'":               {},
	}
	for term, want := range searches {
		require.ElementsMatch(t, want, cortex.Client.Query(find, "term", term).Strings("findPeople.#.id"), term)
	}
	require.Empty(t, cortex.Other.Admin.Query(find, "term", "Lima").Strings("findPeople"))
	require.Equal(t, []string{"FORBIDDEN"}, cortex.Viewer.Try(find, "term", "Lima").Codes())
	require.Equal(t, len(searches), cortex.Count(facts.Identity, "pii_access_log WHERE operation = 'search'"))
	require.Equal(t, 5, cortex.Count(facts.Identity, "pii_access_subjects WHERE person_id = $1", ana))
}

func TestAMobileIsFoundWithOrWithoutItsNinthDigitExceptToActOnItsOwner(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	old := cortex.Submit(Form{"name": "Ana Lima", "phone": "41 8877-9900"}).PersonID
	current := cortex.Submit(Form{"name": "Rui Prado", "phone": "11 97766-5511"}).PersonID
	cortex.Submit(Form{"name": "Bia Luz", "phone": "41 3877-9900"})
	find := func(term, purpose string) []string {
		const query = `query($term: String!, $purpose: Purpose!) { findPeople(term: $term, purpose: $purpose) { id } }`
		return cortex.Admin.Query(query, "term", term, "purpose", purpose).Strings("findPeople.#.id")
	}

	require.Equal(t, []string{old}, find("41 98877-9900", "CONTACT"))
	require.Equal(t, []string{current}, find("+55 (11) 7766-5511", "MERGE_REVIEW"))
	require.Empty(t, find("41 93877-9900", "CONTACT"), "a landline never had a ninth digit")
	require.Empty(t, find("11 98877-9900", "CONTACT"))
	for _, purpose := range []string{"ERASURE", "SUBJECT_ACCESS"} {
		require.Empty(t, find("41 98877-9900", purpose))
		require.Equal(t, []string{old}, find("41 8877-9900", purpose))
	}
}

func TestASearchReadsPastSomebodyWhoGaveTheNameManyTimes(t *testing.T) {
	t.Parallel()
	w := &world{t: t, store: newStore(t), tenant: ids.New()}
	ana, sent := w.arrive(receive(ids.New()), Form{"name": "Ana Lima"}), receive(ids.New())
	spellings := make([]pii.Field, 250) // more than two of the search's pages
	for i := range spellings {
		spellings[i] = pii.Field{Kind: pii.Name, Value: pii.Text(fmt.Sprintf("Bruno %c%c Lima", 'a'+i/26, 'a'+i%26))}
	}
	form := identify.Form{EventID: ids.New(), Sent: sent, Fields: spellings, Mode: sealing.Declared}
	require.NoError(t, identify.Forms(t.Context(), w.store, w.tenant, form))

	caller := token.Caller{Tenant: w.tenant, Permissions: []string{directory.RevealPermission}}
	found, err := directory.Directory{
		DB:    w.store.DB,
		Vault: w.store.Vault,
	}.Find(
		t.Context(),
		caller,
		accesslog.MergeReview,
		"Lima",
	)

	require.NoError(t, err)
	require.Len(t, found, 2)
	require.Contains(t, found, ana)
}

func TestEachCallerHasAnHourlyBudgetOfRevealsAndAProgramCanBeGrantedMore(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t, func(settings *app.Settings) { settings.RevealBudget = 3 })
	ana := cortex.Submit(Form{"name": "Ana Lima"})
	revealed := func(client *e2e.Client) (count int) {
		for _, answer := range e2e.Together(6,
			func(int) e2e.Response { return client.Try(revealQuery, "ref", ana.PersonID) }) {
			if len(answer.Codes()) == 0 {
				count++
			} else {
				require.Equal(t, []string{"LIMIT_EXCEEDED"}, answer.Codes())
			}
		}
		return count
	}

	require.Equal(t, 3, revealed(cortex.Admin))
	require.Equal(t, 3, revealed(cortex.Client))
	account := cortex.Admin.Query(`{ serviceAccounts { id } }`).Get("serviceAccounts.0.id").String()
	cortex.Admin.Query(
		`mutation($id: ID!) { grantRevealBudget(id: $id, version: 1, perHour: 5) { version } }`,
		"id",
		account,
	)
	require.Equal(t, 2, revealed(cortex.Client))

	// Only a superuser, by turning triggers off, can age the log.
	cortex.SQL(
		facts.Identity,
		`SET LOCAL session_replication_role = replica; UPDATE pii_access_log SET created_at = now() - interval `+
			`'61 minutes'`,
	)
	require.Equal(t, 3, revealed(cortex.Admin))
}
