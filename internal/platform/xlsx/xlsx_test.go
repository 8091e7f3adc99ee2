package xlsx_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"cortex/internal/platform/lists"
	"cortex/internal/platform/xlsx"
)

func open(t *testing.T, file []byte) (*xlsx.Book, error) {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	require.NoError(t, err)
	return xlsx.Open(archive)
}

// grid returns the first sheet's rows with the empty ones among them, as excelize does.
func grid(book *xlsx.Book, text func(xlsx.Cell) string) [][]string {
	var rows [][]string
	for row := range book.Sheets[0].Rows() {
		rows = append(rows, make([][]string, row.Number-1-len(rows))...)
		rows = append(rows, lists.Map(row.Cells, text))
	}
	return rows
}

func bare(cell xlsx.Cell) string { return cell.Value }

// Version 0.1.0 read workbooks with excelize, and knows the rows that it imported by their values.
func TestValuesAreThoseThatExcelizeReads(t *testing.T) {
	t.Parallel()
	for _, from1904 := range []bool{false, true} {
		written := excelize.NewFile()
		require.NoError(t, written.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}))
		values := []any{
			" João & <Maria> ", "two\r\nlines", "_x0041_", "\x01", nil, true, false, 5541988880000, 0.1 + 0.2, -1234.5,
			1e21, time.Date(2024, 5, 20, 10, 30, 0, 0, time.UTC), 90 * time.Minute,
		}
		require.NoError(t, written.SetSheetRow("Sheet1", "B2", &values))
		runs := []excelize.RichTextRun{{Text: "Ana "}, {Text: "Lima", Font: &excelize.Font{Bold: true}}}
		require.NoError(t, written.SetCellRichText("Sheet1", "AB4", runs))

		money, day := `"R$" #,##0.00`, "dd/mm/yyyy"
		styles := []excelize.Style{{NumFmt: 2}, {NumFmt: 9}, {NumFmt: 14}, {CustomNumFmt: &money}, {CustomNumFmt: &day}}
		for i, style := range styles {
			place := string(rune('A'+i)) + "6"
			id, err := written.NewStyle(&style)
			require.NoError(t, err)
			require.NoError(t, written.SetCellValue("Sheet1", place, 45432.25))
			require.NoError(t, written.SetCellStyle("Sheet1", place, place, id))
		}
		file, err := written.WriteToBuffer()
		require.NoError(t, err)

		book, err := open(t, file.Bytes())
		require.NoError(t, err)
		peer, err := excelize.OpenReader(file, excelize.Options{ShortDatePattern: "dd/mm/yyyy"})
		require.NoError(t, err)
		wantBare, err := peer.GetRows("Sheet1", excelize.Options{RawCellValue: true})
		require.NoError(t, err)
		wantShown, err := peer.GetRows("Sheet1")
		require.NoError(t, err)

		require.Equal(t, from1904, book.From1904)
		require.Equal(t, wantBare, grid(book, bare))
		require.Equal(t, wantShown, grid(book, book.Shown))
	}
}

// handMade is a workbook as the .NET libraries write it: with prefixes, byte order marks and absolute targets.
func handMade(t *testing.T, rows string) []byte {
	t.Helper()
	return handMadeWithStyles(t, rows, "")
}

