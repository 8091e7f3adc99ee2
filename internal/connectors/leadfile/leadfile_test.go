package leadfile_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"cortex/internal/connectors/leadfile"
	"cortex/internal/facts"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/sheet"
	"cortex/internal/platform/words"
	"cortex/internal/shared/pii"
)

const clean = `Nome,E-mail,Telefone,CPF,Nascimento,Data,Curso,utm_source
João Araújo,joao@example.com,+5541988880000,01234567113,2006-03-14,2024-05-20T13:30:00Z,Direito,meta
Ana Lima,ana@example.com,+554133330001,52998224725,2001-02-03,2024-05-21T03:00:00Z,,
`

var cleanRows = []leadfile.Row{
	{
		Person: []pii.Field{
			{Kind: pii.Name, Value: "João Araújo"},
			{Kind: pii.Email, Value: "joao@example.com"},
			{Kind: pii.Phone, Value: "+5541988880000"},
			{Kind: pii.BirthDate, Value: "2006-03-14"},
			{Kind: pii.CPF, Value: "01234567113"},
		},
		Fields:      map[string]string{"curso": "Direito"},
		Campaign:    facts.Campaign{Source: "meta"},
		SubmittedAt: time.Date(2024, 5, 20, 13, 30, 0, 0, time.UTC),
	},
	{
		Person: []pii.Field{
			{Kind: pii.Name, Value: "Ana Lima"},
			{Kind: pii.Email, Value: "ana@example.com"},
			{Kind: pii.Phone, Value: "+554133330001"},
			{Kind: pii.BirthDate, Value: "2001-02-03"},
			{Kind: pii.CPF, Value: "52998224725"},
		},
		SubmittedAt: time.Date(2024, 5, 21, 3, 0, 0, 0, time.UTC),
	},
}

type mapping = leadfile.Mapping

func open(content string, choices mapping) (*leadfile.File, error) {
	file, err := openWith(content, leadfile.Options{})
	if err != nil {
		return nil, err
	}
	return file, file.Map(choices)
}

func openWith(content string, options leadfile.Options) (*leadfile.File, error) {
	options.BusinessKeys = words.NewSet("curso situacao")
	return leadfile.Open(strings.NewReader(content), int64(len(content)), options)
}

func read(t *testing.T, content string, choices mapping) []leadfile.Row {
	t.Helper()
	file, err := open(content, choices)
	require.NoError(t, err)
	return rowsOf(t, file)
}

func rowsOf(t *testing.T, file *leadfile.File) []leadfile.Row {
	t.Helper()
	var rows []leadfile.Row
	for row, err := range file.Rows() {
		require.NoError(t, err)
		rows = append(rows, row)
	}
	require.Len(t, rows, file.Count)
	return rows
}

func requireClean(t *testing.T, content string) {
	t.Helper()
	rows := read(t, content, nil)
	for i := range rows {
		rows[i].Number = 0
	}
	require.EqualExportedValues(t, cleanRows, rows)
}

func person(row leadfile.Row) string {
	var fields []string
	for _, field := range row.Person {
		fields = append(fields, string(field.Kind)+"="+field.Value.Expose())
	}
	return strings.Join(fields, " ")
}

