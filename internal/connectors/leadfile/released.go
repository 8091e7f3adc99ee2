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

// AsReleased returns a function that reads a row as version 0.1.0 did. That version knew a row only by
// what it had read of it, so this is the only way to recognise the rows that it imported.
//
// It placed each column by its heading alone, kept no social name, guardian, click id or consent, and put the day first.
func (f *File) AsReleased() func(Row) Row {
	old := *f
	old.Columns = slices.Clone(f.Columns)
	old.isReleased = true
	for i, column := range old.Columns {
		old.Columns[i].Target = column.releasedTarget()
		old.Columns[i].calendar = f.calendar
	}
	return func(row Row) Row { return old.readRow(row.record) }
}

func (c Column) releasedTarget() Target {
	target := c.Target
	isChosen := target != c.guess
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
