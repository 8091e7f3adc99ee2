package e2e_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/tests/e2e"
)

func TestWhoIsTheSamePerson(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	const same, apart = "the same person", ""

	// Each case has values of its own, so they share a tenant. want is same, apart, or the signal under which the two
	// are queued.
	for _, c := range []struct {
		name          string
		first, second Form
		want          string
	}{
		{
			"siblings with their mother's e-mail and phone",
			Form{"name": "Ana Souza Lima", "email": "mae@example.com", "phone": "41 98765-0001"},
			Form{"name": "Bruno Souza Lima", "email": "mae@example.com", "phone": "41 98765-0001"},
			"shared_contact",
		},
		{
			"the same two with her CPF",
			Form{"name": "Lia Prado", "email": "prado@example.com", "cpf": "111.444.777-35"},
			Form{"name": "Rui Prado", "email": "prado@example.com", "cpf": "111.444.777-35"},
			"disputed_document",
		},
		{
			"sisters named Maria",
			Form{"name": "Maria Clara Lima", "email": "m@example.com"},
			Form{"name": "Maria Eduarda Lima", "email": "m@example.com"},
			"shared_contact",
		},
		{
			"father and son",
			Form{"name": "José Silva", "email": "j@example.com"},
			Form{"name": "José Silva Filho", "email": "j@example.com"},
			"shared_contact",
		},
		{
			"a shorter form of a name",
			Form{"name": "MARIA DA SILVA SANTOS", "email": " Maria@Example.com "},
			Form{"name": "Maria Silva", "email": "maria@example.com"},
			same,
		},
		{
			"addresses that differ by a dot",
			Form{"name": "Ana Lima", "email": "ana.lima@gmail.com"},
			Form{"name": "Ana Lima", "email": "analima@gmail.com"},
			apart,
		},
		{
			"a name and a phone",
			Form{"name": "Paulo Melo", "phone": "41 98765-0002"},
			Form{"name": "Paulo Melo", "phone": "41 98765-0002"},
			"shared_contact",
		},
		{
			"a mobile as WhatsApp gives it",
			Form{"name": "Ivo Reis", "phone": "(41) 98888-0000"},
			Form{"name": "Ivo Reis", "phone": "554188880000"},
			"ninth_digit",
		},
		{
			"a landline, and a mobile like it",
			Form{"name": "Eva Reis", "phone": "554133330000"},
			Form{"name": "Eva Reis", "phone": "41 93333-0000"},
			apart,
		},
		{
			"placeholders",
			Form{
				"name": "João Costa", "email": "naotem@naotem.com", "phone": "(11) 99999-9999",
				"cpf": "000.000.000-00",
			},
			Form{
				"name": "João Costa", "email": "naotem@naotem.com", "phone": "(11) 99999-9999",
				"cpf": "000.000.000-00",
			},
			apart,
		},
		{
			"more placeholders",
			Form{"name": "null", "email": "teste@teste.com"},
			Form{"name": "null", "email": "teste@teste.com"},
			apart,
		},
		{
			"colleagues",
			Form{"name": "Léo Dias", "cnpj": "12.ABC.345/01DE-35", "rg": "12.345.987-0"},
			Form{"name": "Léo Dias", "cnpj": "12.abc.345/01de-35", "rg": "123459870"},
			apart,
		},
		{
			"a CPF that lost its zero",
			Form{"name": "Caio Reis", "cpf": "045.123.786-26"},
			Form{"name": "Caio T. Reis", "cpf": 4512378626},
			same,
		},
		{
			"a CPF with wrong digits",
			Form{"name": "Davi Reis", "cpf": "529.982.247-26"},
			Form{"name": "Davi Reis", "cpf": "52998224726"},
			apart,
		},
		{
			"an SSN",
			Form{"name": "Amy Hall", "ssn": "536-90-4399"},
			Form{"name": "Amy J. Hall", "ssn": "536904399"},
			same,
		},
		{
			"one birth date, spelled two ways",
			Form{"name": "Bia Nunes", "email": "bia@example.com", "birth_date": "14/03/2006"},
			Form{"name": "Bia R. Nunes", "email": "bia@example.com", "birth_date": "2006-03-14"},
			same,
		},
		{
			"two birth dates",
			Form{"name": "Luís Rocha", "email": "luis@example.com", "birth_date": "1970-01-05"},
			Form{"name": "Luís Rocha", "email": "luis@example.com", "birth_date": "2006-03-15"},
			"email",
		},
		{
			"only a name and a birth date",
			Form{"name": "Téo Maia Luz", "birth_date": "2005-05-06"},
			Form{"name": "Téo Luz", "birth_date": "6/5/2005"},
			"name_and_birth_date",
		},
		{
			"a passport",
			Form{"name": "Inês Faro", "passport": "FZ482913", "passport_country": "PT"},
			Form{"name": "Inês M. Faro", "passport": "fz 482913", "passport_country": "Portugal"},
			same,
		},
		{
			"its number from another country",
			Form{"name": "Rita Faro", "passport": "GA482913", "passport_country": "PT"},
			Form{"name": "Rita Faro", "passport": "GA482913", "passport_country": "BR"},
			"document_other_country",
		},
		{
			"a name and a nickname, sent again",
			Form{"nome": "Maria Eduarda Prado", "nome_social": "Duda", "email": "duda@example.com"},
			Form{
				"nome": "Maria Eduarda Prado", "nome_social": "Duda", "email": "duda@example.com",
				"phone": "41 98765-0003",
			},
			same,
		},
	} {
		before := len(cortex.Candidates("PENDING"))
		first, second := cortex.Submit(c.first), cortex.Submit(c.second)
		queue := cortex.Candidates("PENDING")

		require.NotEqual(t, first.LeadID, second.LeadID, c.name)
		require.Equal(t, c.want == same, first.PersonID == second.PersonID, c.name)
		if c.want == same || c.want == apart {
			require.Len(t, queue, before, c.name)
			continue
		}
		require.Len(t, queue, before+1, c.name)
		require.JSONEq(t,
			fmt.Sprintf(`[%q, %q, %q]`, first.PersonID, second.PersonID, c.want),
			queue[0].Get("[a.id,b.id,signal]").Raw,
			c.name,
		)
		if c.want == "disputed_document" {
			require.False(t,
				cortex.Admin.Query(revealQuery, "ref", first.PersonID).Get("revealPerson.documents.0.disputed").Bool(),
			)
			require.True(t,
				cortex.Admin.Query(revealQuery, "ref", second.PersonID).Get("revealPerson.documents.0.disputed").Bool(),
			)
		}
	}
}

