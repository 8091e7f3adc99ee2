package e2e_test

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/shared/sealing"
	"cortex/tests/e2e"
)

const contactsQuery = `query($id: ID!) { revealPerson(ref: $id, purpose: CONTACT) { contacts { value likelyMeant } } }`

func TestContactsAreReadAlikeFromFormsWebhooksAndCheckouts(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	hook := url.Values{"Nome": {"Caio Reis"}, "Telefone": {"41 99123-1006 ou 41 3333-4567"}}
	hooked := cortex.Processed(cortex.Hook(urlencoded, hook.Encode()).Get("submission_id").String())
	for _, c := range []struct {
		sent e2e.Submission
		want []string
	}{
		{cortex.Submit(Form{"Telefone": "(0xx41) 99123-1003"}), []string{"+5541991231003"}},
		{cortex.Submit(Form{"Telefone": "41 99123\u200b-1004"}), []string{"+5541991231004"}},
		{cortex.Submit(Form{"Telefone": "+55 55 41 99123-1005"}), []string{"+5541991231005"}},
		{
			cortex.Submit(Form{"E-mail": "a1@example.com e b1@example.com"}),
			[]string{"a1@example.com", "b1@example.com"},
		},
		{hooked, []string{"+5541991231006", "+554133334567"}},
		{
			cortex.Verified(sealing.VerifiedTransaction, Form{"phone": "41991231007/41991231008"}),
			[]string{"+5541991231007", "+5541991231008"},
		},
	} {
		revealed := cortex.Admin.Query(contactsQuery, "id", c.sent.PersonID)
		require.Equal(t, c.want, revealed.Strings("revealPerson.contacts.#.value"))
		require.Equal(t, []string{c.sent.PersonID}, peopleFound(cortex, c.want[len(c.want)-1], "CONTACT"))
	}
}

func TestAnImportedCellWithTwoContactsGivesBoth(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)

	person := importPerson(t, cortex, "Nome;E-mail;Telefone\n"+
		"Ana Lima;a1@example.com b1@example.com;(0xx41) 99123-1003 ou 41 3333-4567\n", "Ana Lima")

	require.Equal(t, []string{"a1@example.com", "b1@example.com", "+5541991231003", "+554133334567"},
		cortex.Admin.Query(contactsQuery, "id", person).Strings("revealPerson.contacts.#.value"))
}

// importPerson imports a file with no mapping by hand, and returns the one person whom the term then finds.
func importPerson(t *testing.T, cortex *e2e.Cortex, file, term string) string {
	t.Helper()
	teststack.Await(t, "the connectors' copy of the catalogue", func() bool {
		return cortex.Count(facts.Connectors, "replicas") == 2
	})
	answer := e2e.Post(t, cortex.System.Gateway+"/imports", cortex.Admin.Header(), file)
	require.Positive(t, answer.Get("accepted").Int(), answer.Body)
	var found []string
	teststack.Await(t, "the imported person", func() bool {
		found = peopleFound(cortex, term, "CONTACT")
		return len(found) > 0
	})
	require.Len(t, found, 1)
	return found[0]
}

func TestASlipInAnAddressIsMarkedAndMatchesNobody(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	ana := cortex.Submit(Form{"name": "Ana Lima", "email": "ana@gmail.com"}).PersonID
	for _, typed := range []string{"ana@gmail.com.", "ana@gmail,com", "ana@gmial.com", "ana@gmail.con"} {
		person := cortex.Submit(Form{"name": "Ana Lima", "email": typed}).PersonID

		require.NotEqual(t, ana, person, typed)
		require.JSONEq(t, `[{"value": "`+typed+`", "likelyMeant": "ana@gmail.com"}]`,
			cortex.Admin.Query(contactsQuery, "id", person).Get("revealPerson.contacts").Raw)
	}
}
