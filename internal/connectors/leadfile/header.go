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

// headerCandidate is a row that may be the header.
type headerCandidate struct {
	record

	// known counts the headings that are looked for, which in a file of leads name the person's data. filled counts
	// the cells that are not empty.
	known, filled int
}

// isBetterThan prefers the row that has more known headings, and then the one with more cells filled.
func (h headerCandidate) isBetterThan(other headerCandidate) bool {
	if h.known != other.known {
		return h.known > other.known
	}
	return h.filled > other.filled
}

// chooseTable returns the table with the clearest header, and that header. One with no
// known heading will do if there is no other, since the operator can map its columns.
func (f *File) chooseTable(tables []table) (table, record, error) {
	var (
		chosen  table
		best    headerCandidate
		failure error
	)
	for _, candidate := range tables {
		// An error that comes after the header is met again with the rows, if this is the table.
		found, err := f.findHeader(candidate)
		failure = cmp.Or(failure, err)
		if found.isBetterThan(best) {
			chosen = candidate
			best = found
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
func findHeader(t table) (headerCandidate, error) {
	var best headerCandidate
	filledRows, contactRows := 0, 0
	for rec, err := range t.records() {
		if err != nil {
			return best, err
		}
		rec = rec.trimmed()
		if len(rec.cells) == 0 {
			continue
		}
		filledRows++

		candidate, hasContact := scoreAsHeader(rec)
		// Below a contact, a row that names no personal data is more likely a person than the header.
		mayBeHeader := candidate.known > 0 || contactRows == 0
		if hasContact {
			contactRows++
		} else if mayBeHeader && candidate.isBetterThan(best) {
			best = candidate
		}

		peopleHaveBegun := hasContact && best.known > 0 && best.filled > 1
		if peopleHaveBegun || filledRows == headerDepth || contactRows > maxTitleContacts {
			break
		}
	}
	return best, nil
}

// scoreAsHeader counts a row's headings. It stops at the first cell that holds somebody's contact or CPF.
func scoreAsHeader(rec record) (candidate headerCandidate, hasContact bool) {
	candidate.record = rec
	for i := range min(len(rec.cells), MaxColumns) {
		cell := words.Truncate(rec.cell(i), MaxValueLength)
		if holdsContact(cell) {
			return candidate, true
		}
		if cell != "" {
			candidate.filled++
		}
		if personalTarget(cell) != "" {
			candidate.known++
		}
	}
	return candidate, false
}

// holdsContact reports whether a cell holds an e-mail address, a phone or a CPF.
// An example inside a heading, as in "E-mail (ex.: ana@example.com)", does not count.
func holdsContact(cell string) bool {
	_, found := pii.Redact(cell)
	if found == 0 {
		return false
	}
	return pii.KindOf(cell) != "" || !pii.IsPersonalKey(cell)
}

// body gives the rows that stand for somebody: not the empty ones, a repeated header or a total.
func (f *File) body() iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		for rec, err := range f.table.records() {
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

// isTotal reports whether a row is a line of totals, going by its first value. A row with a contact is somebody's,
// as in "Total Cursos Ltda". The exception is the bare word in a personal column: a sum of phones can look like one.
func (f *File) isTotal(r record) bool {
	for i := range r.cells {
		label := r.cell(i)
		if label == "" {
			continue
		}
		word := totalLabel.FindString(label)
		if word == "" {
			return false
		}
		inPersonalColumn := i < len(f.Columns) && f.Columns[i].byHeading != ""
		if word == label && inPersonalColumn {
			return true
		}
		hasContact := slices.ContainsFunc(r.cells, func(cell string) bool { return pii.KindOf(tidy(cell)) != "" })
		return !hasContact
	}
	return false
}

// isTestLead reports whether Meta's testing tool made the row. Meta exports such rows among the real ones.
func (r record) isTestLead() bool {
	const marker = "<test lead: dummy data"
	return slices.ContainsFunc(r.cells, func(cell string) bool { return strings.Contains(cell, marker) })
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
