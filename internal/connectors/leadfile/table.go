package leadfile

import (
	"errors"
	"io"
	"iter"
	"slices"
	"strings"

	"cortex/internal/platform/civil"
	"cortex/internal/platform/money"
	"cortex/internal/shared/identifier"
)

// ErrNoHeadings is for a file in which [OpenTable] finds none of the headings that it was told of.
var ErrNoHeadings = errors.New("the file has no known heading")

// Table is a file whose rows are not people, such as an ad platform's report. Its reader gives the columns a meaning.
type Table struct {
	// Titles are the lines above the header.
	Titles   []string
	Headings []string

	file *File
}

// TableRow is a row below the header, with its cells tidied. A cell such as "--" is empty.
type TableRow struct {
	Number int
	Cells  []string
}

// Cell returns "" for a column that the row or the table lacks.
func (r TableRow) Cell(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}

// OpenTable takes for the header the row with the most known headings. Of a workbook it reads the sheet of raw data,
// or else the first that has such a heading.
func OpenTable(file io.ReaderAt, size int64, isHeading func(string) bool) (*Table, error) {
	if size > MaxBytes {
		return nil, ErrTooLarge
	}
	f := &File{findHeader: func(t table) (headerCandidate, error) { return findHeadings(t, isHeading) }}
	content := io.NewSectionReader(file, 0, size)
	err := f.findTable(content)
	if errors.Is(err, errNoHeader) {
		return nil, ErrNoHeadings
	}
	if err != nil {
		return nil, err
	}
	if raw := slices.IndexFunc(f.Sheets, isRawData); raw >= 0 {
		f.options.Sheet = f.Sheets[raw].Name
		if err := f.findTable(content); err != nil {
			return nil, err
		}
	}

	opened := &Table{Headings: f.header.values(), file: f}
	for rec, err := range f.table.records() {
		if err != nil || rec.number >= f.header.number {
			return opened, err
		}
		if rec = rec.trimmed(); len(rec.cells) > 0 {
			opened.Titles = append(opened.Titles, oneLine(strings.Join(rec.values(), " ")))
		}
	}
	return opened, nil
}

// isRawData finds the plain sheet of a workbook from Meta's reports, whose first sheet has subtotals among its rows.
func isRawData(sheet Sheet) bool {
	name := strings.ToLower(sheet.Name)
	return strings.Contains(name, "raw data") || strings.Contains(name, "dados brutos")
}

func findHeadings(t table, isHeading func(string) bool) (headerCandidate, error) {
	var best headerCandidate
	filledRows := 0
	for rec, err := range t.records() {
		if err != nil {
			return best, err
		}
		candidate := headerCandidate{record: rec.trimmed()}
		for i := range min(len(candidate.cells), MaxColumns) {
			cell := candidate.cell(i)
			if cell != "" {
				candidate.filled++
			}
			if len(cell) <= MaxValueLength && isHeading(cell) {
				candidate.known++
			}
		}
		if candidate.known > best.known {
			best = candidate
		}
		if candidate.filled > 0 {
			filledRows++
		}
		if filledRows == headerDepth {
			break
		}
	}
	return best, nil
}

func (r record) values() []string {
	values := make([]string, len(r.cells))
	for i := range values {
		values[i] = r.cell(i)
	}
	return values
}

// Rows leaves out empty rows and repeats of the header. An error ends the sequence.
func (t *Table) Rows() iter.Seq2[TableRow, error] {
	return func(yield func(TableRow, error) bool) {
		header := t.file.header
		for rec, err := range t.file.table.records() {
			if err == nil {
				rec = rec.trimmed()
				err = rec.checkLimits()
			}
			if err != nil {
				yield(TableRow{}, err)
				return
			}
			if rec.number <= header.number || len(rec.cells) == 0 || slices.Equal(rec.cells, header.cells) {
				continue
			}
			if !yield(TableRow{Number: rec.number, Cells: rec.values()}, nil) {
				return
			}
		}
	}
}

// IsWorkbook reports whether the cells' numbers are stored as such, and so have no marks for thousands.
func (t *Table) IsWorkbook() bool { return t.file.inWorkbook() }

// Day reads a date as it is written, whatever time and zone follow it. It may be in the future.
func (t *Table) Day(value string, order DateOrder) (civil.Day, bool) {
	dates := t.file.calendar
	dates.order = order
	value = dates.expandSerial(value)
	if match := dayAndTime.FindStringSubmatch(value); match != nil {
		value = match[dayAndTime.SubexpIndex("day")]
	}
	day, isValid := identifier.Day(dates.dayFirst(shortYear.ReplaceAllString(value, "${1}20$2")))
	return civil.Day(day), isValid
}

// Amount reads an amount that is not negative. It refuses 1.500 and 1,500, which can be read in two ways.
func Amount(value string) (amount money.Decimal, isValid bool) { return readAmount(value) }

// Digits returns an id that is a number, or "" if a spreadsheet has rounded it.
func (t *Table) Digits(value string) string {
	const exactDigits = 15 // A spreadsheet keeps no more of a number.
	digits, isWhole := digitsOf(value, t.IsWorkbook())
	mayBeRounded := len(digits) > exactDigits && (digits != value || strings.Trim(digits[exactDigits:], "0") == "")
	if !isWhole || mayBeRounded {
		return ""
	}
	return digits
}
