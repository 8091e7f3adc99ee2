package e2e_test

import (
	"testing"

	"github.com/google/uuid"
	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/tests/e2e"
)

const robertasEmail = "ra@example.com"

func bothNames() Form {
	return Form{"Nome": "Roberto Alves", "Nome social": "Roberta Alves", "E-mail": robertasEmail}
}

func shownName(cortex *e2e.Cortex, person string) string {
	const query = `query($id: ID!) { person(id: $id) { displayName } }`
	return cortex.Admin.Query(query, "id", person).Get("person.displayName").String()
}

func peopleFound(cortex *e2e.Cortex, term, purpose string) []string {
	query := `query($term: String!) { findPeople(term: $term, purpose: ` + purpose + `) { id } }`
	return cortex.Admin.Query(query, "term", term).Strings("findPeople.#.id")
}

func TestTheSocialNameIsShownEverywhereAndEitherNameFindsHer(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	roberta := cortex.Submit(bothNames()).PersonID

	for _, form := range []Form{
		{"name": "Roberta Alves"},
		{"name": "Roberto Alves"},
		{"social_name": "Roberta Alves"},
		{"name": "Roberto D. Alves"},
	} {
		form["email"] = robertasEmail
		require.Equal(t, roberta, cortex.Submit(form).PersonID, form)
	}
	require.NotEqual(t, roberta, cortex.Submit(Form{"name": "Renato Alves", "email": robertasEmail}).PersonID)

	require.Equal(t, "Roberta Alves", shownName(cortex, roberta))
	require.Equal(t, []string{roberta}, peopleFound(cortex, "roberta alves", "CONTACT"))
	require.Equal(t, []string{roberta}, peopleFound(cortex, "roberto", "CONTACT"))
	read := cortex.Admin.Query(`query($id: ID!) {
		revealPerson(ref: $id, purpose: ENROLLMENT) { name socialName civilName }
		subjectAccess(personId: $id) { identity }
	}`, "id", roberta)
	require.JSONEq(t, `{"name": "Roberta Alves", "socialName": "Roberta Alves", "civilName": "Roberto Alves"}`,
		read.Get("revealPerson").Raw)
	require.Equal(t,
		"Roberta Alves",
		read.Get(`subjectAccess.identity.attributes.#(kind=="social_name").value`).String(),
	)
	file := download(t, cortex.Tenant, `{}`)
	require.Contains(t, file, "Roberta Alves")
	require.NotContains(t, file, "Roberto")
}

func TestAFormWithBothNamesJoinsSomebodyKnownByOne(t *testing.T) {
	t.Parallel()
	for _, known := range []Form{
		{"name": "Roberto Alves"},
		{"name": "Roberta Alves"},
		{"social_name": "Roberta Alves"},
	} {
		cortex := e2e.Start(t)
		known["email"] = robertasEmail
		person := cortex.Submit(known).PersonID

		require.Equal(t, person, cortex.Submit(bothNames()).PersonID, known)

		const query = `query($id: ID!) { revealPerson(ref: $id, purpose: SUPPORT) { name civilName } }`
		require.JSONEq(t, `{"name": "Roberta Alves", "civilName": "Roberto Alves"}`,
			cortex.Admin.Query(query, "id", person).Get("revealPerson").Raw, known)
	}
}

func TestASecondReportThatAddsTheSocialNameStaysWithHer(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	form := Form{"Nome": "Roberto Alves", "E-mail": robertasEmail}
	person := cortex.Submit(form).PersonID
	browser, id := cortex.NewBrowser(), uuid.NewString()
	sent := browser.Post("/forms", Object{"client_event_id": id, "fields": form}).Get("submission_id").String()
	require.Equal(t, person, cortex.Processed(sent).PersonID)

	report := "Nome=Roberto+Alves&Nome+social=Roberta+Alves&E-mail=ra%40example.com&cortex_ref="
	require.Equal(t, sent, cortex.Hook(urlencoded, report+browser.VisitorKey+"."+id).Get("submission_id").String())

	teststack.Await(t, "the second report", func() bool {
		return cortex.Count(facts.Identity, "attributes WHERE kind = 'social_name'") == 1
	})
	require.Equal(t, "Roberta Alves", shownName(cortex, person))
}

