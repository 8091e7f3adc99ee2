// Package civil holds dates as a calendar has them, with no time of day and no zone.
package civil

import (
	"fmt"
	"time"

	"cortex/internal/platform/fault"
)

// Day is a date as YYYY-MM-DD, so days compare as their texts do.
type Day string

// Parse refuses what is not a day.
func Parse(text string) (Day, error) {
	if day, err := time.Parse(time.DateOnly, text); err != nil || day.Year() < 1 {
		return "", fault.BadInput.Because("not_a_date", "a date must be a real one, as YYYY-MM-DD")
	}
	return Day(text), nil
}

// Of returns the day that an instant has in its own zone.
func Of(at time.Time) Day { return Day(at.Format(time.DateOnly)) }

// Add returns a later day, or an earlier one.
func (d Day) Add(days int) Day { return Of(d.midnight().AddDate(0, 0, days)) }

// DaysTo counts the days from d to last, both included.
func (d Day) DaysTo(last Day) int {
	const secondsInDay = 24 * 60 * 60
	return int((last.midnight().Unix()-d.midnight().Unix())/secondsInDay) + 1
}

// Format spells the day by one of package time's layouts.
func (d Day) Format(layout string) string { return d.midnight().Format(layout) }

func (d Day) midnight() time.Time {
	day, _ := time.Parse(time.DateOnly, string(d)) // a Day is always one
	return day
}

// Within reports whether the day is in a period, both of whose ends count. A nil end is open.
func (d Day) Within(first, last *Day) bool {
	return (first == nil || *first <= d) && (last == nil || d <= *last)
}

// Scan reads a date column.
func (d *Day) Scan(column any) error {
	day, ok := column.(time.Time)
	if !ok {
		return fmt.Errorf("a %T is not a date", column)
	}
	*d = Of(day)
	return nil
}
