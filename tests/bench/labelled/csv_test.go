package labelled_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/shared/pii"
	"cortex/tests/bench/labelled"
)

type fields = map[pii.Kind]string

const febrlHeader = "rec_id, given_name, surname, suburb, date_of_birth, soc_sec_id\n"

func TestAFileGivesTheSameFormsHoweverItWasSaved(t *testing.T) {
	t.Parallel()
	for name, file := range map[string]string{
		"commas":     "label,name,email,birth_date\na,\"Sá, Ana\",ana@example.com,\nb,Caio,,01/02/2003\n",
		"semicolons": "label;name;email;birth_date\r\na;Sá, Ana;ana@example.com;\r\nb;Caio;;01/02/2003",
		"byte order mark": "\ufeff\"label\";\"name\";email;birth_date\na;Sá, Ana;ana@example.com;\nb;Caio;;" +
			"01/02/2003\n",
		"spaces and case": " Label , NAME, E-mail, Birth Date\n a , \"Sá, Ana\", ana@example.com , \nb, Caio , , " +
			"01/02/2003\n",
		"empty rows":   "\nlabel;name;email;birth_date\n;;;\na;Sá, Ana;ana@example.com;\n \nb;Caio;;01/02/2003\n\n",
		"empty column": "label;name;email;birth_date;\na;Sá, Ana;ana@example.com;;\nb;Caio;;01/02/2003;\n",
		"title": "The \"March\" leads, by label\n;;;\nname;label;birth_date;email\nSá, Ana;a;;" +
			"ana@example.com\nCaio;b;01/02/2003;\n",
	} {
		forms, err := labelled.Read(strings.NewReader(file))
		require.NoError(t, err, name)
		for i := range forms {
			forms[i].Row = 0
		}
		require.Equal(t, []labelled.Form{
			{Label: "a", Fields: fields{pii.Name: "Sá, Ana", pii.Email: "ana@example.com"}},
			{Label: "b", Fields: fields{pii.Name: "Caio", pii.BirthDate: "01/02/2003"}},
		}, forms, name)
	}
}

func TestFEBRLRecordsBecomeForms(t *testing.T) {
	t.Parallel()
	forms, err := labelled.Read(strings.NewReader(febrlHeader +
		"rec-7-org, ana, lima, centro, 19101912, 111\n" +
		"rec-7-dup-0, , lima, centro, , 112\n" +
		"rec-70-dup-1, caio, , , 20030201, 111\n"))
	require.NoError(t, err)

	cpf, mistyped := forms[0].Fields[pii.CPF], forms[1].Fields[pii.CPF]
	require.True(t, pii.ValidCPF(cpf) && pii.ValidCPF(mistyped))
	require.NotEqual(t, cpf, mistyped)
	require.Equal(t, []labelled.Form{
		{Row: 2, Label: "7", Fields: fields{pii.Name: "ana lima", pii.BirthDate: "1910-19-12", pii.CPF: cpf}},
		{Row: 3, Label: "7", Fields: fields{pii.Name: "lima", pii.CPF: mistyped}},
		{Row: 4, Label: "70", Fields: fields{pii.Name: "caio", pii.BirthDate: "2003-02-01", pii.CPF: cpf}},
	}, forms)
}

func TestABadFileIsRefusedWithItsRowAndTheCause(t *testing.T) {
	t.Parallel()
	for file, cause := range map[string]string{
		"":                                  "no header",
		"name,email\nAna,ana@example.com\n": "no header",
		"label,name\n\n":                    "no rows below the header",
		"Leads\nlabel,nmae\na,Ana\n":        "row 2: column 2 is neither the label nor one of [name email",
		"label,name,Name\na,Ana,Bia\n":      "row 1: columns 2 and 3 are both name",
		"label,name\n\na,Ana\n,Bia\n":       "row 4: it has no label",
		"label,name\na,\n":                  "row 2: it has only a label",
		"label,name,email\na,Ana\n":         "row 2: it has only 2 of the header's 3 columns",
		"label,name\na,Lima, Ana\n":         "row 2: column 3 has a value and no heading",
		"label,name\na,Ana\nLabel,Name\n":   "row 3: it repeats the header",
		"label,name\na,Jo\xe3o\n":           "row 2: it is not UTF-8",
		"label,name\na,\"Ana\nb,Bia\n":      "record on line 2",

		febrlHeader + "7, ana, lima, , , 111\n":                   "row 2: its rec_id is not like",
		febrlHeader + "rec-7-org, ana, lima, , 01/02/2003, 111\n": "row 2: its date_of_birth is not YYYYMMDD",
	} {
		_, err := labelled.Read(strings.NewReader(file))
		require.ErrorContains(t, err, cause, file)
	}
}
