package leadfile

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"cortex/internal/platform/fault"
	"cortex/internal/platform/words"
	"cortex/internal/shared/formfields"
	"cortex/internal/shared/pii"
)

const (
	// headerDepth is how many filled rows are searched for the header.
	headerDepth = 50
	// maxTitleContacts is how many rows above it may hold a contact, as "Exported by" does.
	maxTitleContacts = 2
)

// heading is a row that may be the header.
type heading struct {
	record

	// personal counts the cells that name the person's data, and filled those that say anything.
	personal, filled int
}

func clearerHeader(next, best heading) bool {
	return cmp.Or(cmp.Compare(next.personal, best.personal), cmp.Compare(next.filled, best.filled)) > 0
}

// chooseTable returns the table with the clearest header, and that header. One with no
// known heading will do if there is no other, since the operator can map its columns.
func chooseTable(tables []table) (table, record, error) {
	var (
		chosen  table
		best    heading
		failure error
	)
	for _, candidate := range tables {
		// An error that comes after the header is met again with the rows, if this is the table.
		found, err := findHeader(candidate)
		failure = cmp.Or(failure, err)
		if clearerHeader(found, best) {
			chosen, best = candidate, found
		}
	}
	switch {
	case chosen == nil:
		return nil, record{}, cmp.Or(failure, errNoHeader)
	case strings.ContainsRune(strings.Join(best.cells, ""), 0):
		return nil, record{}, fault.BadInput.Because(
			"file_unreadable",
			"the file is neither text nor a workbook: save it as CSV (UTF-8) or .xlsx",
		)
	default:
		return chosen, best.record, best.checkLimits()
	}
}

var errNoHeader = fault.BadInput.Because(
	"file_no_header",
	"the file has no header: it needs a row that names the columns, such as Nome, E-mail "+
		"and Telefone, above the people",
)

// findHeader returns the clearest row above the people, which leaves out a
// title. A row with somebody's contact in it is never the header, whose cells
// are shown and stored in clear.
func findHeader(t table) (best heading, err error) {
	seen, people := 0, 0
	for rec, err := range t.records(false) {
		if err != nil {
			return best, err
		}
		rec = rec.trimmed()
		if len(rec.cells) == 0 {
			continue
		}
		next, hasPerson := weigh(rec)
		if hasPerson {
			people++
		} else if (next.personal > 0 || people == 0) && clearerHeader(next, best) {
			best = next
		}
		if seen++; seen == headerDepth || people > maxTitleContacts ||
			hasPerson && best.personal > 0 && best.filled > 1 {
			break
		}
	}
	return best, nil
}

func weigh(rec record) (h heading, hasPerson bool) {
	h.record = rec
	for i := range min(len(rec.cells), MaxColumns) {
		cell := words.Truncate(rec.cell(i), MaxValueLength)
		if _, found := pii.Redact(cell); found > 0 && (pii.KindOf(cell) != "" || !pii.IsPersonalKey(cell)) {
			return h, true
		}
		if cell != "" {
			h.filled++
		}
		if personalTarget(cell) != "" {
			h.personal++
		}
	}
	return h, false
}

// body gives the rows that stand for somebody: not the empty ones, a repeated header or a total.
func (f *File) body(withShown bool) iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		for rec, err := range f.table.records(withShown) {
			if err != nil {
				yield(rec, err)
				return
			}
			rec = rec.trimmed()
			isHeader := rec.number <= f.header.number || slices.Equal(rec.cells, f.header.cells)
			if isHeader || len(rec.cells) == 0 || f.isTotal(rec) {
				continue
			}
			if err := rec.checkLimits(); err != nil {
				yield(rec, err)
				return
			}
			if !yield(rec, nil) {
				return
			}
		}
	}
}

// trimmed leaves out the empty cells at the end.
func (r record) trimmed() record {
	for len(r.cells) > 0 && tidy(r.cells[len(r.cells)-1]) == "" {
		r.cells = r.cells[:len(r.cells)-1]
	}
	return r
}

var totalLabel = regexp.MustCompile(`(?i)^(?:grand |sub-?)?tota(?:ls?|is)\b(?: geral)?:?`)

// isTotal goes by a row's first value. A contact makes the row somebody's, as in "Total Cursos Ltda",
// unless that value is the bare word where a person should be: a sum of phones can look like one.
func (f *File) isTotal(r record) bool {
	for i := range r.cells {
		label := r.cell(i)
		if label == "" {
			continue
		}
		word := totalLabel.FindString(label)
		isBare := word == label && i < len(f.Columns) && f.Columns[i].alone != ""
		return isBare ||
			word != "" && !slices.ContainsFunc(r.cells, func(cell string) bool { return pii.KindOf(tidy(cell)) != "" })
	}
	return false
}

// isTestLead knows the row that Meta's testing tool leaves among the real ones.
func (r record) isTestLead() bool {
	return slices.ContainsFunc(
		r.cells,
		func(cell string) bool { return strings.Contains(cell, "<test lead: dummy data") },
	)
}

// testHeadings are those under which ad platforms mark the rows that their previews made.
var testHeadings = words.NewSet(`testlead istest istestlead leaddeteste`)

func (f *File) isMarkedAsTest(r record) bool {
	for i, column := range f.Columns {
		if column.marksTests && formfields.ReadAnswer(r.cell(i)) == formfields.Granted {
			return true
		}
	}
	return false
}

func (r record) checkLimits() error {
	if len(r.cells) > MaxColumns {
		return fault.LimitExceeded.Because(
			"file_too_many_columns",
			"row %d has more than %d columns",
			r.number,
			MaxColumns,
		)
	}
	for i, cell := range r.cells {
		if utf8.RuneCountInString(cell) > MaxCellLength {
			return fault.LimitExceeded.Because(
				"file_cell_too_long",
				"row %d has more than %d characters in column %d",
				r.number,
				MaxCellLength,
				i+1,
			)
		}
	}
	return nil
}
