package e2e_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"cortex/internal/identity/identify"
	"cortex/internal/identity/matching"
	"cortex/internal/identity/mergecandidate"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/words"
	"cortex/internal/shared/sealing"
	"cortex/tests/e2e"
)

const (
	familyPhone     = "41 98765-0101"
	rejectRelatives = `rejectRelatives(candidateIds: %s, reason: "One family")`
)

func jsonList(values ...string) string {
	encoded, _ := json.Marshal(append([]string{}, values...))
	return string(encoded)
}

func households(as *e2e.Tenant) []gjson.Result {
	return as.Admin.Query(`{ households { nodes { id candidateCount candidates { id kind } } } }`).
		Get("households.nodes").Array()
}

func pairsIn(household gjson.Result) (pairs []string) {
	for _, id := range household.Get("candidates.#.id").Array() {
		pairs = append(pairs, id.String())
	}
	return pairs
}

// eachPage follows a connection one node at a time.
func eachPage(cortex *e2e.Cortex, field, selection string) (nodes []string) {
	query := fmt.Sprintf(`query($after: String) {
		page: %s first: 1, after: $after) { nodes { %s } pageInfo { hasNextPage endCursor } } }`, field, selection)
	answer := cortex.Admin.Query(query)
	for {
		nodes = append(nodes, answer.Get("page.nodes.0").Raw)
		if !answer.Get("page.pageInfo.hasNextPage").Bool() {
			return nodes
		}
		answer = cortex.Admin.Query(query, "after", answer.Get("page.pageInfo.endCursor").String())
	}
}

func TestTheQueueIsRankedInTwoListsAndFollowsNewEvidence(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	for _, form := range []Form{
		{"name": "Paulo Melo", "phone": "41 98765-0102", "email": "paulo@example.com", "birth_date": "1970-01-05"},
		{"name": "Paulo Melo", "phone": "41 98765-0102", "email": "melo@example.com", "cpf": "529.982.247-25"},
		{"name": "Fernanda Reis", "birth_date": "2001-02-03"},
		{"name": "Fernnda Reis", "birth_date": "2001-02-03"},
		{"name": "Ana Lima", "phone": familyPhone},
		{"name": "Bruno Lima", "phone": familyPhone},
	} {
		cortex.Submit(form)
	}
	list := func(kind string) []string {
		return eachPage(cortex, "mergeCandidates(kind: "+kind+",", "signal score clues")
	}
	const nearMiss = `{"signal":"similar_name_and_birth_date","score":4,"clues":["NAME_MISTYPED","SAME_BIRTH_DATE"]}`
	const siblings = `{"signal":"shared_contact","score":-3,"clues":["NAMES_DIFFER","SAME_CONTACT"]}`

	require.Equal(t,
		[]string{`{"signal":"shared_contact","score":5,"clues":["NAMES_AGREE","SAME_CONTACT"]}`, nearMiss},
		list("SAME_PERSON"))
	require.Equal(t, []string{siblings}, list("RELATIVES"))

	// The two Paulos turn out to have their own documents and birth dates.
	cortex.Submit(Form{"name": "Paulo Melo", "email": "paulo@example.com", "cpf": "111.444.777-35"})
	cortex.Submit(Form{"name": "Paulo Melo", "email": "melo@example.com", "birth_date": "2006-03-14"})
	require.Equal(t, []string{nearMiss}, list("SAME_PERSON"))
	require.JSONEq(t, siblings, list("RELATIVES")[1])
	require.Len(t, eachPage(cortex, "households(", "id"), 2)

	const size = `{ mergeQueueSize { samePerson relatives } }`
	require.JSONEq(t, `{"samePerson": 1, "relatives": 2}`, cortex.Admin.Query(size).Get("mergeQueueSize").Raw)
	require.JSONEq(t, `{"samePerson": 0, "relatives": 0}`, cortex.Other.Admin.Query(size).Get("mergeQueueSize").Raw)
	require.Equal(t, []string{"BAD_INPUT"},
		cortex.Admin.Try(`{ mergeCandidates(status: MERGED, kind: RELATIVES) { nodes { id } } }`).Codes())
}

