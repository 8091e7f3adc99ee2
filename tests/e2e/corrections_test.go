package e2e_test

import (
	"net/url"
	"slices"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/internal/identity/corrections"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
	"cortex/tests/e2e"
)

func TestAFormWithTwoNamesBridgesNoSiblings(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	ana := cortex.Submit(Form{"name": "Ana Souza Lima", "email": "mae@example.com"})
	bruno := cortex.Submit(Form{"name": "Bruno Souza Lima", "email": "mae@example.com", "cpf": "529.982.247-25"})

	cortex.Submit(
		Form{
			"name":  []string{"Ana Souza Lima", "Bruno Souza Lima"},
			"email": "mae@example.com",
			"cpf":   "529.982.247-25",
		},
	)
	require.Equal(t, []string{ana.PersonID, bruno.PersonID}, []string{personOf(cortex, ana), personOf(cortex, bruno)})
}

func TestTwoPeopleCannotBothCompleteOneSubmission(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	browser, id := cortex.NewBrowser(), uuid.NewString()
	hook := func(name string) string {
		fields := url.Values{
			"Nome":       {name},
			"E-mail":     {"mae@example.com"},
			"cortex_ref": {browser.VisitorKey + "." + id},
		}
		return cortex.Hook(urlencoded, fields.Encode()).Get("submission_id").String()
	}
	first := browser.Post("/forms", Object{"client_event_id": id, "fields": Form{"email": "mae@example.com"}}).
		Get("submission_id").
		String()

	require.Equal(t, first, hook("Ana Lima"))
	second := hook("Bruno Lima")
	require.NotEqual(t, first, second)
	require.Equal(t, []string{first, second}, []string{hook("Ana Lima"), hook("Bruno Lima")})
}

func TestAnUnmergeMatchesAgainWhoeverWasMergedInSince(t *testing.T) {
	t.Parallel()
	store := newStore(t)
	for name, c := range map[string]struct {
		// third is her place among the three, by age. Her second form gives the e-mail of one of the other two, from
		// that one's browser.
		third int
		email string
	}{
		"a newcomer, through who leaves": {2, "b@example.com"},
		"a newcomer, through who stays":  {2, "a@example.com"},
		"the oldest, through who leaves": {0, "b@example.com"},
		"the oldest, through who stays":  {0, "a@example.com"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := &world{t: t, store: store, tenant: ids.New()}
			const cpf = "529.982.247-25"
			personOf, leadOf := map[string]uuid.UUID{}, map[string]uuid.UUID{}
			for _, value := range slices.Insert([]string{"a@example.com", "b@example.com"}, c.third, cpf) {
				field := map[bool]string{true: "cpf", false: "email"}[value == cpf]
				leadOf[value] = ids.New()
				personOf[value] = w.arrive(receive(leadOf[value]), Form{"name": "Ana Lima", field: value})
			}
			require.True(t,
				applyCommand(
					w,
					corrections.Merge,
					facts.Merge{A: personOf["a@example.com"], B: personOf["b@example.com"]},
				),
			)
			merge := w.ids(standing)[0]
			w.arrive(receive(leadOf[c.email]), Form{"name": "Ana Lima", "cpf": cpf, "email": c.email})
			const living = `SELECT id FROM people WHERE alias_of IS NULL`
			require.Len(t, w.ids(living), 1)

			require.True(t, applyCommand(w, corrections.Unmerge, facts.Unmerge{MergeID: merge}))

			require.Len(t, w.ids(living), 2)
			require.Equal(t, w.ids(`SELECT survivor(?)`, personOf[c.email]), w.ids(`SELECT survivor(?)`, personOf[cpf]))
			require.Len(t,
				w.ids(standing+` AND kind = 'merge' AND command_id IS NULL`),
				1,
				"that merge is the matcher's",
			)
			require.Empty(t, w.ids(pendingPair))
			require.Empty(t,
				w.ids(`SELECT lead_id FROM lead_registry WHERE is_shared`),
				"each browser still has one person",
			)
			w.checkInvariants()
		})
	}
}

