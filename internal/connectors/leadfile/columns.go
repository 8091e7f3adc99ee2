package leadfile

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"cortex/internal/platform/fault"
	"cortex/internal/platform/words"
	"cortex/internal/shared/pii"
)

// Column is a column as it was understood.
type Column struct {
	// Name is its heading, or "Column 3" if it has none.
	Name   string
	Target Target

	// heading is empty if it has none.
	heading string
	// subject is the heading without the record that a CRM puts before it.
	subject string
	label   pii.Label
	// guess is its target before anybody chose one.
	guess Target
	// byHeading is the personal data that its heading alone asks for, if any.
	byHeading Target
	// marksTests says that a yes in it makes the row an ad platform's test.
	marksTests bool
	dates      dateEvidence
	calendar   calendar
}

// Mapping holds an operator's choices by column index. They win over the guesses.
type Mapping map[int]Target

func newColumns(headings []string) []Column {
	columns := make([]Column, len(headings))
	for i, heading := range headings {
		heading, _ = pii.Redact(oneLine(tidy(heading))) // as in "E-mail (ex.: ana@example.com)"
		heading = words.Truncate(heading, MaxValueLength)
		columns[i] = Column{
			Name:       cmp.Or(heading, fmt.Sprintf("Column %d", i+1)),
			heading:    heading,
			subject:    subjectOf(heading),
			label:      pii.ReadLabel(heading),
			byHeading:  personalTarget(heading),
			marksTests: testHeadings[words.Squeeze(heading)],
		}
	}
	return columns
}

// recordPrefix is how a CRM says which of a lead's records a column is from: "Negócio - Curso".
var recordPrefix = regexp.MustCompile(`(?i)^(?:neg[oó]cio|deal|oportunidade|lead|pessoa|person|contato|contact) [-–] `)

// subjectOf returns a heading without its [recordPrefix]. The prefix stays before personal data,
// because "Negócio - Nome" is the name of a deal and not of a person.
func subjectOf(heading string) string {
	if subject := recordPrefix.ReplaceAllString(heading, ""); !pii.IsPersonalKey(subject) {
		return subject
	}
	return heading
}

// Headings are the same for every file with this header, whatever their case, accents and separators.
func (f *File) Headings() []string {
	headings := make([]string, len(f.Columns))
	for i, column := range f.Columns {
		headings[i] = words.Squeeze(column.heading)
	}
	return headings
}

// Map sends columns where an operator has chosen. A column that had a target which
// only one may have is then ignored. If a choice is refused, none is applied.
func (f *File) Map(choices Mapping) error {
	for _, i := range slices.Sorted(maps.Keys(choices)) {
		if err := f.checkChoice(i, choices[i]); err != nil {
			return err
		}
	}
	for i, target := range choices {
		if target.isSingle() {
			f.ignoreUnchosen(target, choices)
		}
		f.Columns[i].Target = target
	}
	f.orderDates()
	return nil
}

// ignoreUnchosen takes a target away from the columns that have it, except those that the operator has mapped.
func (f *File) ignoreUnchosen(target Target, choices Mapping) {
	for i, column := range f.Columns {
		_, isChosen := choices[i]
		if !isChosen && column.Target == target {
			f.Columns[i].Target = Ignore
		}
	}
}

// Recall applies the choices that were made for an earlier file. It passes over
// those that are no longer possible, such as a key that has left the catalogue.
func (f *File) Recall(earlier Mapping) error {
	possible := maps.Clone(earlier)
	maps.DeleteFunc(possible, func(i int, target Target) bool { return f.checkChoice(i, target) != nil })
	f.Recalled = len(possible) > 0
	return f.Map(possible)
}

// Mapping returns the target of each column that does not go where it was guessed to.
func (f *File) Mapping() Mapping {
	choices := Mapping{}
	for i, column := range f.Columns {
		if column.Target != column.guess {
			choices[i] = column.Target
		}
	}
	return choices
}

// checkChoice refuses a choice that is no target, or that would store personal data in clear.
func (f *File) checkChoice(i int, target Target) error {
	if i < 0 || i >= len(f.Columns) {
		return fault.BadInput.Because("map_no_such_column",
			"the mapping names column %d, and the file has %d", i+1, len(f.Columns))
	}
	column := f.Columns[i]
	if f.HasEnrolments() {
		return f.checkEnrolmentChoice(column, target)
	}
	key := string(target)
	if target.isEnrolment() || target.IsBusinessKey() && !isUsableKey(key, f.options.BusinessKeys) {
		return fault.BadInput.Because(
			"map_unknown_target",
			"column %q is mapped to %q, which is neither a catalogued business key nor one of %v",
			column.Name,
			key,
			Targets(),
		)
	}
	isClear := target.IsBusinessKey() || target.isCampaign()
	if isClear && (column.label.Personal || column.label.Secret) {
		return fault.BadInput.Because("map_personal_column",
			"column %q is named for personal or secret data, so it cannot be kept in clear as %s", column.Name, key)
	}
	return nil
}

// isUsableKey reports whether a business key is well formed, names no personal data, and is in the catalogue.
// A nil catalogue allows every key.
func isUsableKey(key string, catalogue words.Set) bool {
	isWellFormed := key != "" && words.Key(key) == key
	isCatalogued := catalogue == nil || catalogue[key]
	return isWellFormed && isCatalogued && !pii.IsPersonalKey(key)
}

// Check returns a [fault.BadInput] if the rows cannot be read with these columns, because none
// says who the person is or two claim one target. Another mapping can fix that.
func (f *File) Check() error {
	claimed := map[Target]int{}
	for i, column := range f.Columns {
		if first, taken := claimed[column.Target]; taken && column.Target.isSingle() {
			return fault.BadInput.Because("file_rival_columns",
				"columns %d (%q) and %d (%q) both look like %s: map only one of them to it",
				first+1, f.Columns[first].Name, i+1, column.Name, column.Target)
		}
		claimed[column.Target] = i
	}
	if !slices.ContainsFunc(f.Columns, func(c Column) bool { return c.Target.identifies() }) {
		return fault.BadInput.Because("file_no_person", "no column is known to hold a name, a contact or a document: "+
			"add a header such as Nome, E-mail and Telefone, or map the columns")
	}
	return nil
}