func TestTwoHouseholdsBecomeOneThroughAFormOrAMerge(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	cortex.Submit(Form{"name": "Ana Lima", "phone": familyPhone})
	bruno := cortex.Submit(Form{"name": "Bruno Lima", "phone": familyPhone})
	cortex.Submit(Form{"name": "Caio Lima", "email": familyEmail})
	cortex.Submit(Form{"name": "Davi Lima", "email": familyEmail})
	other := cortex.Submit(Form{"name": "Bruno Souza Lima", "email": "souza@example.com"})
	cortex.Submit(Form{"name": "Rita Souza", "email": "souza@example.com"})
	require.Len(t, households(cortex.Tenant), 3)

	cortex.Submit(Form{"name": "Marta Lima", "phone": familyPhone, "email": familyEmail})
	require.Equal(t, []string{`{"candidateCount":1}`, `{"candidateCount":6}`},
		eachPage(cortex, "households(", "candidateCount"))

	require.Empty(t, cortex.Command(`mergePeople(a: %q, b: %q, reason: "x")`, bruno.PersonID, other.PersonID))
	require.Equal(t, []string{`{"candidateCount":7}`}, eachPage(cortex, "households(", "candidateCount"))
}

func TestRelativesAreRejectedTogetherButOnlyThoseThatWereNamed(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	var ana string
	for _, name := range []string{"Caio Lima", "Bruno Lima", "Ana Lima"} {
		ana = cortex.Submit(Form{"name": name, "phone": familyPhone}).PersonID
	}
	seen := pairsIn(households(cortex.Tenant)[0])
	require.Len(t, seen, 3)
	cortex.Submit(Form{"name": "Ana Souza Lima", "phone": familyPhone})
	duplicate := cortex.Admin.Query(`{ mergeCandidates(kind: SAME_PERSON) { nodes { id } } }`).
		Get("mergeCandidates.nodes.0.id").String()

	mutation := func(pairs ...string) string {
		return `mutation { ` + fmt.Sprintf(rejectRelatives, jsonList(pairs...)) + ` { id } }`
	}
	require.Equal(t, []string{"FORBIDDEN"}, cortex.Client.Try(mutation(seen...)).Codes())
	require.Equal(t, []string{"BAD_INPUT"}, cortex.Admin.Try(mutation()).Codes())
	require.Equal(t, []string{"LIMIT_EXCEEDED"}, cortex.Admin.Try(mutation(slices.Repeat(seen[:1], 201)...)).Codes())
	require.Equal(t, "not_relatives", cortex.Command(rejectRelatives, jsonList(seen[0], duplicate)))
	require.Equal(t, "not_found", cortex.Command(rejectRelatives, jsonList(seen[0], ids.New().String())))
	require.Empty(t, cortex.Candidates("REJECTED"), "a refusal changes nothing")

	require.Empty(t, cortex.Command(rejectRelatives, jsonList(slices.Concat(seen, seen)...)))
	rejected := cortex.Candidates("REJECTED")
	require.Len(t, rejected, 3)
	for _, pair := range rejected {
		require.Contains(t, seen, pair.Get("id").String())
		require.JSONEq(t, `{"actorName": "Administrator", "reason": "One family"}`, pair.Get("ruling").Raw)
	}
	log := cortex.Admin.Query(`query($id: ID) { accessLog(personId: $id) { nodes { operation purpose personCount } } }`,
		"id", ana)
	require.JSONEq(t, `[{"operation": "CHANGE", "purpose": "MERGE_REVIEW", "personCount": 3}]`,
		log.Get(`accessLog.nodes.#(operation=="CHANGE")#`).Raw)

	unseen := pairsIn(households(cortex.Tenant)[0])
	require.Len(t, unseen, 2)
	require.Equal(t, "already_resolved", cortex.Command(rejectRelatives, jsonList(unseen[0], seen[0])))
	require.Len(t, cortex.Candidates("PENDING"), 3)
}

