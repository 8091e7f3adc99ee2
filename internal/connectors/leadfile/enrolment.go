package leadfile

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"cortex/internal/platform/money"
	"cortex/internal/platform/words"
	"cortex/internal/shared/formfields"
	"cortex/internal/shared/pii"
)

// Enrolment is what a row of a file of enrolments says besides who the person is.
type Enrolment struct {
	// Noon is that of its date, in the tenant's zone. It is zero if the row has no date.
	Noon    time.Time
	Product string
	// Amount is in reais, and is nil if the row has none.
	Amount      *money.Decimal
	ExternalID  string
	IsCancelled bool
}

// addEnrolment reads the cells about an enrolment. One that cannot be read skips the row, since what is stored from a
// row is not replaced when the file is loaded again.
func (f *File) addEnrolment(row *Row, entries []entry) {
	for _, e := range entries {
		if code := f.readEnrolmentCell(&row.Enrolment, e); code != "" {
			row.Problems = append(row.Problems, Problem{Column: e.Name, Code: code, Skips: true})
		}
	}
}

// readEnrolmentCell returns the code of the cell's problem, or "".
func (f *File) readEnrolmentCell(enrolment *Enrolment, e entry) (code string) {
	switch e.Target {
	case EnrolmentDate:
		at, isValid := e.calendar.parseTime(e.value)
		if !isValid {
			return InvalidDate
		}
		year, month, day := at.In(f.calendar.zone).Date()
		enrolment.Noon = time.Date(year, month, day, 12, 0, 0, 0, f.calendar.zone)
	case EnrolmentProduct:
		if _, found := pii.Redact(e.value); found > 0 {
			return PersonalProduct
		}
		enrolment.Product = e.value
	case EnrolmentAmount:
		amount, isValid := readAmount(e.value)
		if !isValid {
			return InvalidAmount
		}
		enrolment.Amount = &amount
	case EnrolmentID:
		digits, isWhole := digitsOf(e.value, f.inWorkbook())
		if !isWhole {
			return LostID
		}
		enrolment.ExternalID = digits
	default:
		isCancelled, isClear := readStanding(e)
		if !isClear {
			return UnclearStatus
		}
		enrolment.IsCancelled = enrolment.IsCancelled || isCancelled
	}
	return ""
}

var (
	// wholeReais has its thousands marked and no cents. Only its "R$" says that the point is no decimal mark.
	wholeReais      = regexp.MustCompile(`^R\$ *\d{1,3}(?:\.\d{3})+$`)
	spacedThousands = regexp.MustCompile(`^(?:R\$ *)?\d{1,3}(?: \d{3})+(?:[.,]\d\d?)?$`)
	// computedAmount is a formula's result, with more decimals than a sheet shows or than thousands have.
	computedAmount = regexp.MustCompile(`^\d{1,10}[.,]\d{4,}$`)
)

func readAmount(value string) (amount money.Decimal, isValid bool) {
	if spacedThousands.MatchString(value) {
		value = strings.ReplaceAll(value, " ", "")
	}
	if computedAmount.MatchString(value) {
		reais, _ := strconv.ParseFloat(strings.Replace(value, ",", ".", 1), 64) // the pattern admits only numbers
		return money.Decimal(math.Round(reais * 100)), true
	}
	if wholeReais.MatchString(value) {
		value += ",00"
	}
	amount, err := money.Parse(value)
	return amount, err == nil
}

// The words of a status. Any other, such as "trancado" or "pendente", is for the college to decide.
var (
	enrolledWords = words.NewSet(`ativo ativa matriculado matriculada rematriculado rematriculada cursando regular
		confirmado confirmada efetivado efetivada formado formada concluido concluida sim
		active enrolled confirmed graduated yes`)
	cancelledWords = words.NewSet(`cancelado cancelada cancelamento desistente desistencia desistiu evadido evadida
		desligado desligada cancelled canceled withdrawn`)
	// statusFillers include the "a" of "Matriculado(a)".
	statusFillers = words.NewSet(`matricula aluno aluna a o`)
)

// readStanding reads a cell of [EnrolmentStatus] or [EnrolmentCancelled].
func readStanding(e entry) (isCancelled, isClear bool) {
	if e.Target == EnrolmentCancelled {
		if answer := formfields.ReadAnswer(e.value); answer != "" {
			return answer == formfields.Granted, true
		}
		if _, isDate := e.calendar.parseTime(e.value); isDate {
			return true, true
		}
	}
	return readStatus(e.value)
}

func readStatus(value string) (isCancelled, isClear bool) {
	said := slices.DeleteFunc(words.Split(value), func(word string) bool { return statusFillers[word] })
	if len(said) != 1 {
		return false, false
	}
	return cancelledWords[said[0]], cancelledWords[said[0]] || enrolledWords[said[0]]
}