func TestALaterFormReplacesNeitherTheShownNameNorTheFirstContact(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	bia := cortex.Submit(Form{"name": "Bia", "email": "bia@example.com"})
	cortex.Submit(Form{"name": "Bia Nunes", "email": "bia@example.com"})
	cortex.Submit(
		Form{"name": "Bia Nunes desistiu", "email": []string{"bia@example.com", "a.much.longer.one@example.com"}},
	)

	require.JSONEq(t,
		`["Bia Nunes", ["bia@example.com", "a.much.longer.one@example.com"]]`,
		cortex.Admin.Query(`query($id: ID!) {
		person(id: $id) { displayName } revealPerson(ref: $id, purpose: CRM) { contacts { value } }
	}`, "id", bia.PersonID).Get("[person.displayName,revealPerson.contacts.#.value]").Raw,
	)
}

func TestADoubtGoesWithTheValueThatItRestedOn(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	const list = `changeMatchingWeights(version: %d, placeholders: [%s], reason: "x")`
	rita := cortex.Submit(Form{"name": "Rita Lima", "email": "rita@example.com"})
	cortex.Submit(Form{"name": "Bruno Lima", "email": "rita@example.com"})

	require.Empty(t, cortex.Command(list, 1, `"rita@example.com"`))
	require.Empty(t, cortex.Candidates("PENDING"))
	require.Empty(t, cortex.Command(list, 2, ""))
	require.Equal(t,
		rita.PersonID,
		cortex.Submit(Form{"name": "Rita Souza Lima", "email": "rita@example.com"}).PersonID,
	)
	require.Len(t, cortex.Candidates("PENDING"), 1)

	email := cortex.SQL(facts.Identity, `SELECT id FROM attributes WHERE submission_id = $1 AND kind = 'email'`,
		rita.ID)[0]
	require.Empty(t, cortex.Command(`removeAttribute(id: %q, reason: "x")`, email))
	require.Empty(t, cortex.Candidates("PENDING"))
}

func TestNoCommandReachesAnotherTenantsPeople(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	ana := cortex.Submit(Form{"name": "Ana Lima", "email": "mae@example.com"})
	cortex.Submit(Form{"name": "Ana Souza Lima", "email": "mae@example.com"})
	bruno := cortex.Submit(Form{"name": "Bruno Lima", "email": "mae@example.com"})
	before := whole(cortex, ana.PersonID)

	for command, id := range map[string]string{
		`resolveMergeCandidate(id: %q, decision: APPROVED, reason: "x")`: cortex.Candidates("PENDING")[0].
			Get("id").String(),
		`mergePeople(a: %q, b: "` + bruno.PersonID + `", reason: "x")`: ana.PersonID,
		`unmergePeople(mergeId: %q, reason: "x")`:                      lastMerge(cortex, ana.PersonID),
		`detachSubmission(id: %q, reason: "x")`:                        ana.ID,
		`removeAttribute(id: %q, reason: "x")`: cortex.SQL(facts.Identity, `SELECT id
			FROM attributes ORDER BY id`)[0],
	} {
		require.Equal(t, "not_found", cortex.Other.Command(command, id), command)
	}
	require.Equal(t, before, whole(cortex, ana.PersonID))
}

func TestTheDatabaseItselfKeepsADocumentToOneHolderAndLineageAsItWasWritten(t *testing.T) {
	t.Parallel()
	w := &world{t: t, store: newStore(t), tenant: ids.New()}
	for _, name := range []string{"Ana Lima", "Ana Souza Lima", "Bruno Lima"} {
		w.arrive(receive(ids.New()), Form{"name": name, "cpf": "529.982.247-25"})
	}
	require.Len(t, w.ids(`SELECT id FROM person_merges WHERE source_event_id <> ?`, uuid.Nil), 1)

	for statement, refusal := range map[string]string{
		`UPDATE attributes SET is_disputed = false`: "ux_attributes__one_holder_per_document",
		`UPDATE person_merges SET confidence = 1`:   "permission denied",
		`DELETE FROM person_merges`:                 "permission denied",
	} {
		require.ErrorContains(t, w.store.DB.InTenant(t.Context(), w.tenant, func(tx *postgres.Tx) error {
			_, err := tx.ExecContext(t.Context(), statement)
			return err
		}), refusal)
	}
}
