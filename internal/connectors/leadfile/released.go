package leadfile

import (
	"regexp"
	"slices"

	"cortex/internal/platform/words"
	"cortex/internal/shared/identifier"
	"cortex/internal/shared/pii"
)

// releasedTimeHeadings are folded, and without separators. The list must never change.
var releasedTimeHeadings = words.NewSet(`data datahora dataehora datadecadastro datadocadastro datacadastro
	datadeinscricao datadainscricao datainscricao datadeenvio datadoenvio dataenvio datadecriacao datacriacao
	datadaconversao datadeconversao criadoem cadastradoem enviadoem inscritoem carimbodedatahora
	date datetime timestamp submittedat submissiondate createdat createdtime createdon createdate datecreated`)

// laterClock matches the ways of writing a time that version 0.1.0 could not read: "9:15 da tarde", "9:15(UTC+00:00)".
var laterClock = regexp.MustCompile(`(?i)\d *(?:[ap]\.m|[ap]m\.|da \pL)|[()]`)

// AsReleased returns a function that gives the ways in which version 0.1.0 may have read a row. That version knew
// a row only by what it had read of it, so this is the only way to recognise the rows that it imported.
//
// It placed each column by its heading alone, kept no social name, guardian, click id or consent, and put the
// day first. The operator may have made today's choices then, or none. They may also have mapped by hand the personal
// data that only today's guess finds, and ignored what it ignores.
func (f *File) AsReleased() func(Row) []Row {
	// Each of these is one assumption about which columns the operator mapped by hand then.
	mappedToday := func(c Column) bool { return c.Target != c.guess }
	alsoPersonalToday := func(c Column) bool { return mappedToday(c) || c.Target.isPersonal() }
	alsoPersonalThen := func(c Column) bool { return alsoPersonalToday(c) || f.releasedGuess(c).isPersonal() }
	none := func(Column) bool { return false }

	var readers []*File
	for _, wasChosen := range []func(Column) bool{mappedToday, alsoPersonalToday, alsoPersonalThen, none} {
		old := f.releasedCopy(wasChosen)
		if !slices.ContainsFunc(readers, old.hasSameTargets) {
			readers = append(readers, old)
		}
	}
	return func(row Row) []Row {
		written := f.inDefaultEncoding(row.record)
		rows := make([]Row, len(readers))
		for i, reader := range readers {
			rows[i] = reader.readRow(written)
		}
		return rows
	}
}

func (f *File) hasSameTargets(other *File) bool {
	return slices.EqualFunc(f.Columns, other.Columns, func(a, b Column) bool { return a.Target == b.Target })
}

// releasedCopy returns a file that reads rows as version 0.1.0 did. The columns for which wasChosen is true keep
// today's target, and the others get that version's guess.
func (f *File) releasedCopy(wasChosen func(Column) bool) *File {
	chosen := map[Target]bool{}
	for _, column := range f.Columns {
		chosen[column.Target] = chosen[column.Target] || wasChosen(column)
	}
	old := *f
	old.Columns = slices.Clone(f.Columns)
	old.isReleased = true
	for i, column := range f.Columns {
		target := f.releasedGuess(column)
		switch {
		case wasChosen(column):
			target = column.Target
		case chosen[target] && target.isSingle():
			target = Ignore
		}
		if !target.existedInRelease() {
			target = Ignore
		}
		old.Columns[i].Target = target
		old.Columns[i].calendar = f.calendar
	}
	return &old
}

func (t Target) existedInRelease() bool {
	newKinds := []pii.Kind{pii.SocialName, pii.GuardianName, pii.GuardianEmail, pii.GuardianPhone}
	isNew := slices.Contains(newKinds, pii.Kind(t)) || slices.Contains(birthParts, t) || t == SubmittedTime
	return !isNew && !t.isClickID() && !t.isTraffic() && !t.isConsent()
}

// releasedGuess is where version 0.1.0 sent a column that nobody had mapped.
func (f *File) releasedGuess(c Column) Target {
	heading := words.Squeeze(c.heading)
	kinds, part := pii.ReadAsReleased(c.heading)
	switch {
	case contactsHeadings[heading], slices.Contains(kinds, pii.Email) && slices.Contains(kinds, pii.Phone):
		return Contacts
	case slices.Contains(kinds, pii.CPF):
		return Target(pii.CPF)
	case part != pii.Whole:
		return partTargets[pii.Name][part]
	case len(kinds) > 0:
		return Target(kinds[0])
	case releasedTimeHeadings[heading]:
		return SubmittedAt
	case c.guess.isPersonal():
		return Ignore
	case words.Squeeze(string(c.guess)) == heading:
		return c.guess // a UTM or a business key
	case f.isCatalogued(c) && !c.guess.IsBusinessKey() && c.guess != Ignore:
		return Target(words.Key(c.heading))
	default:
		return Ignore
	}
}

func parseAsReleased(kind pii.Kind, value string) identifier.Identifier {
	if kind == pii.Phone {
		return identifier.ReleasedPhone(value)
	}
	return parse(kind, value)
}
