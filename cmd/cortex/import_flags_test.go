package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
)

func leadsFile(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "leads.csv")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestTheSheetFlagChoosesASheetOfAWorkbook(t *testing.T) {
	book := excelize.NewFile()
	_, err := book.NewSheet("Noite")
	require.NoError(t, err)
	for sheet, row := range map[string][]any{
		"Sheet1": {"Ana", "ana@example.com"},
		"Noite":  {"Rui", "rui@example.com"},
	} {
		require.NoError(t, book.SetSheetRow(sheet, "A1", &[]any{"Nome", "E-mail"}))
		require.NoError(t, book.SetSheetRow(sheet, "A2", &row))
	}
	path := filepath.Join(t.TempDir(), "leads.xlsx")
	require.NoError(t, book.SaveAs(path))

	out := must(t, "import", path, "--dry-run")
	require.Contains(t, out, `name="Ana"`)
	require.Contains(t, out, `"Noite" has leads too, so import it with --sheet`)

	out = must(t, "import", path, "--dry-run", "--sheet", "Noite")
	require.Contains(t, out, `name="Rui"`)
	require.NotContains(t, out, `name="Ana"`)

	_, err = run(t.Context(), "import", path, "--dry-run", "--sheet", "Tarde")
	require.ErrorContains(t, err, "Noite")
}

func TestTheDatesFlagSaysWhetherTheDayOrTheMonthIsFirst(t *testing.T) {
	path := leadsFile(t, "Nome;Nascimento\nAna;03/12/2006\n")

	out := must(t, "import", path, "--dry-run")
	require.Contains(t, out, `birth_date="2006-12-03"`)
	require.Contains(t, out, "--dates changes it")
	require.Contains(t, must(t, "import", path, "--dry-run", "--dates", "month_first"), `birth_date="2006-03-12"`)

	_, err := run(t.Context(), "import", path, "--dry-run", "--dates", "american")
	require.ErrorContains(t, err, "day_first or month_first")
}

func TestTheEncodingFlagMendsAGarbledName(t *testing.T) {
	path := leadsFile(t, "Nome;E-mail\nJo\x8bo;joao@example.com\n")

	require.Contains(t, must(t, "import", path, "--dry-run"), "0 to import, 1 skipped")
	require.Contains(t, must(t, "import", path, "--dry-run", "--encoding", "macintosh"), `name="João"`)

	_, err := run(t.Context(), "import", path, "--dry-run", "--encoding", "ebcdic")
	require.ErrorContains(t, err, "the encoding must be one of")
}

func TestTheEnrolmentsFlagReadsAFileOfEnrolments(t *testing.T) {
	path := leadsFile(t, "Código;Aluno;E-mail;Valor\n0071;Ana Lima;ana@example.com;R$ 1.499,90\n")

	out := must(t, "import", path, "--enrolments", "--dry-run", "--map", "Código=enrolment:id")

	require.Contains(t, out, `email="ana@example.com" enrolment:amount="1499.90" enrolment:id="0071"`)
}
