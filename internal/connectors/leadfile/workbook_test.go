package leadfile_test

import (
	"archive/zip"
	"io"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"cortex/internal/connectors/leadfile"
	"cortex/internal/platform/fault"
)

// workbook has a cover sheet, and then the rows from the third on.
func workbook(t *testing.T, from1904 bool, password string, rows ...[]any) string {
	t.Helper()
	book := excelize.NewFile()
	require.NoError(t, book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}))
	require.NoError(t, book.SetSheetRow("Sheet1", "A1", &[]any{"Relatório", "maio"}))
	_, err := book.NewSheet("Leads")
	require.NoError(t, err)
	for i, row := range rows {
		cell, err := excelize.CoordinatesToCellName(1, 3+2*i)
		require.NoError(t, err)
		require.NoError(t, book.SetSheetRow("Leads", cell, &row))
	}
	var content strings.Builder
	require.NoError(t, book.Write(&content, excelize.Options{Password: password}))
	return content.String()
}

func TestAWorkbookGivesTheCleanRowsInEitherDateSystem(t *testing.T) {
	t.Parallel()
	at := func(year, month, day, hour, minute int) time.Time {
		return time.Date(year, time.Month(month), day, hour, minute, 0, 0, time.UTC)
	}
	for _, from1904 := range []bool{false, true} {
		content := workbook(
			t,
			from1904,
			"",
			[]any{"Nome", "E-mail", "Telefone", "CPF", "Nascimento", "Data", "Curso", "utm_source"},
			[]any{
				"João Araújo",
				"joao@example.com",
				5541988880000,
				1234567113,
				at(2006, 3, 14, 0, 0),
				at(2024, 5, 20, 10, 30),
				"Direito",
				"meta",
			},
			[]any{"Ana Lima", "ana@example.com", 4133330001, "529.982.247-25", "03/02/2001", at(2024, 5, 21, 0, 0)},
		)
		requireClean(t, content)
		require.Equal(t, 7, read(t, content, nil)[1].Number)
	}
}

func TestADateInABusinessColumnIsNotACountOfDays(t *testing.T) {
	t.Parallel()
	content := workbook(
		t,
		false,
		"",
		[]any{"Nome", "Curso"},
		[]any{"Ana", time.Date(2024, 5, 20, 0, 0, 0, 0, time.UTC)},
	)
	require.Contains(t, read(t, content, nil)[0].Fields["curso"], "20/05/2024")
}

func TestAWorkbookWithAPasswordIsRefused(t *testing.T) {
	t.Parallel()
	_, err := open(workbook(t, false, "segredo", []any{"Nome"}), nil)
	require.ErrorContains(t, err, "password")
}

func TestAZipBombIsRefusedUnopened(t *testing.T) {
	t.Parallel()
	var content strings.Builder
	archive := zip.NewWriter(&content)
	_, err := archive.CreateRaw(
		&zip.FileHeader{
			Name:               "xl/worksheets/sheet1.xml",
			Method:             zip.Deflate,
			UncompressedSize64: leadfile.MaxUnzippedBytes + 1,
		},
	)
	require.NoError(t, err)
	require.NoError(t, archive.Close())

	_, err = open(content.String(), nil)
	require.Equal(t, fault.LimitExceeded, fault.KindOf(err))
}

func TestASmallSheetThatStandsForAVastOneIsRefused(t *testing.T) {
	t.Parallel()
	book, long := excelize.NewFile(), strings.Repeat("a", leadfile.MaxCellLength)
	require.NoError(t, book.SetCellStr("Sheet1", "A1", "Nome"))
	for i := range leadfile.MaxUnzippedBytes/len(long) + 1 {
		require.NoError(t, book.SetSheetRow("Sheet1", "A"+strconv.Itoa(i+2), &[]string{"Ana", long, "x"}))
	}
	var content strings.Builder
	require.NoError(t, book.Write(&content))

	_, err := open(content.String(), nil)
	require.Equal(t, fault.LimitExceeded, fault.KindOf(err))
}

func TestASheetThatBreaksOffIsNotTakenForAShortOne(t *testing.T) {
	t.Parallel()
	whole := workbook(t, false, "", []any{"Nome"}, []any{"Ana"}, []any{"Bruno"})
	parts, err := zip.NewReader(strings.NewReader(whole), int64(len(whole)))
	require.NoError(t, err)
	var broken strings.Builder
	archive := zip.NewWriter(&broken)
	for _, part := range parts.File {
		from, err := part.Open()
		require.NoError(t, err)
		text, err := io.ReadAll(from)
		require.NoError(t, err)
		to, err := archive.Create(part.Name)
		require.NoError(t, err)
		kept, _, _ := strings.Cut(string(text), `<row r="7"`)
		_, err = io.WriteString(to, kept)
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())

	_, err = open(broken.String(), nil)
	require.ErrorContains(t, err, "damaged")
}