func TestAnEmailAndASocialNameRenameNobody(t *testing.T) {
	t.Parallel()
	for _, form := range []Form{
		{"social_name": "Boba Alegre"},
		{"social_name": "Lima"},
		{"social_name": "Ana Lima Boba"},
		{"name": "Ana", "social_name": "Boba Alegre"},
		{"name": "A. Lima", "social_name": "Lima"},
	} {
		cortex := e2e.Start(t)
		ana := cortex.Submit(Form{"name": "Ana Lima", "email": "ana@example.com"}).PersonID
		form["email"] = "ana@example.com"

		cortex.Submit(form)

		require.Equal(t, "Ana Lima", shownName(cortex, ana), form)
	}
}

func TestASocialNameDoesNotMergeSiblings(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	hers := cortex.NewBrowser()
	ana := hers.Submit(Form{"name": "Ana Lima", "email": "lima@example.com"})
	bruno := cortex.Submit(Form{"name": "Bruno Lima", "email": "lima@example.com"})

	hers.Submit(Form{"name": "Ana Lima", "social_name": "Bruno Lima", "email": "lima@example.com"})

	require.NotEqual(t, personOf(cortex, ana), personOf(cortex, bruno))
}

func TestAMergeGivesHerBothNamesAndAnUnmergeTakesOneBack(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	civil := cortex.Submit(Form{"name": "Roberto Alves", "email": robertasEmail}).PersonID
	social := cortex.Submit(Form{"social_name": "Roberta Alves", "email": robertasEmail}).PersonID
	require.Equal(t, "Roberta Alves", shownName(cortex, social))

	resolvePair(t, cortex, civil, social, "APPROVED")
	merge := lastMerge(cortex, civil)
	later := cortex.Submit(Form{"name": "Roberta Dias Alves", "email": robertasEmail})
	require.Equal(t, civil, later.PersonID)
	require.Equal(t, "Roberta Alves", shownName(cortex, civil))

	require.Empty(t, cortex.Command(`unmergePeople(mergeId: %q, reason: "twins")`, merge))
	require.Equal(t, "Roberto Alves", shownName(cortex, civil))
	require.Equal(t, social, personOf(cortex, later))
}

func TestALateFormUnderEitherNameIsErasedWithHer(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	roberta := cortex.Submit(bothNames()).PersonID
	cortex.Stop(facts.Identity)
	var late []amqp.Delivery
	var brothers string
	for _, name := range []string{"Roberta Alves", "Roberto Alves", "Renato Alves"} {
		id, sealed := intercept(t, cortex, cortex.NewBrowser(), Form{"name": name, "email": robertasEmail})
		late, brothers = append(late, sealed), id
	}
	cortex.Start(facts.Identity)
	requireErased(t, cortex, roberta)

	cortex.Resend(late...)

	require.Equal(t, "Renato Alves", shownName(cortex, cortex.Processed(brothers).PersonID))
	cortex.Settle()
	require.Equal(t, []string{brothers}, cortex.SQL(facts.Identity, `SELECT id FROM submissions`))
}

func TestAnImportedSocialNameIsShownAndHerNextFormJoinsHer(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	const file = "Nome;Nome social;E-mail\nRoberto Alves;Roberta Alves;ra@example.com\nAna Lima;;al@example.com\n"

	roberta := importPerson(t, cortex, file, "Roberto")

	require.Equal(t, "Roberta Alves", shownName(cortex, roberta))
	require.Equal(t, roberta, cortex.Submit(Form{"name": "Roberta Alves", "email": robertasEmail}).PersonID)
}
