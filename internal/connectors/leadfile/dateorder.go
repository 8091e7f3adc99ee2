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

var twelveHours = regexp.MustCompile(`(?i)\d *[ap]\.?m\b`)

// dateEvidence is what the values of a column say of their order.
type dateEvidence struct {
	// These count the dates that are a day of the past in only one order.
	dayFirst, monthFirst int
	hasTwelveHours       bool
	// example is a date that can be read both ways, if there is one.
	example     string
	isAmbiguous bool
}

// numericDate is a date whose day and month may be in either order.
type numericDate struct{ first, separator, second, year string }

// cutNumericDate reads the date with which a value begins. A time may follow it, but no other word may touch it.
func cutNumericDate(value string) (date numericDate, found bool) {
	var secondSeparator, after string
	date.first, date.separator, value = cutNumber(value)
	date.second, secondSeparator, value = cutNumber(value)
	date.year, after, _ = cutNumber(value)

	isDayOrMonth := func(digits string) bool { return len(digits) == 1 || len(digits) == 2 }
	isSeparator := func(character string) bool { return strings.ContainsAny(character, "-/. ") }
	found = isDayOrMonth(date.first) && isSeparator(date.separator) &&
		isDayOrMonth(date.second) && isSeparator(secondSeparator) &&
		(len(date.year) == 2 || len(date.year) == 4) && (after == "T" || !wordCharacter.MatchString(after))
	return date, found
}

var wordCharacter = regexp.MustCompile(`^\w$`)

// cutNumber returns the digits with which a text begins, the byte that follows them, and the rest.
func cutNumber(text string) (digits, next, rest string) {
	end := 0
	for startsWithDigit(text[end:]) {
		end++
	}
	afterNext := min(end+1, len(text))
	return text[:end], text[end:afterNext], text[afterNext:]
}

// observe adds one value to the evidence. It ignores a value that is not a numeric date of the past.
func (e *dateEvidence) observe(value string, now time.Time) {
	written, isDate := cutNumericDate(value)
	if !isDate {
		return
	}
	first, second, year := number(written.first), number(written.second), number(written.year)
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
		e.example = strings.Join([]string{written.first, written.second, written.year}, written.separator)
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
