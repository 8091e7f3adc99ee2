// Package leadfile reads a CSV or xlsx file of leads, as people really save
// them, into rows that are the same however the file spells them. It uses no
// database or network, and never writes to disk.
//
// Begin with [Open], which finds the header (header.go) of a CSV file (text.go) or a workbook (workbook.go), and
// guesses a [Target] for each column (guess.go). [File.Map] applies an operator's corrections, and [File.Rows] then
// turns each line into a [Row] (row.go). [OpenTable] reads any other table from the same kinds of file.
package leadfile

import (
	"bytes"
	"fmt"
	"io"
	"iter"
	"time"
	_ "time/tzdata" // the default zone must work on a machine that has none installed

	"cortex/internal/platform/fault"
	"cortex/internal/platform/lists"
	"cortex/internal/platform/words"
	"cortex/internal/platform/xlsx"
)

// The limits of a file. Lengths are in characters.
const (
	MaxBytes = 64 << 20
	// MaxUnzippedBytes is how much a workbook may hold once it is unpacked.
	MaxUnzippedBytes = xlsx.MaxUnzippedBytes
	MaxRows          = 500_000
	MaxColumns       = 500
	// MaxCellLength is the same as Excel's limit.
	MaxCellLength = 32_767
	// MaxValueLength limits a value that is kept. A longer value is left out, and the rest of its row is imported.
	MaxValueLength = 255
)

// ErrTooLarge is for a file of more than [MaxBytes].
var ErrTooLarge = fault.LimitExceeded.Because(
	"file_too_large",
	"the file is larger than %d MiB: split it",
	MaxBytes>>20,
)

const defaultZone = "America/Sao_Paulo"

// Options are what the tenant and the operator have said about a file.
type Options struct {
	// BusinessKeys is the tenant's catalogue. If it is nil, every column that is not personal is taken to be in it.
	BusinessKeys words.Set
	// Zone is that of a time written without one. The default is America/Sao_Paulo.
	Zone *time.Location
	// Sheet names a sheet of a workbook. The default is the first that has leads.
	Sheet string
	// DateOrder is by default what each column's own dates show.
	DateOrder DateOrder
	// Encoding is for text that has no byte order mark.
	Encoding Encoding
	// Enrolments says that the rows are enrolments, and not leads. See enrolment.go.
	Enrolments bool
}

// ForEnrolments returns the options for a file of enrolments, which has no business fields.
func (o Options) ForEnrolments() Options {
	o.Enrolments = true
	o.BusinessKeys = words.Set{}
	return o
}

func (o Options) check() error {
	if o.DateOrder != "" && o.DateOrder != DayFirst && o.DateOrder != MonthFirst {
		return fault.BadInput.Errorf("the order of dates must be %s or %s", DayFirst, MonthFirst)
	}
	if o.Encoding != "" && codecs[o.Encoding] == nil {
		return fault.BadInput.Errorf("the encoding must be one of %v", Encodings())
	}
	return nil
}

func (o Options) timeZone() (*time.Location, error) {
	if o.Zone != nil {
		return o.Zone, nil
	}
	zone, err := time.LoadLocation(defaultZone)
	if err != nil {
		return nil, fmt.Errorf("load the default zone: %w", err)
	}
	return zone, nil
}

// File is a file that has been read through once without an error. It needs no closing.
type File struct {
	Columns []Column
	// Count is how many rows [File.Rows] gives, skipped ones included.
	Count int
	// AssumesCatalogue says that it was opened without one, so a business field may yet be left out.
	AssumesCatalogue bool
	// Recalled says that [File.Recall] had a choice to apply.
	Recalled bool
	// Sheet is the sheet that is read, and Sheets are those that have a header. Text has none.
	Sheet  string
	Sheets []Sheet
	// Encoding is the one in which text is read. It is empty if there is no choice, as for a workbook.
	Encoding Encoding

	options Options
	// findHeader depends on what the file is expected to hold.
	findHeader func(table) (headerCandidate, error)
	table      table
	header     record
	calendar   calendar
	adLeads    adLeadColumns
	// isReleased makes the file read its rows as version 0.1.0 did. See [File.AsReleased].
	isReleased bool
}

// record is a row as the file has it.
type record struct {
	number int
	cells  []string
	// shown returns one of a workbook's cells as its sheet shows it. It is nil for text.
	shown func(i int) string
}

// table is a sheet of a workbook, or a text cut at one separator.
type table interface {
	// records starts from the top each time. A workbook's numbers are bare in the cells.
	records() iter.Seq2[record, error]
}

// Open finds the header and reads every row once, so that a broken file is
// refused before any of it is imported. The refusal is a [fault.BadInput] or a
// [fault.LimitExceeded]. Problems that another mapping could fix are left to [File.Check].
// The reader must stay usable for as long as the result is.
func Open(file io.ReaderAt, size int64, options Options) (*File, error) {
	if size > MaxBytes {
		return nil, ErrTooLarge
	}
	if err := options.check(); err != nil {
		return nil, err
	}
	zone, err := options.timeZone()
	if err != nil {
		return nil, err
	}
	f := &File{AssumesCatalogue: options.BusinessKeys == nil, options: options, calendar: calendar{zone: zone}}
	f.findHeader = findHeader
	if err := f.findTable(io.NewSectionReader(file, 0, size)); err != nil {
		return nil, err
	}
	f.Columns = newColumns(f.header.cells)
	f.adLeads = findAdLeadColumns(f.Headings())
	rows, err := f.survey()
	if err != nil {
		return nil, err
	}
	f.guessTargets(rows)
	f.orderDates()
	return f, nil
}

// Rows streams the rows below the header, from the first each time. An error,
// such as that of [File.Check], is fatal for the file and ends the sequence.
func (f *File) Rows() iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		if err := f.Check(); err != nil {
			yield(Row{}, err)
			return
		}
		lists.MapInParallel(f.body(), f.readRow)(yield)
	}
}

var (
	zipSignature = []byte("PK\x03\x04")
	// An .xls and an encrypted .xlsx are both Compound Files.
	compoundSignature = []byte("\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1")
)

// findTable sets the table and its header. It tells the format by the content, since a file's name is often wrong.
func (f *File) findTable(file *io.SectionReader) error {
	start, err := io.ReadAll(io.NewSectionReader(file, 0, int64(len(compoundSignature))))
	if err != nil {
		return fmt.Errorf("read the file: %w", err)
	}
	switch {
	case bytes.Equal(start, compoundSignature):
		return fault.BadInput.Because(
			"file_old_or_locked",
			"the file is an old .xls or is protected by a password: save it as .xlsx or CSV, without a password",
		)
	case bytes.HasPrefix(start, zipSignature):
		return f.findSheet(file)
	default:
		return f.findSeparator(file)
	}
}

func (f *File) inWorkbook() bool { return f.Sheet != "" }

// survey reads the whole file once. It counts the rows, returns a sample of them, and collects each column's
// evidence of the order of its dates.
func (f *File) survey() (sample, error) {
	rows := make(sample, len(f.Columns))
	now := time.Now()
	for rec, err := range f.body() {
		if err != nil {
			return nil, err
		}
		f.Count++
		if f.Count > MaxRows {
			return nil, fault.LimitExceeded.Because(
				"file_too_many_rows",
				"the file has more than %d rows: split it",
				MaxRows,
			)
		}
		rows.add(rec)
		for i := range min(len(f.Columns), len(rec.cells)) {
			f.Columns[i].dates.observe(rec.cell(i), now)
		}
	}
	return rows, nil
}