func TestEverySpellingOfAPhoneIsOneContactAndWhatIsInvalidIsKept(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	var ana e2e.Submission
	for _, phone := range []string{"(41) 98888-0000", "041 98888 0000", "+55 41 988880000", "5541988880000"} {
		ana = cortex.Submit(
			Form{
				"name":  "Ana Lima",
				"email": "ana@example.com",
				"phone": phone,
				"cnpj":  "12.abc.345/01de-35",
				"cpf":   "529.982.247-26",
			},
		)
	}

	revealed := cortex.Admin.Query(revealQuery, "ref", ana.PersonID)
	require.Equal(t, []string{"ana@example.com", "+5541988880000"}, revealed.Strings("revealPerson.contacts.#.value"))
	require.JSONEq(t,
		`[["12ABC34501DE35", true], ["529.982.247-26", false]]`,
		revealed.Get("revealPerson.documents.#.[value,valid]").Raw,
	)
}

func TestANewIdentifierMergesThePeopleThatItConnects(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	merged := cortex.Subscribe(facts.IdentityExchange, string(facts.PersonMerged))
	byEmail := cortex.Submit(Form{"name": "Ana Lima", "email": "ana@example.com"})
	byCPF := cortex.Submit(Form{"name": "Ana Souza Lima", "cpf": "529.982.247-25"})
	require.NotEqual(t, byEmail.PersonID, byCPF.PersonID)

	both := cortex.Submit(Form{"name": "Ana Lima", "email": "ana@example.com", "cpf": "529.982.247-25"})

	require.Equal(t, byEmail.PersonID, both.PersonID, "the first to be identified survives")
	require.JSONEq(t, fmt.Sprintf(`{
		"person": {"id": %q, "displayName": "Ana Lima", "merges": [
			{"signal": "email", "confidence": 0.92, "weightsVersion": 1,
				"absorbedId": %q, "submissionId": null, "ruling": null},
			{"signal": "document", "confidence": 0.97, "weightsVersion": 1,
				"absorbedId": null, "submissionId": %q, "ruling": null}
		]},
		"resolve": {"personId": %[1]q},
		"submission": {"match": {"joined": true, "signal": "document", "confidence": 0.97, "weightsVersion": 1}}
	}`, byEmail.PersonID, byCPF.PersonID, both.ID), cortex.Admin.Query(`query($absorbed: ID!, $form: ID!) {
		person(id: $absorbed) { id displayName merges { signal confidence weightsVersion absorbedId submissionId
		ruling { at } } }
		resolve(ref: $absorbed) { personId }
		submission(id: $form) { match { joined signal confidence weightsVersion } }
	}`, "absorbed", byCPF.PersonID, "form", both.ID).Raw)
	require.Equal(t,
		[]string{both.PersonID},
		cortex.Viewer.Query(`{ applicants { nodes { id } } }`).Strings("applicants.nodes.#.id"),
	)
	require.Equal(t, byCPF.PersonID, merged(1)[0].Get("data.other_id").String())
}

