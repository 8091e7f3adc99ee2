package imports

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"cortex/internal/connectors/leadfile"
	"cortex/internal/shared/pii"
)

func TestAnImportOfTheFirstReleaseIsARepeatThoughItIsNowReadOtherwise(t *testing.T) {
	t.Parallel()
	stored := func(name pii.Text, emails ...pii.Text) leadfile.Row {
		row := leadfile.Row{Person: []pii.Field{{Kind: pii.Name, Value: name}}}
		for _, email := range emails {
			row.Person = append(row.Person, pii.Field{Kind: pii.Email, Value: email})
		}
		return row
	}
	const email = "a@example.com"
	dated := stored("Ana", email)
	dated.SubmittedAt = time.Date(2024, time.May, 20, 3, 0, 0, 0, time.UTC)

	for file, row := range map[string]leadfile.Row{
		"Nome social;E-mail\nRoberta Alves;a@example.com": stored(
			"Roberta Alves", email,
		),
		"Nome social;E-mail\nNão tenho;a@example.com": stored(
			"Não tenho", email,
		),
		"Nome civil;Nome social;E-mail\nRoberto;Roberta;a@example.com":            stored("Roberta", email),
		"Nome do Lead;Primeiro nome;Sobrenome;E-mail\nSite;Eva;Luz;a@example.com": stored("Site Luz", email),
		"Nome do Lead;Nome;Sobrenome;E-mail\nSite;Eva;Luz;a@example.com":          stored("Site Luz", email),
		"Nome do Lead;Nome;Sobrenome;E-mail\nFeira;Eva;Luz;a@example.com":         stored("Eva Luz", email),
		"Nome;E-mail;E-mail do comprador\nAna;a@example.com;b@example.com": stored(
			"Ana", email, "b@example.com",
		),
		"Nome;E-mail;E-mail2\nAna;anonymous;a@example.com": stored(
			"Ana", "anonymous", email,
		),
		"Nome;E-mail;Outros e-mails;Data compra\nAna;a@example.com;b@example.com;20/05/2024": stored("Ana", email),
		"Nome;E-mail;Timestamp\nAna;a@example.com;2024/05/20 9:15:07 da tarde GMT-3":         stored("Ana", email),
		"Nome;E-mail;created_time\nAna;a@example.com;2024-05-20 09:15:07(UTC+00:00)":         stored("Ana", email),
		"Nome;E-mail;Data;Hora\nAna;a@example.com;20/05/2024;10:15":                          dated,
	} {
		n := newTenant(t)
		n.tookInRelease(row)
		assert.Contains(t, []string{"completes 1", "repeats 1"}, n.take(file, nil), file)
		assert.Equal(t, "repeats 1", n.take(file, nil), file)
	}
}

func TestAnImportOfTheFirstReleaseIsARepeatThoughAColumnIsNowMappedByHand(t *testing.T) {
	t.Parallel()
	n := newTenant(t)
	n.tookInRelease(
		leadfile.Row{Person: []pii.Field{{Kind: pii.Name, Value: "Ana"}, {Kind: pii.Email, Value: "a@example.com"}}},
	)
	assert.Equal(
		t,
		"completes 1",
		n.take("Nome;E-mail;Recado\nAna;a@example.com;41988880001", leadfile.Mapping{2: "phone"}),
	)
}

func TestAnImportOfTheFirstReleaseIsARepeatThoughItsEncodingIsNowChosen(t *testing.T) {
	t.Parallel()
	n := newTenant(t)
	garbled := []pii.Field{{Kind: pii.Name, Value: "Jo‹o"}, {Kind: pii.Email, Value: "a@example.com"}}
	n.tookInRelease(leadfile.Row{Person: garbled})
	n.encoding = "macintosh"
	assert.Equal(t, "completes 1", n.take("Nome;E-mail\nJo\x8bo;a@example.com", nil))
}
