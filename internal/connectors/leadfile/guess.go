package leadfile

import (
	"slices"

	"cortex/internal/platform/words"
	"cortex/internal/shared/formfields"
	"cortex/internal/shared/pii"
)

// maxClassifiedCells bounds the work on a very wide and sparse file. Past it, columns go by their headings.
const maxClassifiedCells = 20_000

// These headings are those of Cortex's own export, folded and without separators.
var (
	contactsHeadings = words.NewSet(`outroscontatos othercontacts`)
	// exportMark is a heading that only that export has.
	exportMark = "consentimentoanalise"
	// computedHeadings are over values that Cortex works out itself, so they are not read back.
	computedHeadings = words.NewSet(exportMark + ` consentimentoanuncios situacao id`)
)

// guessTargets gives every column a target. The columns that describe the submission, and that
// no visitor filled in, are found first. The rest are a form, which the classifier reads.
func (f *File) guessTargets(rows sample) {
	isExport := slices.Contains(f.Headings(), exportMark)
	for i, column := range f.Columns {
		if isExport && computedHeadings[words.Squeeze(column.heading)] {
			f.Columns[i].Target = Ignore
		}
	}
	if f.HasEnrolments() {
		f.findEnrolmentColumns(rows)
	} else {
		f.findTimeColumns(rows)
		f.findCampaignColumns()
	}

	form := newForm(f.Columns, f.options.BusinessKeys)
	for i, column := range f.Columns {
		if column.Target == "" {
			f.Columns[i].Target = form.vote(i, rows[i])
		}
		if f.HasEnrolments() && !f.Columns[i].Target.fitsEnrolments() {
			f.Columns[i].Target = Ignore
		}
	}
	f.ignoreEmptyRivals(rows)
	for i, column := range f.Columns {
		f.Columns[i].guess = column.Target
	}
}

// form asks the classifier about sampled rows, each as if somebody had filled in a form with it.
type form struct {
	columns []Column
	rules   formfields.Rules
	// places are those of the rows that have been classified, by row number.
	places map[int][]formfields.Place
}

// newForm leaves out the columns that already have a target.
func newForm(columns []Column, catalogue words.Set) form {
	rules := formfields.Rules{BusinessKeys: catalogue}
	if catalogue == nil {
		rules.BusinessKeys = assumedCatalogue(columns)
	}
	return form{columns: slices.Clone(columns), rules: rules.Indexed(), places: map[int][]formfields.Place{}}
}

// assumedCatalogue stands in for a missing catalogue. It has the key of every column that cannot be personal.
func assumedCatalogue(columns []Column) words.Set {
	keys := words.Set{}
	for _, column := range columns {
		mayBePersonal := len(column.label.Kinds) > 0 || formfields.StandsForPerson(column.subject)
		if key := words.Key(column.heading); isUsableKey(key, nil) && !mayBePersonal {
			keys[key] = true
		}
	}
	return keys
}

// classify returns where the classifier puts each cell of a row. It classifies each row only once.
func (f form) classify(row record) []formfields.Place {
	if f.places[row.number] == nil {
		fields := make([]formfields.Field, len(f.columns))
		for i, column := range f.columns {
			if column.Target == "" {
				fields[i] = formfields.Field{Name: column.heading, Label: column.subject, Values: []string{row.cell(i)}}
			}
		}
		f.places[row.number] = formfields.Classify(fields, f.rules)
	}
	return f.places[row.number]
}

// vote returns the target that most of a column's sampled rows give it.
func (f form) vote(i int, rows []sampledRow) Target {
	column := f.columns[i]
	votes := map[Target]int{}
	// This is what the heading says. It stands on a tie, and if no value says anything.
	best := column.targetOf(f.classify(record{})[i])
	for _, row := range rows {
		isOverBudget := len(f.places)*len(f.columns) > maxClassifiedCells
		if isOverBudget && f.places[row.number] == nil {
			continue
		}
		place := f.classify(row.record)[i]
		if place == (formfields.Place{}) {
			continue // this value was left out as a duplicate or a "none", which says nothing of the others
		}
		target := column.targetOf(place)
		votes[target]++
		if votes[target] > votes[best] {
			best = target
		}
	}
	if votes[Target(pii.Email)] > 0 && votes[Target(pii.Phone)] > 0 {
		return Contacts
	}
	return best
}

var partTargets = map[pii.Kind]map[pii.Part]Target{
	pii.Name:      {pii.GivenName: FirstName, pii.MiddleName: MiddleName, pii.Surname: LastName},
	pii.BirthDate: {pii.Day: BirthDay, pii.Month: BirthMonth, pii.Year: BirthYear},
}

// targetOf turns the place of one value into a target for all. Where the
// heading offers a choice ("CPF/CNPJ"), each value decides for itself later.
func (c Column) targetOf(place formfields.Place) Target {
	offers := func(kind pii.Kind) bool { return slices.Contains(c.label.Kinds, kind) }
	isOwnContact := place.Kind == pii.Email || place.Kind == pii.Phone
	switch {
	case contactsHeadings[words.Squeeze(c.heading)], isOwnContact && offers(pii.Email) && offers(pii.Phone):
		return Contacts
	case place.Kind == pii.CNPJ && offers(pii.CPF):
		return Target(pii.CPF)
	case partTargets[place.Kind][place.Part] != "":
		return partTargets[place.Kind][place.Part]
	case place.Kind != "":
		return Target(place.Kind)
	case Target(place.Param).isCampaign():
		return Target(place.Param)
	case place.Key != "" && Target(place.Key).IsBusinessKey() && !c.label.Personal:
		return Target(place.Key)
	default:
		return Ignore
	}
}

// personalTarget is where a heading by itself sends personal data, or "" if it does not plainly ask for any.
func personalTarget(heading string) Target {
	place := formfields.Classify([]formfields.Field{{Label: heading}}, formfields.Rules{})[0]
	column := Column{heading: heading, label: pii.ReadLabel(heading)}
	if target := column.targetOf(place); target.isPersonal() {
		return target
	}
	return ""
}

// ignoreEmptyRivals ignores a column that has no value in the whole file, if another column claims its target too.
func (f *File) ignoreEmptyRivals(rows sample) {
	claims := map[Target]int{}
	for _, column := range f.Columns {
		claims[column.Target]++
	}
	for i, column := range slices.Backward(f.Columns) {
		if column.Target.isSingle() && claims[column.Target] > 1 && len(rows[i]) == 0 {
			claims[column.Target]--
			f.Columns[i].Target = Ignore
		}
	}
}