func TestFilesAsPeopleSaveThemGiveTheCleanRows(t *testing.T) {
	t.Parallel()
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	encode := func(e encoding.Encoding, text string) string {
		encoded, err := e.NewEncoder().String(text)
		require.NoError(t, err)
		return encoded
	}
	for name, content := range map[string]string{
		"clean":           clean,
		"semicolons":      swap(",", ";", "\n", "\r\n"),
		"old Mac":         swap("\n", "\r"),
		"separator line":  "\uFEFFsep=;\r\n" + swap(",", ";"),
		"Windows-1252":    encode(charmap.Windows1252, clean),
		"UTF-16 and tabs": encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), swap(",", "\t")),
		"title":           "E-mails\nLeads, maio de 2024\nGerado por;equipe@example.com\n\n" + swap(",", ";"),
		"empty rows":      swap("\n", "\n\n,,,\n"),
		"ragged rows":     swap(",,\n", "\n", "meta\n", "meta,,,\n"),
		"totals":          clean + "Total de leads,2\n",
		"summed phones":   clean + "Total geral:,,95955530006\n",
		"header again":    swap("meta\n", "meta\n"+strings.SplitAfter(clean, "\n")[0]),
		"Brazilian dates": swap(
			"2006-03-14", "14/03/2006",
			"2001-02-03", "3/2/01",
			"2024-05-20T13:30:00Z", "20/05/2024 10:30",
			"2024-05-21T03:00:00Z", "21/05/24",
		),
		"zones": swap(
			"2024-05-20T13:30:00Z", "2024/05/20 12:30:00 PM GMT-1",
			"2024-05-21T03:00:00Z", "2024-05-21T05:00:00.000+02:00",
		),
		"serial dates": swap("2006-03-14", "38790", "2024-05-20T13:30:00Z", "45432.4375"),
		"numbers": swap(
			"01234567113", "1234567113.0",
			"+5541988880000", "41988880000.0",
			"+554133330001", "5.54133330001E+11",
		),
		"guards": swap("01234567113", `="01234567113"`, "+5541988880000", "'+55 41 98888-0000"),
		"headings": swap(
			"Nome,E-mail,Telefone", " NOME COMPLETO ,e_mail,Seu WhatsApp",
			"utm_source", "UTM Source",
			"Curso", "CURSO",
		),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			requireClean(t, content)
		})
	}
}

func TestAFirstAccentOnRow5000IsRead(t *testing.T) {
	t.Parallel()
	rows := read(t, "Nome\n"+strings.Repeat("Ana Lima\n", 4998)+"Jo\xe3o\n", nil)
	require.Equal(t, 5000, rows[4998].Number)
	require.Equal(t, "name=João", person(rows[4998]))
}

func TestRowsAreNumberedAsASpreadsheetShowsThem(t *testing.T) {
	t.Parallel()
	rows := read(t, "sep=;\nLeads\n\nNome;Curso\nAna;\"Direito\r\nnoturno\"\n\nBruno;\n", nil)
	require.Equal(t, []int{4, 6}, []int{rows[0].Number, rows[1].Number})
	require.Equal(t, "Direito noturno", rows[0].Fields["curso"])
}

func TestCortexsOwnExportIsReadBack(t *testing.T) {
	t.Parallel()
	rows := read(
		t,
		sheet.Header(
			[]string{"Nome", "Telefone", "Outros contatos", "Situação", "Consentimento: análise", "curso", "ID"},
		)+
			sheet.Rows(
				[][]string{
					{
						"Ana",
						"+351 912 345 670",
						"b@example.com | (41) 98888-0000",
						"matriculado",
						"concedido",
						"=A, -B",
						"7",
					},
				},
			),
		nil,
	)
	require.Equal(t, "name=Ana email=b@example.com phone=+351912345670 phone=+5541988880000", person(rows[0]))
	require.Equal(t, map[string]string{"curso": "=A, -B"}, rows[0].Fields)
}

func TestOnlyThePersonsOwnColumnsAreTheirs(t *testing.T) {
	t.Parallel()
	for content, want := range map[string]string{
		"Nome do curso;Nome;E-mail do responsável\nDireito;Ana;mae@example.com": "name=Ana " +
			"guardian_email=mae@example.com",
		"Sobrenome;Primeiro nome\nLima;Ana": "name=Ana Lima",
		"Curso;Nome\nQualidade Total;Ana":   "name=Ana",
		"Bolsa;Telefone\nTotal;41988880000": "phone=+5541988880000",
		"Nome;Telefone\nTotal Cursos;41988880000": "name=Total Cursos " +
			"phone=+5541988880000",
		"Nome;Sobrenome\nAna Lima;Lima": "name=Ana Lima",
		"DDD;Celular;Telefone 2\n41;98888-0000;(11) 3333-0001": "phone=+5541988880000 " +
			"phone=+551133330001",
		"Telefone\n41 98888-0000 / 41 3333-0001": "phone=+5541988880000 " +
			"phone=+554133330001",
		"CPF/CNPJ\n12.abc.345/01de-35": "cnpj=12ABC34501DE35",
		"Passaporte;País do passaporte\nfz654321;Brasil": "passport=FZ654321 " +
			"passport_country=BR",
		"Nome;Curso\nAna \"Aninha\" Lima;Direito": `name=Ana "Aninha" Lima`,
	} {
		require.Equal(t, want, person(read(t, content, nil)[0]), content)
	}
}

