package leadfile

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"cortex/internal/shared/pii"
)

// calendar is what a file's dates leave unsaid.
type calendar struct {
	zone     *time.Location
	from1904 bool
	order    DateOrder
}

var (
	// serialDate starts at 3000, in 1908, so that a bare year is not taken for one.
	serialDate = regexp.MustCompile(`^(?:[3-9]\d{3}|\d{5})(?:[.,]\d+)?$`)
	unixTime   = regexp.MustCompile(`^(1\d{9})(?:\d{3})?$`)
	dayAndTime = regexp.MustCompile(`(?i)^(.+?)(?:t|,? +(?:às +|- +)?)(\d\d?)[:h](\d\d)(?::(\d\d)(?:[.,]\d+)?)? *` +
		`([ap]\.?m\.?|da (?:madrugada|manhã|tarde|noite))?` +
		` *\(?(z|utc|gmt)?(?:([+-])(\d\d?):?(\d\d)?)?\)?$`)
	shortYear = regexp.MustCompile(`^(\d\d?[-/. ]\w+[-/. ])(\d\d)$`)
)

// spell writes out a spreadsheet's count of days. Any other value is unchanged.
func (c calendar) spell(value string) string {
	if !serialDate.MatchString(value) {
		return value
	}
	days, _ := strconv.ParseFloat(strings.Replace(value, ",", ".", 1), 64) // the pattern admits only numbers
	at, _ := excelize.ExcelDateToTime(days, c.from1904)                    // and none below zero
	return at.Round(time.Second).Format(time.DateTime)
}

// birthDate also restores the zero of a ddmmyyyy that became a number.
func (c calendar) birthDate(value string) string {
	if len(value) == len("dmmyyyy") && number(value) > 0 {
		return "0" + value
	}
	return c.dayFirst(c.spell(value))
}

// dayFirst swaps the day and the month of a date that has them the other way round.
func (c calendar) dayFirst(value string) string {
	parts := numericDate.FindStringSubmatch(value)
	if c.order != MonthFirst || parts == nil {
		return value
	}
	swapped := parts[3] + parts[2] + parts[1]
	return swapped + value[len(swapped):]
}

// day reads a date that has no time. It is spelled in as many ways as a birth date is, and is not in the future either.
func (c calendar) day(value string) (time.Time, bool) {
	id := parse(pii.BirthDate, c.dayFirst(value))
	day, err := time.Parse(time.DateOnly, id.Value.Expose())
	return day, id.Valid && err == nil
}

// atTime adds a time of day, which a spreadsheet keeps as a fraction, to a date that has none.
func (c calendar) atTime(date, clock string) string {
	date = strings.TrimSuffix(c.spell(date), " 00:00:00")
	if clock == "" || strings.Contains(date, ":") {
		return date
	}
	if fraction, err := strconv.ParseFloat(
		strings.Replace(clock, ",", ".", 1),
		64,
	); err == nil && 0 <= fraction &&
		fraction < 1 {
		clock = time.Time{}.Add(time.Duration(fraction * float64(24*time.Hour))).
			Round(time.Second).
			Format(time.TimeOnly)
	}
	if strings.HasSuffix(clock, "h") { // as in "9h"
		clock += "00"
	}
	return date + " " + clock
}

// moment reads a day, with or without a time, to the second and in UTC.
func (c calendar) moment(value string) (time.Time, bool) {
	if parts := unixTime.FindStringSubmatch(value); parts != nil {
		return time.Unix(int64(number(parts[1])), 0).UTC(), true
	}
	value = c.spell(value)
	parts := dayAndTime.FindStringSubmatch(value)
	if parts == nil {
		if strings.Contains(value, ":") {
			return time.Time{}, false
		}
		parts = dayAndTime.FindStringSubmatch(value + " 0:00")
	}
	if parts == nil {
		return time.Time{}, false
	}
	day, valid := c.day(shortYear.ReplaceAllString(parts[1], "${1}20$2"))
	hour, minute, second := number(parts[2]), number(parts[3]), number(parts[4])
	if !valid || hour > 23 || minute > 59 || second > 59 {
		return time.Time{}, false
	}
	switch strings.ToLower(strings.ReplaceAll(parts[5], ".", "")) {
	case "am", "da madrugada", "da manhã":
		hour %= 12
	case "pm", "da tarde", "da noite":
		hour = hour%12 + 12
	}
	zone := c.zone
	if utc, sign := parts[6], parts[7]; utc != "" || sign != "" {
		zone = time.FixedZone("", number(sign+"1")*(number(parts[8])*3600+number(parts[9])*60))
	}
	return time.Date(day.Year(), day.Month(), day.Day(), hour, minute, second, 0, zone).UTC(), true
}
