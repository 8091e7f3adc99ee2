package leadfile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/charmap"

	"cortex/internal/connectors/leadfile"
)

func mustOpen(t *testing.T, content string, options leadfile.Options) *leadfile.File {
	t.Helper()
	file, err := openWith(content, options)
	require.NoError(t, err)
	return file
}

func TestTheOrderOfDatesIsShownAndCanBeChosen(t *testing.T) {
	t.Parallel()
	const (
		ambiguous = "Nome;Data\nAna;03/12/2024"
		twoOrders = "Nome;Data;Nascimento\nAna;12/20/2024;03/04/2006"
	)
	for name, c := range map[string]struct {
		content string
		chosen  leadfile.DateOrder
		want    []string
	}{
		"nothing settles it":   {ambiguous, "", []string{"2024-12-03 assumed"}},
		"a choice":             {ambiguous, leadfile.MonthFirst, []string{"2024-03-12"}},
		"a later row":          {ambiguous + "\nRui;03/20/2024", "", []string{"2024-03-12"}},
		"a choice over a slip": {ambiguous + "\nRui;03/20/2024", leadfile.DayFirst, []string{"2024-12-03"}},
		"as many each way":     {ambiguous + "\nRui;03/20/2024\nEva;20/03/2024", "", []string{"2024-12-03 assumed"}},
		"an American clock":    {ambiguous + " 9:15am", "", []string{"2024-03-12 assumed"}},
		"another column":       {twoOrders, "", []string{"2024-12-20", "2006-03-04 assumed"}},
		"only the doubtful":    {twoOrders, leadfile.DayFirst, []string{"2024-12-20", "2006-04-03"}},
		"the year first":       {"Nome;Data\nAna;2024-12-03", leadfile.MonthFirst, nil},
	} {
		file := mustOpen(t, c.content, leadfile.Options{DateOrder: c.chosen})
		var got []string
		for _, reading := range file.DateReadings() {
			require.Contains(t, describe(rowsOf(t, file))[0], reading.Read, name)
			if reading.Assumed {
				reading.Read += " assumed"
			}
			got = append(got, reading.Read)
		}
		require.Equal(t, c.want, got, name)
	}
}

func TestOneMistypedDateIsOneRowsProblem(t *testing.T) {
	t.Parallel()
	rows := describe(read(t, sampleFile(t, "one-typo-date.csv"), nil))
	require.Equal(t, "name=Ana Lima Sá email=a0@example.com birth_date=2006-03-14", rows[0])
	require.Equal(t, "name=Bia Reis email=br@example.com birth_date=03/14/2006 !invalid_value", rows[4])
	require.Equal(t, 1, strings.Count(fmt.Sprint(rows), "!"))
}

func TestANameInTheWrongEncodingWaitsForAChoice(t *testing.T) {
	t.Parallel()
	content := sampleFile(t, "mac-roman.csv")
	assumed := mustOpen(t, content, leadfile.Options{})
	garbled := rowsOf(t, assumed)[0]
	require.Equal(t, []leadfile.Problem{{Column: "Nome", Code: leadfile.WrongEncoding, Skips: true}}, garbled.Problems)
	require.Contains(t, garbled.Problems[0].String(), "choose the file's encoding")

	chosen := mustOpen(t, content, leadfile.Options{Encoding: leadfile.MacRoman})
	mended := rowsOf(t, chosen)
	require.Equal(t, []string{"name=João Conceição email=jc@example.com"}, describe(mended))
	require.Equal(t, assumed.Cells(garbled), chosen.Cells(mended[0]), "it is the same row in either")

	insisted := rowsOf(t, mustOpen(t, content, leadfile.Options{Encoding: leadfile.Windows1252}))[0]
	require.False(t, insisted.Skipped())

	_, err := openWith(content, leadfile.Options{Encoding: "klingon"})
	require.ErrorContains(t, err, "macintosh")
}

func TestOnlyGarbledNamesAreTakenForAWrongEncoding(t *testing.T) {
	t.Parallel()
	problems := func(name string) []leadfile.Problem { return read(t, "Nome\n"+name, nil)[0].Problems }
	for _, name := range []string{"João", "José", "Márcia", "Inês", "Antônio", "Gonçalo", "Vitória"} {
		for _, saved := range []*charmap.Charmap{charmap.Macintosh, charmap.CodePage850} {
			written, err := saved.NewEncoder().String(name)
			require.NoError(t, err)
			if written != "M\xa0rcia" { // which reads as two words
				require.NotEmpty(t, problems(written), "%s in %s", name, saved)
			}
		}
	}
	require.NotEmpty(t, problems("JoÃ£o"))
	for _, name := range []string{"JOÃO", "Ana D’Ávila", "Ana D´Ávila", "Mª Helena", "Ana🌸", "Zoë McKay-Sá", "李明"} {
		require.Empty(t, problems(name), name)
	}
}

func TestEachSheetWithLeadsIsOffered(t *testing.T) {
	t.Parallel()
	book := excelize.NewFile()
	require.NoError(t, book.SetSheetRow("Sheet1", "A1", &[]string{"Relatório", "maio"}))
	for _, sheet := range [][]string{{"Manhã", "Ana"}, {"Noite", "Rui"}} {
		_, err := book.NewSheet(sheet[0])
		require.NoError(t, err)
		require.NoError(t, book.SetSheetCol(sheet[0], "A1", &[]string{"Nome", sheet[1]}))
	}
	var content strings.Builder
	require.NoError(t, book.Write(&content))

	first := mustOpen(t, content.String(), leadfile.Options{})
	require.Equal(
		t,
		[]leadfile.Sheet{{Name: "Sheet1"}, {Name: "Manhã", HasLeads: true}, {Name: "Noite", HasLeads: true}},
		first.Sheets,
	)
	require.Equal(t, []string{"name=Ana"}, describe(rowsOf(t, first)))
	require.Equal(t, []string{"Noite"}, first.OtherSheets())

	second := mustOpen(t, content.String(), leadfile.Options{Sheet: "Noite"})
	require.Equal(t, []string{"name=Rui"}, describe(rowsOf(t, second)))

	_, err := openWith(content.String(), leadfile.Options{Sheet: "Tarde"})
	require.ErrorContains(t, err, `no sheet "Tarde"`)
}

func TestARecalledMappingYieldsToTheCatalogueAndToNewChoices(t *testing.T) {
	t.Parallel()
	file := mustOpen(t, "Quem;Apelido;Período;Recado\nAna Lima;Aninha;noite;41988880000", leadfile.Options{})
	require.NoError(t, file.Recall(mapping{1: "name", 2: "turno", 3: "phone"}))
	require.NoError(t, file.Map(mapping{0: "name"}))
	require.Equal(t, mapping{0: "name", 3: "phone"}, file.Mapping())
}
