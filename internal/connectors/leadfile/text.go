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

// text is a CSV file, cut at one separator.
type text struct {
	file *io.SectionReader
	// byDefault is the encoding that it would be read in had none been chosen.
	encoding, byDefault Encoding
	separator           rune
	// preamble is the length of the separator line, once decoded.
	preamble int64
}

// findSeparator cuts the file at each separator that it may have, and keeps the one that gives the clearest header.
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
		candidates, t.preamble = string(line[1]), int64(len(line[0]))
	}
	var cuts []table
	for _, t.separator = range candidates {
		cuts = append(cuts, t)
	}
	f.table, f.header, err = chooseTable(cuts)
	return err
}

func (t text) decoded() io.Reader {
	decoder := unicode.BOMOverride(codecs[t.encoding].NewDecoder())
	return transform.NewReader(io.NewSectionReader(t.file, 0, t.file.Size()), decoder)
}

func (t text) parser(source io.Reader) *csv.Reader {
	parser := csv.NewReader(source)
	parser.Comma, parser.FieldsPerRecord, parser.TrimLeadingSpace = t.separator, -1, t.separator != '\t'
	return parser
}

func (t text) records(bool) iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		source := &tape{source: t.decoded()}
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
				yield(
					record{},
					fault.LimitExceeded.Because(
						"file_row_too_long",
						"row %d is longer than %d MiB, or opens a quote that is never closed",
						number+1,
						maxRowBytes>>20,
					),
				)
				return
			case err != nil:
				yield(record{}, fmt.Errorf("read the file: %w", err))
				return
			}
			line, _ := parser.FieldPos(0)
			number = line - breaksInCells
			for _, cell := range cells {
				breaksInCells += strings.Count(cell, "\n")
			}
			if t.swallows(cells, source.cut(parser.InputOffset())) {
				yield(
					record{},
					fault.BadInput.Because(
						"file_open_quote",
						"row %d opens a quote that is not closed at the end of its cell: remove the quote, or close it",
						number,
					),
				)
				return
			}
			if !yield(record{number: number, cells: cells}, nil) {
				return
			}
		}
	}
}

// swallows reports whether a stray quote has drawn other cells, or other
// people's rows, into one cell: the price of lazy quotes.
func (t text) swallows(cells []string, written []byte) bool {
	ends := "\n" + string(t.separator)
	if !slices.ContainsFunc(cells, func(cell string) bool { return strings.ContainsAny(cell, ends) }) {
		return false
	}
	_, err := t.parser(bytes.NewReader(written)).Read()
	return errors.Is(err, csv.ErrQuote) || err != nil && bytes.Count(written, []byte(`"`))%2 == 1
}

var errLongRow = errors.New("the row is too long")

// tape keeps the text of the row being parsed, and bounds it. It ends every
// line with \n, since Excel for Mac ends them with a \r that encoding/csv ignores.
type tape struct {
	source  io.Reader
	kept    []byte
	start   int64
	afterCR bool
}

func (t *tape) Read(p []byte) (int, error) {
	if len(t.kept) > maxRowBytes {
		return 0, errLongRow
	}
	n, err := t.source.Read(p)
	read := p[:0]
	for _, b := range p[:n] {
		switch {
		case b == '\r':
			read = append(read, '\n')
		case b != '\n' || !t.afterCR:
			read = append(read, b)
		}
		t.afterCR = b == '\r'
	}
	t.kept = append(t.kept, read...)
	return len(read), err
}

// cut returns the text up to an offset, and forgets it.
func (t *tape) cut(offset int64) []byte {
	row := t.kept[:offset-t.start]
	t.kept, t.start = t.kept[len(row):], offset
	return row
}
