package labelled

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"cortex/internal/platform/words"
	"cortex/internal/shared/pii"
)

const labelColumn = "label"

// row is a record's trimmed values, by the [column] that each is in.
type row map[string]string

// layout turns a row into a form, which may still have empty fields.
type layout func(row) (Form, error)

// Read returns the forms of a CSV file, in its order. The file has a label column
// and columns named for [pii.Kinds], or is one of FEBRL's. Errors quote no value.
func Read(file io.Reader) ([]Form, error) {
	text, err := io.ReadAll(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, err
	}
	for _, separator := range ",;" {
		records := csv.NewReader(bytes.NewReader(text))
		records.Comma, records.FieldsPerRecord, records.TrimLeadingSpace = separator, -1, true
		if header := skipToHeader(records); header != nil {
			return readForms(records, header)
		}
	}
	return nil, errors.New(
		"no header: a row must name the label column and the fields, between commas or semicolons, as in label," +
			"name,email, or be FEBRL's",
	)
}

// column spells a heading so that "E-mail", "Birth Date" and "birth_date" need no aliases.
func column(heading string) string { return strings.Join(words.Split(heading), "") }

// skipToHeader returns the columns, or nil. What stands above them need not be CSV.
func skipToHeader(records *csv.Reader) []string {
	for {
		record, err := records.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		for i, heading := range record {
			record[i] = column(heading)
		}
		if err == nil && len(record) > 1 && (slices.Contains(record, labelColumn) || isFEBRL(record)) {
			return record
		}
	}
}

func readForms(records *csv.Reader, header []string) ([]Form, error) {
	toForm, err := layoutOf(header)
	if err != nil {
		line, _ := records.FieldPos(0)
		return nil, fmt.Errorf("row %d: %w", line, err)
	}

	var forms []Form
	for {
		record, err := records.Read()
		switch {
		case errors.Is(err, io.EOF) && forms == nil:
			return nil, errors.New("no rows below the header")
		case errors.Is(err, io.EOF):
			return forms, nil
		case err != nil:
			return nil, err // it names the line
		case strings.TrimSpace(strings.Join(record, "")) == "":
			continue
		}
		form, err := readForm(header, record, toForm)
		if form.Row, _ = records.FieldPos(0); err != nil {
			return nil, fmt.Errorf("row %d: %w", form.Row, err)
		}
		forms = append(forms, form)
	}
}

func readForm(header, record []string, toForm layout) (Form, error) {
	if len(record) < len(header) {
		return Form{}, fmt.Errorf("it has only %d of the header's %d columns", len(record), len(header))
	}
	values := row{}
	for i, value := range record {
		switch value = strings.TrimSpace(value); {
		case !utf8.ValidString(value):
			return Form{}, errors.New("it is not UTF-8: save the file as CSV UTF-8")
		case i < len(header) && header[i] != "":
			values[header[i]] = value
		case value != "":
			return Form{}, fmt.Errorf("column %d has a value and no heading", i+1)
		}
	}
	if slices.EqualFunc(header, record, func(name, value string) bool { return name == column(value) }) {
		return Form{}, errors.New("it repeats the header")
	}

	form, err := toForm(values)
	maps.DeleteFunc(form.Fields, func(_ pii.Kind, value string) bool { return value == "" })
	switch {
	case err != nil:
		return form, err
	case form.Label == "":
		return form, errors.New("it has no label")
	case len(form.Fields) == 0:
		return form, errors.New("it has only a label")
	}
	return form, nil
}

// layoutOf refuses a column that it would not send, since leaving out a misspelt one would change the figures unseen.
func layoutOf(header []string) (layout, error) {
	if isFEBRL(header) {
		return febrl{}.form, nil
	}
	for i, name := range header {
		isField := slices.ContainsFunc(pii.Kinds, func(kind pii.Kind) bool { return column(string(kind)) == name })
		switch first := slices.Index(header, name); {
		case name == "":
		case first < i:
			return nil, fmt.Errorf("columns %d and %d are both %s", first+1, i+1, name)
		case name != labelColumn && !isField:
			return nil, fmt.Errorf("column %d is neither the label nor one of %v: rename or remove it", i+1, pii.Kinds)
		}
	}
	return plainForm, nil
}

func plainForm(values row) (Form, error) {
	form := Form{Label: values[labelColumn], Fields: map[pii.Kind]string{}}
	for _, kind := range pii.Kinds {
		form.Fields[kind] = values[column(string(kind))]
	}
	return form, nil
}
