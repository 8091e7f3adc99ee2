package xlsx

import (
	"encoding/xml"
	"errors"
	"fmt"
	"iter"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// Sheet is a worksheet that has been read.
type Sheet struct {
	Name string

	part   string
	shared *textList
	// values are those of the cells that have no shared text.
	values textList
	cells  []storedCell
	rows   []storedRow
}

// Row is a row that has a value.
type Row struct {
	// Number is the one that a spreadsheet shows beside it.
	Number int
	// Cells go from column A to the last that has a value.
	Cells []Cell
}

// Cell is a cell's value, with what [Book.Shown] needs.
type Cell struct {
	// Value has no format applied, so a date is a count of days.
	Value string

	kind  cellKind
	style uint16
}

type cellKind uint8

const (
	// plainCell is shown as it is stored: an inline text, a formula's text or an error.
	plainCell cellKind = iota
	numberCell
	booleanCell
	// dateCell has a date in ISO 8601. Most programs write a date as a number instead.
	dateCell
	sharedTextCell
)

// cellKinds are by the attribute t of a cell. Any other is plain.
var cellKinds = map[string]cellKind{
	"": numberCell, "n": numberCell, "b": booleanCell, "d": dateCell, "s": sharedTextCell,
}

// storedCell is small, because there may be millions.
type storedCell struct {
	// value is an index of the shared texts or of the sheet's own values.
	value  uint32
	column uint16
	style  uint16
	kind   cellKind
}

type storedRow struct {
	number int
	// end is the index of the first cell that is not in it.
	end int
}

// Rows returns the rows that have a value, in order.
func (s *Sheet) Rows() iter.Seq[Row] {
	return func(yield func(Row) bool) {
		start := 0
		for _, row := range s.rows {
			if !yield(Row{Number: row.number, Cells: s.expand(s.cells[start:row.end])}) {
				return
			}
			start = row.end
		}
	}
}

// expand puts each of a row's cells in its column.
func (s *Sheet) expand(stored []storedCell) []Cell {
	var width uint16
	for _, cell := range stored {
		width = max(width, cell.column)
	}
	cells := make([]Cell, width)
	for _, cell := range stored {
		cells[cell.column-1] = Cell{Value: s.valueOf(cell), kind: cell.kind, style: cell.style}
	}
	return cells
}

func (s *Sheet) valueOf(cell storedCell) string {
	if cell.kind == sharedTextCell {
		return s.shared.at(cell.value)
	}
	return s.values.at(cell.value)
}

func (s *Sheet) checkSharedTexts() error {
	for _, cell := range s.cells {
		if cell.kind == sharedTextCell && int(cell.value) >= len(s.shared.ends) {
			return fmt.Errorf("sheet %q refers to a text that the workbook lacks", s.Name)
		}
	}
	return nil
}

// sheetReader fills a sheet. A row or a cell that does not give its place follows the one before it.
type sheetReader struct {
	sheet *Sheet
	row   int
	// rowStart is the index of the row's first cell.
	rowStart int
	cell     storedCell
	// value and inlineText are the cell's elements v and is. If it has both, the text is what counts.
	value, inlineText []byte
}

func (r *sheetReader) start(element xml.StartElement) error {
	switch element.Name.Local {
	case "row":
		return r.startRow(element)
	case "c":
		return r.startCell(element)
	}
	return nil
}

func (r *sheetReader) startRow(element xml.StartElement) error {
	stated, _ := strconv.Atoi(attribute(element, "r")) // It is 0 if there is none.
	r.row = max(r.row+1, stated)
	if r.row > excelize.TotalRows {
		return errors.New("a sheet has too many rows")
	}
	r.rowStart = len(r.sheet.cells)
	r.cell = storedCell{}
	return nil
}

func (r *sheetReader) startCell(element xml.StartElement) error {
	column := int(r.cell.column) + 1
	if place := attribute(element, "r"); place != "" {
		var err error
		column, err = excelize.ColumnNameToNumber(strings.TrimRight(place, "0123456789"))
		if err != nil {
			return err
		}
	}
	if column < 1 || column > excelize.MaxColumns {
		return errors.New("a row has too many columns")
	}
	r.cell = storedCell{column: uint16(column), kind: cellKinds[attribute(element, "t")]}
	if style := attribute(element, "s"); style != "" {
		index, _ := strconv.ParseUint(style, 10, 16) // A style that does not exist applies no format.
		r.cell.style = uint16(index)
	}
	r.value = r.value[:0]
	r.inlineText = r.inlineText[:0]
	return nil
}

func (r *sheetReader) text(open []string, text []byte) {
	switch {
	case endsWith(open, "c", "v"):
		r.value = append(r.value, text...)
	case isTextOf("is", open):
		r.inlineText = append(r.inlineText, text...)
	}
}

func (r *sheetReader) end(name string) error {
	sheet := r.sheet
	switch {
	case name == "c" && len(r.value)+len(r.inlineText) > 0:
		return r.storeCell()
	case name == "row" && len(sheet.cells) > r.rowStart:
		sheet.rows = append(sheet.rows, storedRow{number: r.row, end: len(sheet.cells)})
		r.rowStart = len(sheet.cells)
	}
	return nil
}

func (r *sheetReader) storeCell() error {
	if r.cell.column == 0 {
		return errors.New("a cell has a row inside it")
	}
	switch {
	case len(r.inlineText) > 0:
		r.cell.kind = plainCell
		r.cell.value = r.sheet.values.add(unescape(r.inlineText))
	case r.cell.kind == sharedTextCell:
		index, err := strconv.ParseUint(strings.TrimSpace(string(r.value)), 10, 32)
		if err != nil {
			return errors.New("a cell's reference to its text is not a number")
		}
		r.cell.value = uint32(index)
	default:
		r.cell.value = r.sheet.values.add(r.value)
	}
	r.sheet.cells = append(r.sheet.cells, r.cell)
	return nil
}