func TestProblemsNameTheColumnAndNeverTheValue(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]struct {
		person  string
		problem leadfile.Problem
	}{
		"Ana;9888": {
			"name=Ana phone=9888", leadfile.Problem{Column: "Telefone", Code: leadfile.InvalidValue},
		},
		"Ana;5,54199E+12": {
			"name=Ana", leadfile.Problem{Column: "Telefone", Code: leadfile.LostDigits},
		},
		"Ana;;ontem": {"name=Ana", leadfile.Problem{Column: "Data", Code: leadfile.InvalidTime}},
		"Ana;;;falar com mae@example.com": {
			"name=Ana", leadfile.Problem{Column: "Curso", Code: leadfile.PersonalData},
		},
		"Ana;;;" + strings.Repeat("a", 256): {"name=Ana", leadfile.Problem{Column: "Curso", Code: leadfile.TooLong}},
		"Ana;;;Direito;noturno":             {"name=Ana", leadfile.Problem{Code: leadfile.ExtraCells}},
		"Lima;Ana;;;Direito": {
			"name=Lima phone=Ana", leadfile.Problem{Code: leadfile.ShiftedCells, Skips: true},
		},
		"NULL;;;Direito": {"", leadfile.Problem{Code: leadfile.Nobody, Skips: true}},
	} {
		row := read(t, "Nome;Telefone;Data;Curso\n"+line, nil)[0]
		require.Equal(t, want.person, person(row), line)
		require.Contains(t, row.Problems, want.problem, line)
		require.Equal(t, want.problem.Skips, row.Skipped(), line)
		require.NotContains(t, fmt.Sprint(row.Problems, row.Fields), "mae@")
		require.Contains(t, want.problem.String(), want.problem.Column)
	}
}

func TestWhatIsAmbiguousWaitsForAMapping(t *testing.T) {
	t.Parallel()
	for content, c := range map[string]struct {
		message, person string
		mapping         mapping
	}{
		"Nome;Nome completo\nAna;Ana Lima": {"both look like name", "name=Ana Lima", mapping{1: "name"}},
		"Quem;Curso\nAna;Direito":          {"no column is known", "name=Ana", mapping{0: "name"}},
	} {
		file, err := open(content, nil)
		require.NoError(t, err)
		require.ErrorContains(t, file.Check(), c.message)
		for _, err := range file.Rows() {
			require.Equal(t, fault.BadInput, fault.KindOf(err))
		}
		require.Equal(t, c.person, person(read(t, content, c.mapping)[0]))
	}
}

func TestAMappingCannotPutPersonalDataInClear(t *testing.T) {
	t.Parallel()
	for message, choices := range map[string]mapping{
		"in clear as curso":    {1: "curso"},
		"in clear as utm_term": {1: leadfile.UTMTerm},
		"neither a catalogued": {2: "turno"},
		"the file has 3":       {3: "name"},
	} {
		_, err := open("Nome;Nome da mãe;Período\nAna;Rita;noite", choices)
		require.ErrorContains(t, err, message)
	}
}

func TestAFileThatCannotBeReadIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	for message, content := range map[string]string{
		"no header":             "Ana;ana@example.com\nBruno;bruno@example.com\n",
		"needs a row":           "",
		"old .xls":              "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1 and the rest",
		"damaged":               "PK\x03\x04 and no more",
		"neither text":          "\x89PNG\x00\x00",
		"row 3 opens a quote":   "Nome;Curso\nAna;Direito\n\"Bruno;Direito\n\"Carla\";Direito\n",
		"longer than 1 MiB":     "Nome\n" + strings.Repeat("a", 2<<20),
		"more than 500 columns": "Nome;Curso\n" + strings.Repeat("a;", 501),
		"32767 characters":      "Nome\n" + strings.Repeat("a", 32_768),
		"more than 500000 rows": "Nome\n" + strings.Repeat("a\n", leadfile.MaxRows+1),
	} {
		_, err := open(content, nil)
		require.ErrorContains(t, err, message)
		require.NotEmpty(t, fault.KindOf(err), message)
	}
	_, err := leadfile.Open(strings.NewReader(clean), leadfile.MaxBytes+1, leadfile.Options{})
	require.Equal(t, fault.LimitExceeded, fault.KindOf(err))
}
