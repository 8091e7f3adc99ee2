package leadfile

import (
	"slices"

	"cortex/internal/platform/identifier"
	"cortex/internal/platform/pii"
	"cortex/internal/platform/words"
)

// releasedTimeHeadings are folded, and without separators. The list must never change.
var releasedTimeHeadings = words.NewSet(`data datahora dataehora datadecadastro datadocadastro datacadastro
	datadeinscricao datadainscricao datainscricao datadeenvio datadoenvio dataenvio datadecriacao datacriacao
	datadaconversao datadeconversao criadoem cadastradoem enviadoem inscritoem carimbodedatahora
	date datetime timestamp submittedat submissiondate createdat createdtime createdon createdate datecreated`)

// AsReleased returns a function that gives the ways in which version 0.1.0 may have read a row. That version knew
// a row only by what it had read of it, so this is the only way to recognise the rows that it imported.
//
// It placed each column by its heading alone, kept no social name, guardian, click id or consent, and put the day first.
// Personal data that only today's guess finds may have been mapped by hand, which makes a second way.
func (f *File) AsReleased() func(Row) []Row {
	offered, byHand := f.releasedCopy(false), f.releasedCopy(true)
	isSame := slices.EqualFunc(offered.Columns, byHand.Columns, func(a, b Column) bool { return a.Target == b.Target })
	return func(row Row) []Row {
		if isSame {
			return []Row{offered.readRow(row.record)}
		}
		return []Row{offered.readRow(row.record), byHand.readRow(row.record)}
	}
}

func (f *File) releasedCopy(personalByHand bool) *File {
	old := *f
	old.Columns = slices.Clone(f.Columns)
	old.isReleased = true
	for i, column := range old.Columns {
		old.Columns[i].Target = column.releasedTarget(personalByHand)
		old.Columns[i].calendar = f.calendar
	}
	return &old
}

func (c Column) releasedTarget(personalByHand bool) Target {
	target := c.Target
	isChosen := target != c.guess || personalByHand && target.isPersonal()
	switch {
	case isChosen:
	case c.alone != "":
		target = c.alone
	case releasedTimeHeadings[squeeze(c.heading)]:
		target = SubmittedAt
	case target.isPersonal() || squeeze(c.heading) != squeeze(string(target)):
		target = Ignore
	}
	isNewKind := slices.Contains([]pii.Kind{pii.SocialName, pii.GuardianName, pii.GuardianEmail, pii.GuardianPhone}, pii.Kind(target))
	if isNewKind || target.isClickID() || target.isTraffic() || target.isConsent() || target == SubmittedTime {
		return Ignore
	}
	return target
}

func parseAsReleased(kind pii.Kind, value string) identifier.Identifier {
	if kind == pii.Phone {
		return identifier.ReleasedPhone(value)
	}
	return parse(kind, value)
}
