// Package sheet writes CSV as Excel reads it in Brazil, with no cell that runs as a formula.
package sheet

import (
	"encoding/csv"
	"strings"
	"unicode"
)

// Date and time as a Brazilian Excel reads them.
const (
	DateLayout = "02/01/2006"
	TimeLayout = DateLayout + " 15:04:05"
)

// Header starts a file. Without the byte order mark, Excel would read it as Windows-1252.
func Header(columns []string) string { return "\uFEFF" + Rows([][]string{columns}) }

// Rows separates cells with semicolons, since the comma is Brazil's decimal mark.
func Rows(rows [][]string) string {
	var text strings.Builder
	writer := csv.NewWriter(&text)
	writer.Comma = ';'
	writer.UseCRLF = true
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = escapeFormulas(cell)
		}
		_ = writer.Write(cells) // a Builder takes everything
	}
	writer.Flush()
	return text.String()
}

const formulaMarks = "=+-@＝＋－＠"

// escapeFormulas puts an apostrophe before whatever could start a formula: at the start of
// the cell, or after a comma, tab or line break, where a program set for another country would split it.
func escapeFormulas(cell string) string {
	var (
		safe    strings.Builder
		atStart = true
	)
	for _, r := range cell {
		if atStart && strings.ContainsRune(formulaMarks, r) {
			safe.WriteByte('\'')
		}
		atStart = strings.ContainsRune(",\t\r\n", r) || atStart && (unicode.IsSpace(r) || r == '"')
		safe.WriteRune(r)
	}
	return safe.String()
}
