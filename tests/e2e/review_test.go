package e2e_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/tests/e2e"
)

// whole is all that the graph says of a person.
func whole(cortex *e2e.Cortex, person string) string {
	return cortex.Admin.Query(`query($id: ID!) {
		person(id: $id) { id status displayName merges { id } events { nodes { id } }
		submissions { nodes { id lead { sharingState } } } }
		revealPerson(ref: $id, purpose: MERGE_REVIEW) { consentState attributes { id value disputed } }
	}`, "id", person).Raw
}

// settled waits until tracking has applied all that identity has said so far.
func settled(cortex *e2e.Cortex) { cortex.Submit(Form{"name": "Marker"}) }

func lastMerge(cortex *e2e.Cortex, person string) string {
	return cortex.Viewer.Query(`query($id: ID!) { person(id: $id) { merges { id } } }`, "id", person).
		Get("person.merges.0.id").
		String()
}

func personOf(cortex *e2e.Cortex, sent e2e.Submission) string {
	settled(cortex)
	return cortex.Processed(sent.ID).PersonID
}

func TestARejectionIsPermanentAndShowsItsReason(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	outcomes := cortex.Subscribe(facts.IdentityExchange, "identity.merge_candidate.*")
	first := cortex.Submit(Form{"name": "Paulo Melo", "phone": "41 98765-0002", "email": "paulo@example.com"})
	second := cortex.Submit(Form{"name": "Paulo Melo", "phone": "41 98765-0002", "cpf": "529.982.247-25"})
	candidate := cortex.Candidates("PENDING")[0]
	require.JSONEq(t,
		`["shared_contact", "PHONE", 0.85, 1, null]`,
		candidate.Get("[signal,on,confidence,weightsVersion,ruling]").Raw,
	)
	const resolve = `resolveMergeCandidate(id: %q, decision: %s, reason: "Zuleica says they are cousins")`

	require.Equal(t,
		[]string{"FORBIDDEN"},
		cortex.Client.Try(`mutation {`+fmt.Sprintf(resolve, candidate.Get("id"), "REJECTED")+`{ id } }`).Codes(),
	)
	require.Empty(t, cortex.Command(resolve, candidate.Get("id"), "REJECTED"))
	require.Equal(t, "already_resolved", cortex.Command(resolve, candidate.Get("id"), "APPROVED"))
	for i, outcome := range outcomes(2) {
		require.Equal(t,
			[]string{"identity.merge_candidate.applied", "identity.merge_candidate.rejected_by_rule"}[i],
			outcome.Get("type").String(),
		)
	}

	// Even a form with the e-mail of one and the CPF of the other leaves them apart, and out of the queue.
	bridge := cortex.Submit(Form{"name": "Paulo Melo", "email": "paulo@example.com", "cpf": "529.982.247-25"})
	require.Equal(t, second.PersonID, bridge.PersonID)
	require.Equal(t, first.PersonID, personOf(cortex, first))
	require.Empty(t, cortex.Candidates("PENDING"))

	require.JSONEq(t,
		`{"actorName": "Administrator", "reason": "Zuleica says they are cousins"}`,
		cortex.Candidates("REJECTED")[0].Get("ruling").Raw,
	)
	require.Equal(t, []string{"list {reason} 2", "change {} 2"}, cortex.SQL(
		facts.Identity,
		`SELECT concat_ws(' ', operation, fields, person_count) FROM pii_access_log WHERE person_count > 0
			ORDER BY created_at DESC`,
	))
	for service := range cortex.System.Databases {
		require.NotContains(t, cortex.Dump(service)+decodeAll(cortex.Dump(service)), "Zuleica", service)
	}
	cortex.SQL(
		facts.Institutional,
		`UPDATE roles SET permissions = '{leads.list.read,leads.merges.read}' WHERE name = 'Viewer'`,
	)
	require.Equal(t,
		[]string{"*****"},
		cortex.Viewer.Query(`{ mergeCandidates(status: REJECTED) { nodes { ruling { reason } } } }`).
			Strings("mergeCandidates.nodes.#.ruling.reason"),
	)

	require.Empty(t,
		cortex.Command(`mergePeople(a: %q, b: %q, reason: "one after all")`, second.PersonID, first.PersonID),
	)
	require.Equal(t, first.PersonID, personOf(cortex, second))
}

