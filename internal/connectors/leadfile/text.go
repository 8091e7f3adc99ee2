package leadfile

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"cortex/internal/platform/fault"
)

const (
	separators  = ";,\t|"
	maxRowBytes = 1 << 20
)

// separatorLine tells Excel the separator, and is not a row of the sheet that Excel shows.
var separatorLine = regexp.MustCompile(`(?i)^"?sep=([;,\t|])"?[;,\t| ]*(?:\r\n?|\n)`)

// text is a CSV file, read with one separator.
type text struct {
	file     *io.SectionReader
	encoding Encoding
	// byDefault is the encoding that it would be read in had none been chosen.
	byDefault Encoding
	separator rune
	// preamble is the length of the separator line, once decoded.
	preamble int64
}

// findSeparator tries each separator that the file may have, and keeps the one that gives the clearest header.
func (f *File) findSeparator(file *io.SectionReader) error {
	stated, err := statedEncoding(file)
	if err != nil {
		return err
	}
	t := text{file: file, encoding: stated, byDefault: stated}
	if stated == "" {
		t.byDefault, err = defaultEncoding(file)
		if err != nil {
			return err
		}
		t.encoding = cmp.Or(f.options.Encoding, t.byDefault)
		f.Encoding = t.encoding
	}

	start, err := io.ReadAll(io.LimitReader(t.decoded(), 2*MaxColumns))
	if err != nil {
		return fmt.Errorf("read the file: %w", err)
	}
	if err := checkTextFormat(start); err != nil {
		return err
	}
	candidates := separators
	if line := separatorLine.FindSubmatch(start); line != nil {
		candidates = string(line[1])
		t.preamble = int64(len(line[0]))
	}
	var tables []table
	for _, separator := range candidates {
		t.separator = separator
		tables = append(tables, t)
	}
	f.table, f.header, err = f.chooseTable(tables)
	return err
}

func (t text) decoded() io.Reader {
	decoder := unicode.BOMOverride(codecs[t.encoding].NewDecoder())
	return transform.NewReader(io.NewSectionReader(t.file, 0, t.file.Size()), decoder)
}

func (t text) parser(source io.Reader) *csv.Reader {
	parser := csv.NewReader(source)
	parser.Comma = t.separator
	parser.FieldsPerRecord = -1 // Rows may differ in length.
	// A tab counts as space, so trimming would drop the empty cells of a file that tabs separate.
	parser.TrimLeadingSpace = t.separator != '\t'
	return parser
}

func (t text) records() iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		source := &rowRecorder{source: t.decoded()}
		if _, err := io.CopyN(io.Discard, source.source, t.preamble); err != nil {
			yield(record{}, fmt.Errorf("read the file: %w", err))
			return
		}
		parser := t.parser(source)
		parser.LazyQuotes = true // for ="0123" and Ana "Aninha" Lima
		number, breaksInCells := 0, 0
		for {
			cells, err := parser.Read()
			switch {
			case errors.Is(err, io.EOF):
				return
			case errors.Is(err, errLongRow):
				yield(record{}, rowTooLong(number+1))
				return
			case err != nil:
				yield(record{}, fmt.Errorf("read the file: %w", err))
				return
			}
			// A spreadsheet shows a cell with line breaks as one row, so those breaks are not counted.
			line, _ := parser.FieldPos(0)
			number = line - breaksInCells
			for _, cell := range cells {
				breaksInCells += strings.Count(cell, "\n")
			}
			written := source.takeUpTo(parser.InputOffset())
			if t.hasUnclosedQuote(cells, written) {
				yield(record{}, unclosedQuote(number))
				return
			}
			if !yield(record{number: number, cells: cells}, nil) {
				return
			}
		}
	}
}

// hasUnclosedQuote reports whether a quote has drawn other cells, or other people's rows, into one cell.
// A parser with LazyQuotes accepts that silently, so a suspect row is parsed again strictly.
func (t text) hasUnclosedQuote(cells []string, written []byte) bool {
	cellEnds := "\n" + string(t.separator)
	isSuspect := slices.ContainsFunc(cells, func(cell string) bool { return strings.ContainsAny(cell, cellEnds) })
	if !isSuspect {
		return false
	}
	_, err := t.parser(bytes.NewReader(written)).Read()
	if err == nil {
		return false
	}
	hasOddQuotes := bytes.Count(written, []byte(`"`))%2 == 1
	return errors.Is(err, csv.ErrQuote) || hasOddQuotes
}

func rowTooLong(number int) error {
	return fault.LimitExceeded.Because("file_row_too_long",
		"row %d is longer than %d MiB, or opens a quote that is never closed", number, maxRowBytes>>20)
}

func unclosedQuote(number int) error {
	return fault.BadInput.Because("file_open_quote",
		"row %d opens a quote that is not closed at the end of its cell: remove the quote, or close it", number)
}

var errLongRow = errors.New("the row is too long")

// rowRecorder is a reader that keeps the text of the row being parsed, and limits its length. It ends every
// line with \n, since Excel for Mac ends them with a \r that encoding/csv ignores.
type rowRecorder struct {
	source io.Reader
	kept   []byte
	// start is the offset of kept in the text.
	start   int64
	afterCR bool
}

func (r *rowRecorder) Read(p []byte) (int, error) {
	if len(r.kept) > maxRowBytes {
		return 0, errLongRow
	}
	n, err := r.source.Read(p)
	read := p[:n]
	if r.afterCR || bytes.IndexByte(read, '\r') >= 0 {
		read = r.withLineFeeds(read)
	}
	r.kept = append(r.kept, read...)
	return len(read), err
}

// withLineFeeds ends every line with a line feed alone, in place.
func (r *rowRecorder) withLineFeeds(text []byte) []byte {
	read := text[:0]
	for _, b := range text {
		switch {
		case b == '\r':
			read = append(read, '\n')
		case b != '\n' || !r.afterCR:
			read = append(read, b)
		}
		r.afterCR = b == '\r'
	}
	return read
}

// takeUpTo returns the text up to an offset, and forgets it.
func (r *rowRecorder) takeUpTo(offset int64) []byte {
	row := r.kept[:offset-r.start]
	r.kept = r.kept[len(row):]
	r.start = offset
	return row
}
