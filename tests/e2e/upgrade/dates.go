package upgrade

import (
	"regexp"
	"time"
)

const day = 24 * time.Hour

// dateShift moves a recording through the calendar, by whole days. Without it, retention would delete
// more of the recording as the years pass, and the test would begin to fail with no change to the code.
type dateShift struct {
	recordedAt time.Time
	days       int
}

// shiftToYesterday makes a recording from one to two days old. A test therefore finds the same
// timeouts to have passed, whatever the hour and the year in which it runs.
func shiftToYesterday(recordedAt, now time.Time) dateShift {
	age := now.Sub(recordedAt)
	wholeDays := int(age / day)
	if age%day < 0 { // The clock is behind the recording, and the division has rounded up.
		wholeDays--
	}
	return dateShift{recordedAt: recordedAt, days: wholeDays - 1}
}

// datePattern also finds the date in a timestamp. Binary data is saved as hex or base64, which have no hyphen.
var datePattern = regexp.MustCompile(`\d{4}-\d{2}-\d{2}`)

// apply moves each date within a year of the recording. It leaves the others, such as birth dates,
// because those are also stored encrypted, where no shift can reach them.
func (s dateShift) apply(text string) string {
	return datePattern.ReplaceAllStringFunc(text, func(written string) string {
		date, err := time.Parse(time.DateOnly, written)
		if err != nil || date.Sub(s.recordedAt).Abs() > 365*day {
			return written
		}
		return date.AddDate(0, 0, s.days).Format(time.DateOnly)
	})
}