func TestUnmergeRestoresBothPeopleAndTheyStayApart(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	family, own := cortex.NewBrowser(), cortex.NewBrowser()
	family.Visit("/")
	older := family.Submit(Form{"name": "José Silva", "email": "jose@example.com", "birth_date": "1970-01-05"})
	form := Form{"name": "José Silva", "email": "jose@example.com", "birth_date": "2006-03-14", "cpf": "529.982.247-25"}
	younger := family.Submit(form)
	own.Visit("/")
	own.Submit(form)
	before := []string{whole(cortex, older.PersonID), whole(cortex, younger.PersonID)}
	sharing := func() string {
		settled(cortex)
		return cortex.Viewer.Query(`query($id: ID!) { lead(id: $id) { sharingState } }`, "id", older.LeadID).
			Get("lead.sharingState").
			String()
	}

	candidate := cortex.Candidates("PENDING")[0]
	require.Equal(t, "BIRTH_DATE", candidate.Get("vetoes.0.kind").String())
	const approve = `resolveMergeCandidate(id: %q, decision: APPROVED, reason: "a typing slip", ` +
		`wrongAttributeIds: [%s])`
	require.Equal(t, "veto", cortex.Command(approve, candidate.Get("id"), ""))
	require.Empty(t, cortex.Command(approve, candidate.Get("id"), candidate.Get("vetoes.0.a").Raw))

	require.Equal(t, "SINGLE", sharing(), "an operator has said that its people are one")
	require.Equal(t,
		"2006-03-14",
		cortex.Admin.Query(revealQuery, "ref", older.PersonID).Get("revealPerson.birthDate").String(),
	)
	require.Equal(t, whole(cortex, older.PersonID), whole(cortex, younger.PersonID))
	require.Len(t, cortex.Candidates("MERGED"), 1)

	merge := lastMerge(cortex, older.PersonID)
	require.Empty(t, cortex.Command(`unmergePeople(mergeId: %q, reason: "father and son")`, merge))
	require.Equal(t, "already_undone", cortex.Command(`unmergePeople(mergeId: %q, reason: "again")`, merge))
	require.Equal(t, "SHARED", sharing())
	after := []string{whole(cortex, older.PersonID), whole(cortex, younger.PersonID)}
	require.Equal(t, before, after)

	require.Equal(t, younger.PersonID, cortex.Submit(form).PersonID)
	require.Equal(t, older.PersonID, personOf(cortex, older))
	require.Empty(t, cortex.Candidates("PENDING"))
	require.JSONEq(
		t,
		`{"undone": true, "ruling": {"reason": "a typing slip"}, "undoneBy": {"reason": "father and son"}}`,
		cortex.Admin.Query(`query($id: ID!) { person(id: $id) { merges(includeUndone: true) {
			undone ruling { reason } undoneBy { reason } } } }`,
			"id", older.PersonID).
			Get("person.merges.0").
			Raw,
	)
}

func TestAnUnmergeInAChainTakesAlongWhoWasAbsorbedAndWhatCameSince(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	var sent []e2e.Submission
	for _, who := range []string{"a", "b", "c"} {
		sent = append(sent, cortex.Submit(Form{"name": "Ana Lima", "email": who + "@example.com"}))
	}
	a, b, c := sent[0].PersonID, sent[1].PersonID, sent[2].PersonID
	aliases := func() []string {
		return cortex.SQL(
			facts.Identity,
			`SELECT coalesce(alias_of, id) FROM people WHERE id IN ($1, $2, $3) ORDER BY id`,
			a,
			b,
			c,
		)
	}

	require.Empty(t, cortex.Command(`mergePeople(a: %q, b: %q, reason: "x")`, c, b))
	// by an id that is already an alias
	require.Empty(t,
		cortex.Command(`mergePeople(a: %q, b: %q, reason: "x")`, c, a),
	)
	require.Equal(t, []string{a, a, a}, aliases(), "every alias points straight at the survivor")
	require.Equal(t, "already_merged", cortex.Command(`mergePeople(a: %q, b: %q, reason: "x")`, b, c))
	merge := lastMerge(cortex, a)
	asC := cortex.Submit(Form{"name": "Ana Souza Lima", "email": "c@example.com"})
	asA := cortex.Submit(Form{"name": "Ana Souza Lima", "email": "a@example.com"})
	asBoth := cortex.Submit(Form{"name": "Ana Lima", "email": []string{"a@example.com", "b@example.com"}})

	require.Empty(t, cortex.Command(`unmergePeople(mergeId: %q, reason: "x")`, merge))
	require.Equal(t, []string{a, b, b}, aliases())
	require.Equal(t,
		[]string{b, b, a, a},
		[]string{personOf(cortex, sent[2]), personOf(cortex, asC), personOf(cortex, asA), personOf(cortex, asBoth)},
	)
}

