package leadfile

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"cortex/internal/shared/pii"
)

// calendar reads a column's dates. It holds what they do not say themselves.
type calendar struct {
	zone *time.Location
	// from1904 says that the workbook counts its days from 1904, and not from 1900.
	from1904 bool
	order    DateOrder
}

var (
	// serialDate starts at 3000, in 1908, so that a bare year is not taken for one.
	serialDate = regexp.MustCompile(`^(?:[3-9]\d{3}|\d{5})(?:[.,]\d+)?$`)
	unixTime   = regexp.MustCompile(`^(1\d{9})(?:\d{3})?$`)
	dayAndTime = regexp.MustCompile(`(?i)^(?P<day>.+?)(?:t|,? +(?:às +|- +)?)` +
		`(?P<hour>\d\d?)[:h](?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)? *` +
		`(?P<period>[ap]\.?m\.?|da (?:madrugada|manhã|tarde|noite))?` +
		` *\(?(?P<utc>z|utc|gmt)?(?:(?P<sign>[+-])(?P<offsetHours>\d\d?):?(?P<offsetMinutes>\d\d)?)?\)?$`)
	shortYear = regexp.MustCompile(`^(\d\d?[-/. ]\w+[-/. ])(\d\d)$`)
)

// expandSerial writes out a spreadsheet's count of days. Any other value is unchanged.
func (c calendar) expandSerial(value string) string {
	if !serialDate.MatchString(value) {
		return value
	}
	days, _ := strconv.ParseFloat(strings.Replace(value, ",", ".", 1), 64) // the pattern admits only numbers
	at, _ := excelize.ExcelDateToTime(days, c.from1904)                    // and none below zero
	return at.Round(time.Second).Format(time.DateTime)
}

// birthDate returns a birth date with its day before its month.
// It also restores the leading zero of a ddmmyyyy that a spreadsheet took for a number.
func (c calendar) birthDate(value string) string {
	if len(value) == len("dmmyyyy") && number(value) > 0 {
		return "0" + value
	}
	return c.dayFirst(c.expandSerial(value))
}

// dayFirst swaps the day and the month of a date that has them the other way round.
func (c calendar) dayFirst(value string) string {
	if c.order != MonthFirst {
		return value
	}
	date, isDate := cutNumericDate(value)
	if !isDate {
		return value
	}
	swapped := date.second + date.separator + date.first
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
	date = strings.TrimSuffix(c.expandSerial(date), " 00:00:00")
	if clock == "" || strings.Contains(date, ":") {
		return date
	}
	fraction, err := strconv.ParseFloat(strings.Replace(clock, ",", ".", 1), 64)
	isFractionOfDay := err == nil && 0 <= fraction && fraction < 1
	if isFractionOfDay {
		sinceMidnight := time.Duration(fraction * float64(24*time.Hour))
		clock = time.Time{}.Add(sinceMidnight).Round(time.Second).Format(time.TimeOnly)
	}
	if strings.HasSuffix(clock, "h") { // as in "9h"
		clock += "00"
	}
	return date + " " + clock
}

// parseTime reads a day, with or without a time, to the second and in UTC. A day alone means its midnight.
func (c calendar) parseTime(value string) (time.Time, bool) {
	if at, isUsual := c.parseUsualTime(value); isUsual {
		return at, true
	}
	return c.parseAnyTime(value)
}

// usualLayouts are how most programs write a time. Each has a fixed length.
var usualLayouts = []string{"02/01/2006 15:04:05", "02/01/2006 15:04", time.DateTime, "2006-01-02T15:04:05-07:00"}

// parseUsualTime is a shortcut. It leaves whatever is doubtful to [calendar.parseAnyTime].
func (c calendar) parseUsualTime(value string) (time.Time, bool) {
	if c.order == MonthFirst {
		return time.Time{}, false
	}
	for _, layout := range usualLayouts {
		if len(value) != len(layout) {
			continue
		}
		if at, err := time.ParseInLocation(layout, value, c.zone); err == nil {
			return at.UTC(), at.Unix() > 0 && at.Before(time.Now())
		}
	}
	return time.Time{}, false
}

func (c calendar) parseAnyTime(value string) (time.Time, bool) {
	if parts := unixTime.FindStringSubmatch(value); parts != nil {
		return time.Unix(int64(number(parts[1])), 0).UTC(), true
	}
	value = c.expandSerial(value)
	match := dayAndTime.FindStringSubmatch(value)
	if match == nil && !strings.Contains(value, ":") {
		match = dayAndTime.FindStringSubmatch(value + " 0:00")
	}
	if match == nil {
		return time.Time{}, false
	}
	part := func(name string) string { return match[dayAndTime.SubexpIndex(name)] }

	day, valid := c.day(shortYear.ReplaceAllString(part("day"), "${1}20$2"))
	hour, minute, second := number(part("hour")), number(part("minute")), number(part("second"))
	if !valid || hour > 23 || minute > 59 || second > 59 {
		return time.Time{}, false
	}
	hour = hourOfDay(hour, part("period"))

	zone := c.zone
	if part("utc") != "" || part("sign") != "" {
		offset := number(part("offsetHours"))*3600 + number(part("offsetMinutes"))*60
		if part("sign") == "-" {
			offset = -offset
		}
		zone = time.FixedZone("", offset)
	}
	return time.Date(day.Year(), day.Month(), day.Day(), hour, minute, second, 0, zone).UTC(), true
}

// hourOfDay puts an hour on the 24-hour clock, given the period that is written after it, if any.
func hourOfDay(hour int, period string) int {
	switch strings.ToLower(strings.ReplaceAll(period, ".", "")) {
	case "am", "da madrugada", "da manhã":
		return hour % 12
	case "pm", "da tarde", "da noite":
		return hour%12 + 12
	default:
		return hour
	}
}
