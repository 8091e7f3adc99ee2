package leadfile

import (
	"slices"

	"cortex/internal/platform/fault"
	"cortex/internal/platform/words"
)

// The targets that only a file of enrolments has.
const (
	EnrolmentDate    Target = "enrolment:date"
	EnrolmentProduct Target = "enrolment:product"
	EnrolmentAmount  Target = "enrolment:amount"
	EnrolmentID      Target = "enrolment:id"
	// EnrolmentStatus holds a word such as "Matriculado" or "Cancelado".
	EnrolmentStatus Target = "enrolment:status"
	// EnrolmentCancelled holds a yes or a date in the rows that are cancelled.
	EnrolmentCancelled Target = "enrolment:cancelled"
)

var enrolmentTargets = []Target{
	EnrolmentDate, EnrolmentProduct, EnrolmentAmount, EnrolmentID, EnrolmentStatus, EnrolmentCancelled,
}

func (t Target) isEnrolment() bool { return slices.Contains(enrolmentTargets, t) }

// fitsEnrolments reports whether a column of a file of enrolments may have it.
func (t Target) fitsEnrolments() bool { return t.isPersonal() || t.isEnrolment() || t == Ignore }

// HasEnrolments reports whether the file was opened as one of enrolments.
func (f *File) HasEnrolments() bool { return f.options.Enrolments }

// Targets is [Targets] for the file's kind.
func (f *File) Targets() []Target {
	if !f.HasEnrolments() {
		return Targets()
	}
	return slices.DeleteFunc(append(slices.Clone(enrolmentTargets), Targets()...), func(target Target) bool {
		return !target.fitsEnrolments()
	})
}

// checkEnrolmentChoice is [File.checkChoice] for a file of enrolments.
func (f *File) checkEnrolmentChoice(column Column, target Target) error {
	if !target.fitsEnrolments() {
		return fault.BadInput.Because("map_unknown_target",
			"column %q is mapped to %q, which is not one of %v", column.Name, target, f.Targets())
	}
	isClear := target == EnrolmentProduct || target == EnrolmentID
	if isClear && (column.byHeading != "" || column.label.Secret) {
		return fault.BadInput.Because("map_personal_column",
			"column %q is named for personal or secret data, so it cannot be kept in clear as %s", column.Name, target)
	}
	return nil
}

// headingRule recognises a heading that has one of its main words, and no word that is neither main nor allowed.
type headingRule struct {
	target        Target
	main, allowed words.Set
}

// anyHeadingWords may be in the heading of any column about an enrolment.
var anyHeadingWords = words.NewSet(`de da do no na em of the matricula enrolment enrollment aluno aluna student`)

// headingRules are in the order in which they are tried, so "Data da matrícula" is a date and "Matrícula" is an id.
var headingRules = []headingRule{
	{
		target:  EnrolmentCancelled,
		main:    words.NewSet(`cancelado cancelada cancelamento cancelled canceled cancellation`),
		allowed: words.NewSet(`data dt date at on`),
	},
	{
		target:  EnrolmentStatus,
		main:    words.NewSet(`situacao status ativo ativa active`),
		allowed: words.NewSet(`academica atual curso`),
	},
	{
		target:  EnrolmentDate,
		main:    words.NewSet(`data dt date enrolled matriculado`),
		allowed: words.NewSet(`ingresso efetivacao hora e at on`),
	},
	{
		target:  EnrolmentAmount,
		main:    words.NewSet(`valor vlr vl mensalidade preco amount price tuition`),
		allowed: words.NewSet(`r rs brl reais pago total liquido contrato curso paid`),
	},
	{
		target:  EnrolmentProduct,
		main:    words.NewSet(`curso produto programa course product program programme`),
		allowed: words.NewSet(`nome name descricao`),
	},
	{
		target:  EnrolmentID,
		main:    words.NewSet(`matricula ra r registro codigo cod id`),
		allowed: words.NewSet(`a n no nº n° num nr nro numero number academico academica externo external`),
	},
}

// enrolmentTargetOf returns what a heading says that its column holds, or "".
func enrolmentTargetOf(heading string) Target {
	said := words.SplitLabel(heading)
	for _, rule := range headingRules {
		hasMain := slices.ContainsFunc(said, func(word string) bool { return rule.main[word] })
		hasOther := slices.ContainsFunc(said, func(word string) bool {
			return !rule.main[word] && !rule.allowed[word] && !anyHeadingWords[word]
		})
		if hasMain && !hasOther {
			return rule.target
		}
	}
	return ""
}

// isBareID reports whether a heading is only "ID" or "Código", which may number the lines of one report.
func isBareID(heading string) bool {
	return slices.Contains([]string{"id", "codigo", "cod", "registro"}, words.Squeeze(heading))
}

// findEnrolmentColumns goes by headings. If two columns claim one target, [File.Check] makes the operator choose.
func (f *File) findEnrolmentColumns(rows sample) {
	for i, column := range f.Columns {
		if column.byHeading == "" && !isBareID(column.heading) {
			f.Columns[i].Target = enrolmentTargetOf(column.heading)
		}
	}
	if !slices.ContainsFunc(f.Columns, func(c Column) bool { return c.Target == EnrolmentStatus }) {
		f.findStatusByValues(rows)
	}
}

// findStatusByValues is for a status under an unknown heading. To ignore it would enrol those who have cancelled.
func (f *File) findStatusByValues(rows sample) {
	isStatus := func(value string) bool {
		_, isClear := readStatus(value)
		return isClear && !generalWords[words.Fold(value)]
	}
	for i, column := range f.Columns {
		if column.Target == "" && column.byHeading == "" && rows.mostly(i, isStatus) {
			f.Columns[i].Target = EnrolmentStatus
		}
	}
}

// generalWords are statuses that a column about anything else may hold too.
var generalWords = words.NewSet(`sim yes regular concluido concluida`)