func TestDetachUndoesAJoinAndRemovalFreesADocument(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	mother := cortex.Submit(Form{"name": "Marta Lima", "email": "marta@example.com"})
	before := whole(cortex, mother.PersonID)
	form := Form{"email": "marta@example.com", "phone": "41 98765-0004", "cpf": "529.982.247-25"}
	child := cortex.Submit(form)
	require.Equal(t, mother.PersonID, child.PersonID)
	cortex.Submit(form) // a double click, which must leave with it

	require.Empty(t,
		cortex.Command(`unmergePeople(mergeId: %q, reason: "her son")`, lastMerge(cortex, mother.PersonID)),
	)
	child.PersonID = personOf(cortex, child)
	require.Equal(t, before, whole(cortex, mother.PersonID))
	require.Equal(t, child.PersonID, cortex.Submit(form).PersonID)
	require.Equal(t, "only_submission", cortex.Command(`detachSubmission(id: %q, reason: "x")`, mother.ID))

	// The CPF was hers all along. Once it is taken from him, her claim to it stands.
	cortex.Submit(Form{"name": "Rui Lima", "cpf": "529.982.247-25"})
	hers := Form{"name": "Marta Lima", "email": "marta@example.com", "cpf": "529.982.247-25"}
	require.Equal(t, mother.PersonID, cortex.Submit(hers).PersonID)
	cpfOf := func(person string) e2e.Response {
		revealed := cortex.Admin.Query(
			`query($id: ID!) { revealPerson(ref: $id, purpose: MERGE_REVIEW) {
				attributes { id kind disputed submissionId } } }`,
			"id",
			person,
		)
		revealed.Result = revealed.Get(`revealPerson.attributes.#(kind=="CPF")`)
		return revealed
	}
	require.True(t, cpfOf(mother.PersonID).Get("disputed").Bool())
	require.Equal(t, child.ID, cpfOf(child.PersonID).Get("submissionId").String())

	require.Empty(t, cortex.Command(`removeAttribute(id: %q, reason: "his mother's")`, cpfOf(child.PersonID).Get("id")))
	require.Equal(t, "false", cpfOf(mother.PersonID).Get("disputed").Raw)
	require.Equal(t, child.PersonID, cortex.Submit(form).PersonID)
	require.False(t, cpfOf(child.PersonID).Exists(), "a mere repeat does not bring it back")
}

func TestWeightsChangeWithoutADeployButNeverSoThatAPhoneAloneJoins(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	const change = `changeMatchingWeights(version: %d, weights: [{name: %q, value: %v}], placeholders: [%s], ` +
		`reason: "tuning")`
	again := func(email string) string {
		cortex.Submit(Form{"name": "Ana Lima", "email": email})
		return cortex.Viewer.Query(`query($id: ID!) { submission(id: $id) {
			match { joined confidence weightsVersion } } }`,
			"id", cortex.Submit(Form{"name": "Ana Souza Lima", "email": email}).ID).
			Get("submission.match.@values").
			Raw
	}
	require.Equal(t, "[true,0.92,1]", again("one@example.com"))

	for name, value := range map[string]float64{
		"phone_declared": 0.9, "threshold": 0.85, "email": 1.5,
		"unheard_of": 0.5, "document_disputed": 0,
	} {
		require.Equal(t, "unsafe_weights", cortex.Command(change, 1, name, value, ""), name)
	}
	require.Empty(t, cortex.Command(change, 1, "email", 0.88, `" Secretaria@Escola.example"`))
	require.Equal(t, "stale_version", cortex.Command(change, 1, "email", 0.99, ""))

	require.Equal(t, "[false,0.88,2]", again("two@example.com"))
	require.Equal(t, "[false,0,2]", again("secretaria@escola.example"))
	require.Len(t, cortex.Candidates("PENDING"), 1)
	versions := cortex.Admin.Query(`{
		now: matchingWeights { version weights { name value } ruling { actorName } }
		then: matchingWeights(version: 1) { weights { name value } } never: matchingWeights(version: 9) { version }
	}`)
	require.JSONEq(t,
		`[2, 0.88, "Administrator", 0.92, null]`,
		versions.Get(
			`[now.version,now.weights.#(name=="email").value,now.ruling.actorName,`+
				`then.weights.#(name=="email").value,never]`,
		).Raw,
	)
	require.EqualValues(t,
		1,
		cortex.Other.Admin.Query(`{ matchingWeights { version } }`).Get("matchingWeights.version").Int(),
	)
}

