package identifier

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"cortex/internal/platform/words"
)

const (
	earliestYear = 1900
	latestYear   = 2200
	// oldestAge decides whether a two-digit year could be of either century.
	oldestAge = 110
)

// dateShapes are tried in order. The day always comes before the month, unless
// the year comes first. No eight digits are a date both ways.
var dateShapes = []*regexp.Regexp{
	regexp.MustCompile(`^(?P<year>\d{4}) (?P<month>\d\d?) (?P<day>\d\d?)(?:[t ]\d\d? \d\d.*)?$`),
	regexp.MustCompile(
		`^(?P<day>\d\d?)o? (?:de )?(?P<month>\d\d?|[a-z]{3,9}) (?:de )?(?P<year>\d{4}|\d\d)(?: \d\d? \d\d.*)?$`,
	),
	regexp.MustCompile(`^(?P<month>[a-z]{3,9}) (?P<day>\d\d?) (?P<year>\d{4})$`),
	regexp.MustCompile(`^(?P<day>\d\d)(?P<month>\d\d)(?P<year>(?:19|20)?\d\d)$`),
	regexp.MustCompile(`^(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)$`),
}

var monthNames = strings.Fields(
	`janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro
	january february march april may june july august september october november december`,
)

// birthDate returns a date as YYYY-MM-DD. A timestamp gives the day that is
// written in it, whatever its zone.
func birthDate(typed string, today time.Time) (string, bool) {
	text := strings.Join(words.Split(typed), " ")
	for _, shape := range dateShapes {
		match := shape.FindStringSubmatch(text)
		if match == nil {
			continue
		}
		part := func(name string) string { return match[shape.SubexpIndex(name)] }
		year := fullYear(part("year"), today.Year())
		month := monthNumber(part("month"))
		day := number(part("day"))
		date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
		exists := date.Day() == day && int(date.Month()) == month
		return date.Format(time.DateOnly), exists && year >= earliestYear && date.Before(today)
	}
	return "", false
}

// Day reads any date that is spelled as a birth date may be, with all four digits of its year. It may be in the future.
func Day(typed string) (string, bool) {
	return birthDate(typed, time.Date(latestYear, 1, 1, 0, 0, 0, 0, time.UTC))
}

// fullYear gives a two-digit year its century. It returns 0 if the digits fit both a child and a centenarian.
func fullYear(digits string, thisYear int) int {
	if len(digits) != 2 {
		return number(digits)
	}
	age := (thisYear - number(digits)) % 100
	if age+100 <= oldestAge {
		return 0
	}
	return thisYear - age
}

// monthNumber reads a month's number, name or abbreviation; it is 0 for anything else.
func monthNumber(s string) int {
	if i := slices.IndexFunc(monthNames, func(name string) bool { return strings.HasPrefix(name, s) }); i >= 0 {
		return i%12 + 1
	}
	return number(s)
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits) // 0 is no day, month or year.
	return n
}