func TestAnotherTenantCannotSeeOrRejectAHousehold(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	cortex.Submit(Form{"name": "Ana Lima", "phone": familyPhone})
	cortex.Submit(Form{"name": "Bruno Lima", "phone": familyPhone})
	pair := pairsIn(households(cortex.Tenant)[0])[0]

	require.Empty(t, households(cortex.Other))
	const byID = `query($id: ID!) { mergeCandidate(id: $id) { status } }`
	require.Equal(t, "null", cortex.Other.Admin.Query(byID, "id", pair).Get("mergeCandidate").Raw)
	require.Equal(t, "not_found", cortex.Other.Command(rejectRelatives, jsonList(pair)))
	require.Equal(t, "PENDING", cortex.Admin.Query(byID, "id", pair).Get("mergeCandidate.status").String())
}

func TestARetryWithTheSameKeyIsTheSameCommand(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	for _, name := range []string{"Ana Lima", "Bruno Lima", "Caio Lima"} {
		cortex.Submit(Form{"name": name, "phone": familyPhone})
	}
	pairs := pairsIn(households(cortex.Tenant)[0])
	const resolve = `resolveMergeCandidate(id: %q, decision: %s, reason: "x", idempotencyKey: "k")`

	for _, command := range []string{
		fmt.Sprintf(resolve, pairs[0], "REJECTED"),
		fmt.Sprintf(`rejectRelatives(candidateIds: %s, reason: "x", idempotencyKey: "k")`, jsonList(pairs[1:]...)),
	} {
		require.Empty(t, cortex.Command("%s", command))
		retry := cortex.Admin.Query(`mutation { command: ` + command + ` { status } }`)
		require.Equal(t, "APPLIED", retry.Get("command.status").String())
	}
	require.Equal(t, "already_resolved", cortex.Command(resolve, pairs[0], "APPROVED"), "it is another decision")
}

func TestATitleOrAnAbbreviationMakesNoSecondPerson(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	for typed, plain := range map[string]string{
		"Dra. Fabiana Luz 🌸": "Fabiana Luz",
		"Mª Helena Cruz":     "Maria Helena Cruz",
	} {
		email := words.Key(plain) + "@example.com"
		person := cortex.Submit(Form{"name": typed, "email": email}).PersonID
		require.Equal(t, person, cortex.Submit(Form{"name": plain, "email": email}).PersonID)

		found := cortex.Admin.Query(`query($term: String!) { findPeople(term: $term) { displayName } }`, "term", typed)
		require.Equal(t, []string{plain}, found.Strings("findPeople.#.displayName"))
	}
}

func TestAMergeSaysWhoWasMerged(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	survivor := cortex.Submit(Form{"name": "Maria Eduarda Prado", "phone": familyPhone})
	absorbed := cortex.Submit(Form{"name": "Duda Prado", "phone": familyPhone})
	resolvePair(t, cortex, survivor.PersonID, absorbed.PersonID, "APPROVED")

	const history = `query($id: ID!) { person(id: $id) { merges { absorbedName } } }`
	const absorbedName = "person.merges.0.absorbedName"
	require.Equal(t, "Duda Prado", cortex.Admin.Query(history, "id", survivor.PersonID).Get(absorbedName).String())
	require.Equal(t, "*****", cortex.Viewer.Query(history, "id", survivor.PersonID).Get(absorbedName).String())
	merged := cortex.Admin.Query(`{ mergeCandidates(status: MERGED) { nodes { aNameBeforeMerge bNameBeforeMerge } } }`)
	require.JSONEq(t, `[{"aNameBeforeMerge": "Maria Eduarda Prado", "bNameBeforeMerge": "Duda Prado"}]`,
		merged.Get("mergeCandidates.nodes").Raw)
	log := cortex.Admin.Query(
		`query($id: ID) { accessLog(personId: $id) { nodes { fields } } }`,
		"id",
		survivor.PersonID,
	)
	require.Len(t, log.Get(`accessLog.nodes.#(fields.0=="name")#`).Array(), 2)

	// A civil name is not shown for somebody who has a social name.
	roberta := cortex.Submit(Form{"social_name": "Roberta Alves", "email": "roberta@example.com"})
	civil := cortex.Submit(Form{"name": "Roberto Alves", "email": "alves@example.com"})
	require.Empty(t, cortex.Command(`mergePeople(a: %q, b: %q, reason: "x")`, roberta.PersonID, civil.PersonID))
	require.Equal(t, "Roberta Alves", cortex.Admin.Query(history, "id", roberta.PersonID).Get(absorbedName).String())
}

