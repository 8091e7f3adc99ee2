package spreadsheets

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"cortex/internal/facts"
	"cortex/internal/identity/enrolments/fold"
	"cortex/internal/platform/lists"
	"cortex/internal/platform/words"
)

const halfDay = 12 * time.Hour

// reportOf returns what a row reports, given all that has been reported of its person. It is not new if a spreadsheet
// has said the same, so an old file never undoes a cancellation, whoever has been merged since.
func reportOf(row Row, earlier []fold.Report) (report fold.Report, isNew bool) {
	report = fold.Report{
		ID:             facts.ReportID(facts.FromSpreadsheet, row.ImportID.String(), strconv.Itoa(row.Number)),
		Source:         facts.FromSpreadsheet,
		OccurredAt:     row.occurredAt(),
		IsUndated:      row.Noon.IsZero(),
		Product:        row.Product,
		ExternalID:     knownSpelling(row.ExternalID, earlier),
		IsCancellation: row.IsCancelled,
	}
	if row.Cents != nil {
		report.Cents = *row.Cents
		report.Currency = facts.Reais
	}
	ownRows, _ := lists.Partition(earlier, func(r fold.Report) bool { return r.Source == facts.FromSpreadsheet })
	report.ReportedAt = row.reportedAt(report, ownRows)
	return report, !slices.ContainsFunc(ownRows, func(other fold.Report) bool { return row.repeats(report, other) })
}

// occurredAt is the time of loading for a row that has no date, or is of that same day. So somebody who came this
// afternoon does not enrol before they came.
func (r Row) occurredAt() time.Time {
	if r.Noon.IsZero() || r.isOnDayOf(r.LoadedAt) {
		return r.LoadedAt
	}
	return r.Noon
}

func (r Row) isOnDayOf(at time.Time) bool {
	return !at.Before(r.Noon.Add(-halfDay)) && at.Before(r.Noon.Add(halfDay))
}

// reportedAt places a report among the others. An enrolment counts as of its date, and a cancellation as of its
// loading, since its date is often that of the enrolment. But two rows keep the order of their dates: a student who
// left one year and came back the next stays enrolled.
func (r Row) reportedAt(report fold.Report, ownRows []fold.Report) time.Time {
	if report.IsCancellation {
		hasReturned := slices.ContainsFunc(ownRows, func(other fold.Report) bool {
			return !other.IsCancellation && mayBeOne(report, other) && r.isBeforeDayOf(other.OccurredAt)
		})
		if hasReturned {
			return report.OccurredAt
		}
		return r.LoadedAt
	}

	at := report.OccurredAt
	for _, other := range ownRows {
		isReturn := other.IsCancellation && mayBeOne(report, other) && r.isAfterDayOf(other.OccurredAt)
		if isReturn && !other.ReportedAt.Before(at) {
			at = other.ReportedAt.Add(time.Microsecond)
		}
	}
	return at
}

func (r Row) isBeforeDayOf(at time.Time) bool {
	return !r.Noon.IsZero() && !at.Before(r.Noon.Add(halfDay))
}

func (r Row) isAfterDayOf(at time.Time) bool {
	return !r.Noon.IsZero() && at.Before(r.Noon.Add(-halfDay))
}

// repeats reports whether the row's report adds nothing to an earlier row's.
func (r Row) repeats(report, other fold.Report) bool {
	return report.IsCancellation == other.IsCancellation &&
		(r.Noon.IsZero() || r.isOnDayOf(other.OccurredAt)) &&
		(report.ExternalID == "" || report.ExternalID == other.ExternalID) &&
		(report.Product == "" || words.Fold(report.Product) == words.Fold(other.Product)) &&
		(report.Currency == "" || other.Currency != "" || r.Noon.IsZero())
}

// mayBeOne reports whether two reports differ in neither their outside ids nor their products.
func mayBeOne(a, b fold.Report) bool {
	agree := func(x, y string) bool { return x == "" || y == "" || words.Fold(x) == words.Fold(y) }
	return agree(a.ExternalID, b.ExternalID) && agree(a.Product, b.Product)
}

// knownSpelling returns an outside id as the person already has it. A spreadsheet program drops leading zeros and may
// mark thousands, and two spellings of one id would make two enrolments.
func knownSpelling(id string, earlier []fold.Report) string {
	bare := func(spelling string) string { return strings.TrimLeft(words.Squeeze(spelling), "0") }
	for _, report := range earlier {
		if bare(id) != "" && bare(report.ExternalID) == bare(id) {
			return report.ExternalID
		}
	}
	return id
}
