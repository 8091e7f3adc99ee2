package spreadsheets

import (
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/internal/identity/enrolments/fold"
)

func TestWhatAPersonsRowsAddUpTo(t *testing.T) {
	t.Parallel()
	noon := func(year int) time.Time { return time.Date(year, 2, 3, 15, 0, 0, 0, time.UTC) }
	enrolled := func(at time.Time, id string) Row {
		return Row{EnrolmentRow: facts.EnrolmentRow{Noon: at, Product: "Direito"}, ExternalID: id}
	}
	cancelled := func(at time.Time, id string) Row {
		row := enrolled(at, id)
		row.IsCancelled = true
		return row
	}
	var undated time.Time
	card := fold.Report{
		Source:     facts.FromCRM,
		OccurredAt: noon(2025).Add(time.Hour),
		ReportedAt: noon(2025).Add(time.Hour),
	}

	for name, test := range map[string]struct {
		before            []fold.Report
		rows              []Row
		reports, standing int
	}{
		"the same row twice": {
			rows: []Row{enrolled(noon(2025), "7"), enrolled(noon(2025), "7")}, reports: 1, standing: 1,
		},
		"leading zeros are lost": {
			rows: []Row{enrolled(noon(2025), "007"), enrolled(noon(2025), "7")}, reports: 1, standing: 1,
		},
		"two outside ids": {
			rows: []Row{enrolled(noon(2025), "7"), enrolled(noon(2025), "8")}, reports: 2, standing: 2,
		},
		"thousands are marked": {
			rows: []Row{enrolled(noon(2025), "2501"), enrolled(noon(2025), "2.501")}, reports: 1, standing: 1,
		},
		"an old file after a cancellation": {
			rows: []Row{enrolled(undated, "7"), cancelled(undated, "7"), enrolled(undated, "7")}, reports: 2,
		},
		"a cancellation before its enrolment": {
			rows: []Row{cancelled(noon(2025), "7"), enrolled(noon(2025), "7")}, reports: 2,
		},
		"a return": {
			rows: []Row{cancelled(noon(2024), "7"), enrolled(noon(2025), "7")}, reports: 2, standing: 1,
		},
		"a return, listed first": {
			rows: []Row{enrolled(noon(2025), "7"), cancelled(noon(2024), "7")}, reports: 2, standing: 1,
		},
		"a card that moved after the row's date": {
			before: []fold.Report{card}, rows: []Row{cancelled(noon(2025), "7")}, reports: 2,
		},
	} {
		reports := test.before
		for i, row := range test.rows {
			row.ImportID = uuid.New()
			row.LoadedAt = noon(2026).AddDate(0, 0, i)
			if report, isNew := reportOf(row, reports); isNew {
				reports = append(reports, report)
			}
		}
		standing := 0
		for _, enrolment := range fold.Enrolments(reports) {
			if enrolment.Stands() {
				standing++
			}
		}
		require.Len(t, reports, test.reports, name)
		require.Equal(t, test.standing, standing, name)
	}
}