func handMadeWithStyles(t *testing.T, rows, styles string) []byte {
	t.Helper()
	const types = "http://purl.oclc.org/ooxml/officeDocument/relationships/"
	parts := map[string]string{
		"_rels/.rels": `<Relationships><Relationship Type="` + types + `officeDocument" Target="/xl/book.xml"/>
			</Relationships>`,
		"xl/_rels/book.xml.rels": `<Relationships>
			<Relationship Id="a" Type="` + types + `worksheet" Target="/xl/worksheets/Hidden.xml"/>
			<Relationship Id="b" Type="` + types + `chartsheet" Target="chartsheets/chart.xml"/>
			<Relationship Id="c" Type="` + types + `worksheet" Target="worksheets/leads.xml"/>
			<Relationship Id="e" Type="` + types + `styles" Target="styles.xml"/>
			<Relationship Id="d" Type="` + types + `sharedStrings" Target="SharedStrings.xml"/></Relationships>`,
		"xl/book.xml": `<x:workbook xmlns:x="main" xmlns:r="links"><x:sheets>
			<x:sheet name="Hidden" sheetId="1" state="veryHidden" r:id="a"/><x:sheet name="Chart" r:id="b"/>
			<x:sheet name="Leads" r:id="c"/></x:sheets></x:workbook>`,
		"xl/styles.xml": `<x:styleSheet>` + styles + `</x:styleSheet>`,
		"xl/sharedStrings.xml": `<x:sst><x:si><x:t/></x:si>
			<x:si><x:t>山田</x:t><x:rPh><x:t>ヤマダ</x:t></x:rPh></x:si></x:sst>`,
		`xl\worksheets\leads.xml`: `<x:worksheet><x:sheetData>` + rows + `</x:sheetData></x:worksheet>`,
	}
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, content := range parts {
		part, err := archive.Create(name)
		require.NoError(t, err)
		_, err = io.WriteString(part, "\ufeff"+`<?xml version="1.0" encoding="utf-8"?>`+content)
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return file.Bytes()
}

func TestCellsNeedNotGiveTheirPlaces(t *testing.T) {
	t.Parallel()
	book, err := open(t, handMade(t, `
		<x:row><x:c t="s"><x:v>1</x:v></x:c><x:c/><x:c t="inlineStr"><x:is><x:t>Ana</x:t></x:is></x:c></x:row>
		<x:row/>
		<x:row><x:c t="str"><x:f>A1</x:f><x:v>山田</x:v></x:c><x:c t="e"><x:v>#N/A</x:v></x:c><x:c s="3"/></x:row>`))
	require.NoError(t, err)
	require.Equal(t, []string{"Leads"}, lists.Map(book.Sheets, func(s *xlsx.Sheet) string { return s.Name }))
	require.Equal(t, [][]string{{"山田", "", "Ana"}, nil, {"山田", "#N/A"}}, grid(book, bare))
	require.Len(t, slices.Collect(book.Sheets[0].Rows()), 2)
}

func TestADamagedSheetIsRefused(t *testing.T) {
	t.Parallel()
	for cause, rows := range map[string]string{
		"workbook lacks":    `<x:row><x:c t="s"><x:v>2</x:v></x:c></x:row>`,
		"not a number":      `<x:row><x:c t="s"><x:v>-1</x:v></x:c></x:row>`,
		"column number":     `<x:row><x:c r="XFE1"><x:v>1</x:v></x:c></x:row>`,
		"too many columns":  `<x:row>` + strings.Repeat(`<x:c/>`, excelize.MaxColumns+1) + `</x:row>`,
		"ends out of turn":  `<x:row><x:c><x:v>1</x:v></x:row>`,
		"too many rows":     `<x:row r="1048577"/>`,
		"row inside":        `<x:c><x:row/><x:v>1</x:v></x:c>`,
		"nested too deeply": strings.Repeat(`<a>`, 200),
	} {
		_, err := open(t, handMade(t, rows))
		require.ErrorContains(t, err, cause)
	}
}

// Apache POI leaves both in a cell when it edits an inline text.
func TestAnInlineTextHidesTheValueBesideIt(t *testing.T) {
	t.Parallel()
	book, err := open(t, handMade(t, `<x:row>
		<x:c t="inlineStr"><x:v>Bia</x:v><x:is><x:t>Ana</x:t></x:is></x:c>
		<x:c t="inlineStr"><x:v>Bia</x:v></x:c></x:row>`))
	require.NoError(t, err)
	require.Equal(t, [][]string{{"Ana", "Bia"}}, grid(book, bare))
}

// SheetJS writes dates so, with its option cellDates.
func TestADateInISO8601IsShownInItsFormat(t *testing.T) {
	t.Parallel()
	const date = "2024-05-20T10:30:00.000Z"
	book, err := open(t, handMadeWithStyles(t,
		`<x:row><x:c t="d" s="1"><x:v>`+date+`</x:v></x:c><x:c t="d" s="1"><x:v>soon</x:v></x:c></x:row>`,
		`<x:cellXfs><x:xf/><x:xf numFmtId="14"/></x:cellXfs>`))
	require.NoError(t, err)
	require.Equal(t, [][]string{{date, "soon"}}, grid(book, bare))
	require.Equal(t, [][]string{{"20/05/2024", "soon"}}, grid(book, book.Shown))
}

func TestASmallFileCannotAskForMuchMemory(t *testing.T) {
	t.Parallel()
	attributes := `<x:row ` + strings.Repeat(`a="" `, 1<<20) + `/>`
	_, err := open(t, handMade(t, attributes))
	require.ErrorIs(t, err, xlsx.ErrTooLarge)

	_, err = open(t, handMadeWithStyles(t, "", `<x:cellXfs>`+strings.Repeat(`<xf/>`, 1<<20)+`</x:cellXfs>`))
	require.ErrorIs(t, err, xlsx.ErrTooLarge)

	_, err = open(t, handMadeWithStyles(t, "", strings.Repeat(`<a>`, 200)+strings.Repeat(`</a>`, 200)))
	require.ErrorContains(t, err, "nested too deeply")
}

// Each new format costs excelize a search of the earlier ones.
func TestMoreFormatsThanExcelAllowsAreNotApplied(t *testing.T) {
	t.Parallel()
	var cells, codes, styles strings.Builder
	for i := 1; i <= 600; i++ {
		fmt.Fprintf(&cells, `<x:c s="%d"><x:v>7</x:v></x:c>`, i)
		fmt.Fprintf(&codes, `<x:numFmt numFmtId="%d" formatCode='0"-%d"'/>`, 200+i, i)
		fmt.Fprintf(&styles, `<x:xf numFmtId="%d"/>`, 200+i)
	}
	book, err := open(t, handMadeWithStyles(t, `<x:row>`+cells.String()+`</x:row>`,
		`<x:numFmts>`+codes.String()+`</x:numFmts><x:cellXfs><x:xf/>`+styles.String()+`</x:cellXfs>`))
	require.NoError(t, err)
	shown := grid(book, book.Shown)[0]
	require.Equal(t, "7-250", shown[249])
	require.Equal(t, "7", shown[599])
}
