package formfields

import (
	"slices"
	"strconv"
	"strings"

	"cortex/internal/platform/words"
	"cortex/internal/shared/pii"
)

// dateParts returns the entries that hold the day, the month and the year of birth, of which any may be nil.
func (f form) dateParts() []*entry {
	parts := make([]*entry, 3)
	for _, e := range f.filled(pii.BirthDate) {
		if e.label.Part >= pii.Day {
			parts[e.label.Part-pii.Day] = e
		}
	}
	return parts
}

// refuseLoneDateParts refuses a day, a month or a year that does not make a whole date.
func (f form) refuseLoneDateParts() {
	parts := f.dateParts()
	isWhole := !slices.Contains(parts, nil)
	for _, e := range f.filled(pii.BirthDate) {
		if e.label.Part >= pii.Day && (!isWhole || !slices.Contains(parts, e)) {
			e.refuse(PersonalData)
		}
	}
}

// joinBirthDate makes one date of a day, a month and a year.
func (f form) joinBirthDate() {
	parts := f.dateParts()
	if slices.Contains(parts, nil) {
		return
	}
	day, month, year := parts[0], parts[1], parts[2]
	day.values = []string{day.values[0] + "/" + monthNumber(month.values[0]) + "/" + year.values[0]}
	month.drop()
	year.drop()
}

// monthNames has how each month begins, in Portuguese and in English.
var monthNames = [][]string{
	{"jan"},
	{"fev", "feb"},
	{"mar"},
	{"abr", "apr"},
	{"mai", "may"},
	{"jun"},
	{"jul"},
	{"ago", "aug"},
	{"set", "sep"},
	{"out", "oct"},
	{"nov"},
	{"dez", "dec"},
}

// monthNumber returns the number of a month that is given by name, and any other text as it is.
func monthNumber(month string) string {
	start := words.Truncate(strings.TrimSpace(words.Fold(month)), 3)
	for i, starts := range monthNames {
		if slices.Contains(starts, start) {
			return strconv.Itoa(i + 1)
		}
	}
	return month
}
