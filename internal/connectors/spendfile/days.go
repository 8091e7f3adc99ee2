package spendfile

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"cortex/internal/connectors/leadfile"
	"cortex/internal/platform/civil"
	"cortex/internal/platform/fault"
)

// period includes both of its days. It is zero if it is not known.
type period struct{ from, to civil.Day }

// dating is a file's days, as they are in one order of day and month.
type dating struct {
	whole period
	rows  []period
}

// readDays gives the load and each line a period.
func (r *report) readDays(file *File) error {
	dated, err := r.chooseDating()
	if err != nil {
		return err
	}
	file.From = dated.whole.from
	file.To = dated.whole.to
	for i, days := range dated.rows {
		file.Lines[i].From = days.from
		file.Lines[i].To = days.to
	}
	return nil
}

// chooseDating asks for the order of day and month if both orders fit. A file in Portuguese has the day first, unless
// that scatters its days over more time than the other order does.
func (r *report) chooseDating() (dating, error) {
	switch r.options.DateOrder {
	case leadfile.DayFirst, leadfile.MonthFirst:
		return r.dateRows(r.options.DateOrder)
	case "":
	default:
		return dating{}, fault.BadInput.Errorf(
			"the order of dates must be %s or %s", leadfile.DayFirst, leadfile.MonthFirst)
	}
	dayFirst, dayFirstErr := r.dateRows(leadfile.DayFirst)
	monthFirst, monthFirstErr := r.dateRows(leadfile.MonthFirst)
	switch {
	case monthFirstErr != nil:
		return dayFirst, dayFirstErr
	case dayFirstErr != nil:
		return monthFirst, nil //nolint:nilerr // only the other order fits
	case dayFirst.whole == monthFirst.whole && slices.Equal(dayFirst.rows, monthFirst.rows):
		return dayFirst, nil
	case r.layout.isPortuguese && dayFirst.whole.length() <= monthFirst.whole.length():
		return dayFirst, nil
	default:
		return dating{}, fault.BadInput.Because("spend_date_order",
			"the file begins on %s if its dates have the day first, and on %s if they have the month first: "+
				"say which, with dates=day_first or dates=month_first", dayFirst.whole.from, monthFirst.whole.from)
	}
}

func (p period) length() int { return p.from.DaysTo(p.to) }

var errNoPeriod = fault.BadInput.Because("spend_no_period",
	"the file does not say which days it is about: give the first and the last, or download it by day")

func (r *report) dateRows(order leadfile.DateOrder) (dating, error) {
	stated := r.titlePeriod(order)
	if r.options.From != "" && r.options.To != "" {
		stated = period{r.options.From, r.options.To}
	}
	dated := dating{whole: stated}
	known := map[[5]string]period{} // Most rows repeat the dates of another.
	for _, read := range r.rows {
		key := [5]string{
			read.cells[day],
			read.cells[firstDay],
			read.cells[lastDay],
			read.cells[week],
			read.cells[month],
		}
		days, isKnown := known[key]
		if !isKnown {
			var err error
			if days, err = r.periodOf(read, order, stated); err != nil {
				return dated, err
			}
			known[key] = days
		}
		dated.rows = append(dated.rows, days)
		dated.whole.from = min(cmp.Or(dated.whole.from, days.from), days.from)
		dated.whole.to = max(dated.whole.to, days.to)
	}
	return dated, nil
}

// periodOf goes by the narrowest of a row's dates. No share of its amount goes to a day that is yet to come.
func (r *report) periodOf(read row, order leadfile.DateOrder, stated period) (period, error) {
	var (
		days    period
		written string
	)
	switch {
	case r.layout.has(day):
		written = read.cells[day]
		days.from = r.day(written, order)
		days.to = days.from
	case r.layout.has(firstDay) && r.layout.has(lastDay):
		written = read.cells[firstDay] + " " + read.cells[lastDay]
		days = period{r.day(read.cells[firstDay], order), r.day(read.cells[lastDay], order)}
	case r.layout.has(week):
		written = read.cells[week]
		days = weekFrom(r.day(written, order)).within(stated)
	case r.layout.has(month):
		written = read.cells[month]
		days = monthOf(cmp.Or(r.day(written, order), r.day("1 "+written, leadfile.DayFirst))).within(stated)
	case stated == period{}:
		return days, errNoPeriod
	default:
		written = string(stated.from) + " " + string(stated.to)
		days = stated
	}

	isReal := days.from != "" && days.from <= days.to && days.from <= r.options.Today.Add(1)
	if !isReal || days != days.within(stated) {
		return days, fault.BadInput.Because("spend_bad_day",
			"row %d has %q, which is not a date, or is in the future or outside the report's period",
			read.number, quoted(written))
	}
	days.to = min(days.to, max(days.from, r.options.Today))
	return days, nil
}

var weekday = regexp.MustCompile(
	`(?i)^(?:mon|tue|wed|thu|fri|sat|sun|seg|ter|qua|qui|sex|s[aá]b|dom)[\pL-]*[.,]* +`)

// day returns "" for what is not a date.
func (r *report) day(written string, order leadfile.DateOrder) civil.Day {
	read, isValid := r.table.Day(weekday.ReplaceAllString(strings.TrimSpace(written), ""), order)
	if !isValid {
		return ""
	}
	return read
}

func weekFrom(first civil.Day) period {
	if first == "" {
		return period{}
	}
	return period{first, first.Add(6)}
}

func monthOf(member civil.Day) period {
	first, err := time.Parse("2006-01", member.Format("2006-01"))
	if member == "" || err != nil {
		return period{}
	}
	return period{civil.Of(first), civil.Of(first.AddDate(0, 1, -1))}
}

// within cuts a period to another, if both are known.
func (p period) within(bounds period) period {
	if p.from == "" || bounds.from == "" {
		return p
	}
	return period{max(p.from, bounds.from), min(p.to, bounds.to)}
}

// writtenDate finds "1 de set. de 2026", "September 1, 2026", "2026-09-01" or "01/09/2026" in a line of text.
var writtenDate = regexp.MustCompile(`(?i)\b(?:\d\d?º? (?:de )?\pL{3,9}\.? (?:de )?\d{4}|\pL{3,9}\.? \d\d?,? +\d{4}|` +
	`\d{4}-\d\d-\d\d|\d\d?[/.-]\d\d?[/.-]\d{4})\b`)

// titlePeriod reads the line above the header that has two dates. A lone date may be that of the download.
func (r *report) titlePeriod(order leadfile.DateOrder) period {
	for _, title := range r.table.Titles {
		dates := writtenDate.FindAllString(title, -1)
		if len(dates) != 2 {
			continue
		}
		found := period{r.day(dates[0], order), r.day(dates[1], order)}
		if found.from != "" && found.from <= found.to {
			return found
		}
	}
	return period{}
}