func TestAFormThatFitsTwoPeopleWhoCannotBeOneStandsAlone(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	clara := cortex.Submit(Form{"name": "Maria Clara Lima", "email": "clara@example.com"})
	eduarda := cortex.Submit(Form{"name": "Maria Eduarda Lima", "email": "eduarda@example.com"})

	either := cortex.Submit(Form{"name": "Maria Lima", "email": []string{"clara@example.com", "eduarda@example.com"}})

	require.NotContains(t, []string{clara.PersonID, eduarda.PersonID}, either.PersonID)
	require.Len(t, cortex.Candidates("PENDING"), 3)
}

func TestAShortenedNameBetweenTwoSistersGoesToNeitherWhoeverWritesNext(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	clara := cortex.Submit(Form{"name": "Maria Clara Lima", "email": "mae@example.com"})
	cortex.Submit(Form{"name": "Maria Eduarda Lima", "email": "mae@example.com"})
	either := cortex.Submit(Form{"name": "Maria Lima", "email": "mae@example.com"})

	again := cortex.Submit(Form{"name": "Maria Clara Lima", "email": "mae@example.com", "phone": "41 98765-0001"})

	require.Equal(t, clara.PersonID, again.PersonID)
	require.NotEqual(t, clara.PersonID, cortex.Processed(either.ID).PersonID)
	require.Len(t, cortex.Candidates("PENDING"), 3)
}

func TestAContactThatACrowdHoldsSaysNothing(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	for i := range 11 {
		cortex.Submit(Form{"name": fmt.Sprintf("Aluno%c Lima", 'a'+i), "email": "secretaria@escola.example"})
	}
	queued := len(cortex.Candidates("PENDING"))

	cortex.Submit(Form{"name": "Alunoa Souza Lima", "email": "secretaria@escola.example"})
	require.Equal(t, 12, cortex.Count(facts.Identity, "people"))
	require.Len(t, cortex.Candidates("PENDING"), queued)
}

func TestSendingAFormAgainDoesNotMakeABrowserShared(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	browser := cortex.NewBrowser()
	first := browser.Submit(Form{"name": "Paulo Melo", "phone": "41 98765-0002"})

	require.Equal(t, first.PersonID, browser.Submit(Form{"name": "Paulo Melo", "phone": "41 98765-0002"}).PersonID)
	require.Equal(t,
		first.PersonID,
		browser.Submit(Form{"name": "Paulo R. Melo", "phone": "+55 41 987650002"}).PersonID,
	)
	require.Zero(t, cortex.Count(facts.Tracking, "leads WHERE sharing_state = 'shared'"))
}

func TestTwoReplicasOfIdentityMakeNoDuplicatePerson(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	cortex.Replicate(facts.Identity)

	const people, each = 8, 4
	for _, id := range e2e.Together(people*each, func(i int) string {
		return cortex.NewBrowser().Send(Form{"name": "Ana Lima", "email": fmt.Sprint("ana", i/each, "@example.com")})
	}) {
		cortex.Processed(id)
	}
	require.Equal(t, people, cortex.Count(facts.Identity, "people"))
}
