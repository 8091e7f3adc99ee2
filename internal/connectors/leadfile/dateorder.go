package leadfile

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"
)

// DateOrder says whether 03/12/2026 is in December or in March.
type DateOrder string

// The orders.
const (
	DayFirst   DateOrder = "day_first"
	MonthFirst DateOrder = "month_first"
)

// DateReading is how the dates of a column are read.
type DateReading struct {
	Column string    `json:"column"`
	Order  DateOrder `json:"order"`
	// Assumed says that neither the column's dates nor the operator have decided the order.
	Assumed bool `json:"assumed"`
	// Example is one of its dates as the file has it, and Read the same date as YYYY-MM-DD.
	Example string `json:"example"`
	Read    string `json:"read"`
}

// DateReadings lists the columns that have a date whose order matters.
func (f *File) DateReadings() []DateReading {
	readings := []DateReading{}
	for _, column := range f.Columns {
		if !column.hasOrderedDates() {
			continue
		}
		reading := DateReading{
			Column:  column.Name,
			Order:   column.calendar.order,
			Assumed: f.options.DateOrder == "" && column.dates.provenOrder() == "",
			Example: column.dates.example,
		}
		if day, valid := column.calendar.day(reading.Example); valid {
			reading.Read = day.Format(time.DateOnly)
		}
		readings = append(readings, reading)
	}
	return readings
}

func (c Column) hasOrderedDates() bool { return c.Target.isDate() && c.dates.example != "" }

var (
	// numericDate has the first number, a separator, the second number and the year.
	numericDate = regexp.MustCompile(`^(\d\d?)([-/. ])(\d\d?)[-/. ](\d{4}|\d\d)(?:\b|T)`)
	twelveHours = regexp.MustCompile(`(?i)\d *[ap]\.?m\b`)
)

// dateEvidence is what the values of a column say of their order.
type dateEvidence struct {
	// These count the dates that are a day of the past in only one order.
	dayFirst, monthFirst int
	hasTwelveHours       bool
	// example is a date that can be read both ways, if there is one.
	example     string
	isAmbiguous bool
}

// observe adds one value to the evidence. It ignores a value that is not a numeric date of the past.
func (e *dateEvidence) observe(value string, now time.Time) {
	mayBeDate := startsWithDigit(value) && strings.ContainsAny(value[:min(len(value), len("31/"))], "-/. ")
	if !mayBeDate {
		return
	}
	parts := numericDate.FindStringSubmatch(value)
	if parts == nil {
		return
	}
	first, second, year := number(parts[1]), number(parts[3]), number(parts[4])
	isPast := func(day, month int) bool {
		date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
		return date.Day() == day && int(date.Month()) == month && date.Before(now)
	}
	asDayFirst, asMonthFirst := isPast(first, second), isPast(second, first)
	switch {
	case !asDayFirst && !asMonthFirst:
		return
	case !asMonthFirst:
		e.dayFirst++
	case !asDayFirst:
		e.monthFirst++
	}
	e.hasTwelveHours = e.hasTwelveHours || strings.ContainsAny(value, "mM") && twelveHours.MatchString(value)
	isAmbiguous := asDayFirst && asMonthFirst && first != second
	if e.example == "" || isAmbiguous && !e.isAmbiguous {
		separator := parts[2]
		e.example = parts[1] + separator + parts[3] + separator + parts[4]
		e.isAmbiguous = isAmbiguous
	}
}

// provenOrder returns the order that most of the unambiguous dates have, or "" on a tie.
// A majority decides, so that one mistyped date costs only its own row.
func (e *dateEvidence) provenOrder() DateOrder {
	switch {
	case e.dayFirst > e.monthFirst:
		return DayFirst
	case e.monthFirst > e.dayFirst:
		return MonthFirst
	default:
		return ""
	}
}

// likelyOrder guesses from the clock, since a program that writes "9:15am" also puts the month first.
func (e *dateEvidence) likelyOrder() DateOrder {
	if e.hasTwelveHours && e.dayFirst == 0 {
		return MonthFirst
	}
	return ""
}

// orderDates gives each column its own order, because an export may write its times one way while people typed their
// birth dates the other. So the operator's choice leaves a proven column alone for as long as another is unproven.
func (f *File) orderDates() {
	dated := slices.DeleteFunc(slices.Clone(f.Columns), func(c Column) bool { return !c.hasOrderedDates() })
	var elsewhere DateOrder
	anyUnproven := false
	for _, column := range dated {
		elsewhere = cmp.Or(elsewhere, column.dates.provenOrder())
		anyUnproven = anyUnproven || column.dates.provenOrder() == ""
	}
	for i := range f.Columns {
		column := &f.Columns[i]
		proven := column.dates.provenOrder()
		chosen := f.options.DateOrder
		if proven != "" && anyUnproven {
			chosen = ""
		}
		column.calendar = f.calendar
		column.calendar.order = cmp.Or(chosen, proven, column.dates.likelyOrder(), elsewhere, DayFirst)
		if column.isInUTC() {
			column.calendar.zone = time.UTC
		}
	}
}