func TestPlaceholdersAreSealedMaskedAndAuditedAndGoneOnceOffTheList(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	asked := cortex.Subscribe(facts.InstitutionalExchange, string(facts.WeightsChangeRequested))
	masked := empowered(t, cortex, cortex.Tenant)([]string{"leads.contacts.reveal"})
	listOf := func(as *e2e.Client, version int) []string {
		return as.Query(`query($v: Int) { matchingWeights(version: $v) { placeholders } }`, "v", version).
			Strings("matchingWeights.placeholders")
	}
	const replace = `changeMatchingWeights(version: %d, placeholders: [%s], reason: "x")`

	require.Equal(t, "FORBIDDEN", refusal(masked, replace, 1, `"*****"`))
	require.Empty(t, cortex.Command(replace, 1, `"zuleica@example.com", " ", "41 3333-4455"`))
	require.Empty(t, cortex.Command(`changeMatchingWeights(version: 2, reason: "the list stays")`))
	stored := asked(1)[0].Body + strings.Join(
		cortex.SQL(facts.Identity, `SELECT w::text FROM matching_weights w`),
		"\n",
	)
	require.NotContains(t, stored+decodeAll(stored), "zuleica")

	require.Equal(t, []string{"*****", "*****"}, listOf(masked, 3))
	require.Equal(t, []string{"*****", "*****"}, listOf(cortex.Admin, 2))
	require.Equal(t, []string{"zuleica@example.com", "41 3333-4455"}, listOf(cortex.Admin, 3))
	require.Equal(t, []string{"{placeholders}"}, cortex.SQL(facts.Identity, `SELECT fields FROM pii_access_log`))

	require.Equal(t, "too_many_placeholders", cortex.Command(replace, 3, strings.Repeat(`"a@example.com", `, 501)))
	require.Empty(t, cortex.Command(replace, 3, ""))
	require.Zero(t,
		cortex.Count(
			facts.Identity,
			`matching_weights WHERE placeholders_encrypted IS NOT NULL OR placeholder_hashes <> '{}'`,
		),
	)
}

func TestACommandWaitsForIdentityAndIsCarriedOutOnce(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	asked := cortex.Subscribe(facts.InstitutionalExchange, string(facts.MergeRequested))
	answers := cortex.Subscribe(facts.IdentityExchange, "identity.merge_candidate.*")
	a, b := cortex.Submit(Form{"name": "Ana Lima"}), cortex.Submit(Form{"name": "Anna Lima"})
	const merge, status = `mutation($a: ID!, $b: ID!, $why: String!) { mergePeople(a: $a, b: $b, reason: $why) {
		id } }`, `query($id: ID!) { command(id: $id) { status } }`
	require.Equal(t,
		[]string{"BAD_INPUT"},
		cortex.Admin.Try(merge, "a", a.PersonID, "b", b.PersonID, "why", " ").Codes(),
	)

	cortex.Stop(facts.Identity)
	id := cortex.Admin.Query(merge, "a", a.PersonID, "b", b.PersonID, "why", "same").Get("mergePeople.id").String()
	cortex.Publish(
		facts.InstitutionalExchange,
		cortex.Tenant,
		broker.Fact{Type: string(facts.MergeRequested), Data: asked(1)[0].Get("data").Value()},
	)
	require.Equal(t, "PENDING", cortex.Admin.Query(status, "id", id).Get("command.status").String())
	require.Equal(t, "null", cortex.Viewer.Query(status, "id", id).Get("command").Raw)

	cortex.Start(facts.Identity)
	for _, answer := range answers(2) {
		require.Equal(t, string(facts.MergeApplied), answer.Get("type").String())
	}
	require.Equal(t, 1, cortex.Count(facts.Identity, "person_merges"))
}

func TestTheQueuePagesByCursor(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	for _, name := range []string{"Ana", "Bia", "Caio"} {
		cortex.Submit(Form{"name": name + " Lima", "email": "mae@example.com"})
	}
	const queue = `query($after: String) { q: mergeCandidates(first: 2, after: $after) {
		nodes { id a { displayName } } pageInfo { hasNextPage endCursor } } }`

	first := cortex.Admin.Query(queue)
	second := cortex.Admin.Query(queue, "after", first.Get("q.pageInfo.endCursor").String())
	require.Equal(t,
		[]bool{true, false},
		[]bool{first.Get("q.pageInfo.hasNextPage").Bool(), second.Get("q.pageInfo.hasNextPage").Bool()},
	)
	require.Len(t, second.Strings("q.nodes"), 1)
	require.NotContains(t, first.Strings("q.nodes.#.id"), second.Get("q.nodes.0.id").String())
	require.Equal(t, 2, cortex.Count(facts.Identity, "pii_access_log"), "one row for each page of names")
	require.Empty(t, cortex.Other.Candidates("PENDING"))
}