func TestAnApprovalKeepsThePairWithAThirdRecordOfThatPerson(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	first := cortex.Submit(Form{"name": "Fernanda Reis", "birth_date": "2001-02-03", "phone": familyPhone})
	nickname := cortex.Submit(Form{"name": "Nanda Reis", "phone": familyPhone})
	third := cortex.Submit(Form{"name": "Fernanda Reis", "birth_date": "2001-02-03"})

	resolvePair(t, cortex, first.PersonID, nickname.PersonID, "APPROVED")
	resolvePair(t, cortex, first.PersonID, third.PersonID, "APPROVED")
}

func TestOneWordAndABirthDateQueueAPairOnlyWhileTheWordIsRare(t *testing.T) {
	t.Parallel()
	w := newWorld(t, newStore(t), 1)
	send := func(name, born string) {
		form := identify.Form{
			EventID: ids.New(),
			Sent:    receive(ids.New()),
			Fields:  e2e.Personal(Form{"name": name, "birth_date": born}),
			Mode:    sealing.Declared,
		}
		require.NoError(t, identify.Forms(t.Context(), w.store, w.tenant, form))
	}
	send("Iolanda Reis", "2001-02-03")
	send("Iolanda Prado", "2001-02-03")
	require.Len(t, w.ids(pendingPair), 1)

	for year := range matching.MaxNamesWithRareWord {
		send("Iolanda Melo", fmt.Sprint(1950+year, "-01-02"))
	}
	send("Iolanda Costa", "2001-02-03")
	require.Len(t, w.ids(pendingPair), 1)
}

// A file may give everybody one birth date, and comparing each Silva with all the others would never end.
func TestAWordThatACrowdHasWithOneBirthDateFindsNoNamesake(t *testing.T) {
	t.Parallel()
	w := newWorld(t, newStore(t), 1)
	form := func(name string) identify.Form {
		return identify.Form{
			EventID: ids.New(),
			Sent:    receive(ids.New()),
			Fields:  e2e.Personal(Form{"name": name, "birth_date": "2000-01-01"}),
			Mode:    sealing.Declared,
		}
	}
	var forms []identify.Form
	for i := range rune(matching.MaxNamesWithBirthDate) {
		forms = append(forms, form(distinctGivenName(i)+" Silva"))
	}

	// The first pair meets the crowd in its own batch, and the second finds it stored.
	forms = append(forms, form("Fernanda Silva"), form("Fernnda Silva"))
	require.NoError(t, identify.Forms(t.Context(), w.store, w.tenant, forms...))
	require.NoError(t, identify.Forms(t.Context(), w.store, w.tenant, form("Leandro Silva"), form("Lenadro Silva")))
	require.Empty(t, w.ids(pendingPair))

	require.NoError(t, identify.Forms(t.Context(), w.store, w.tenant, form("Leandro Silva")))
	require.Len(t, w.ids(pendingPair), 1, "the other words of a name still count")
}

func TestADocumentThatACrowdGivesQueuesABoundedNumberOfPairs(t *testing.T) {
	t.Parallel()
	w := newWorld(t, newStore(t), 1)
	var forms []identify.Form
	for i := range rune(mergecandidate.MaxDisputes + 20) {
		forms = append(forms, identify.Form{
			EventID: ids.New(),
			Sent:    receive(ids.New()),
			Fields:  e2e.Personal(Form{"name": distinctGivenName(i) + " Silva", "cpf": "529.982.247-25"}),
			Mode:    sealing.Declared,
		})
	}
	require.NoError(t, identify.Forms(t.Context(), w.store, w.tenant, forms...))
	require.Len(t, w.ids(pendingPair), mergecandidate.MaxDisputes)
}

// distinctGivenName differs from that of any other number by three letters, so that none is a slip for another.
func distinctGivenName(number rune) string {
	return strings.Repeat(string('a'+number/26)+string('a'+number%26), 3) + "na"
}
