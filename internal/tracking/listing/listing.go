// Package listing says who is on a list that an operator has asked to export, with the columns that are tracking's.
// Identity adds the personal data. [Handler] stores each request, and [Worker] sends its list in parts.
package listing

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"cortex/internal/facts"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/page"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/sheet"
	"cortex/internal/tracking/config"
	"cortex/internal/tracking/journey"
)

const (
	// partSize is how many people one fact lists.
	partSize  = 1000
	maxPeople = 200_000
)

// fixedColumns come before one for each business key. They match [cellsOf].
var fixedColumns = []string{
	"Enviado em", "Página", "utm_source", "utm_medium", "utm_campaign", "utm_term", "utm_content", "utm_id",
}

// list fills in each part in turn, and sends it. If it fails, the part has the number of the first that was not sent.
func list(
	ctx context.Context, reader journey.Reader, export pendingExport, part *facts.ExportPart, send func() error,
) error {
	filter, err := journey.ParseFilter(export.Filter)
	if err != nil {
		return err
	}
	// With a fixed end, a new submission moves nobody from one part to another.
	if filter.Period.To.IsZero() || filter.Period.To.After(export.RequestedAt) {
		filter.Period.To = export.RequestedAt
	}
	zone, err := time.LoadLocation(export.TimeZone)
	if err != nil {
		return fmt.Errorf("find the tenant's time zone: %w", err)
	}
	accepted, err := postgres.Get(ctx, reader.DB, reader.Tenant, func(tx *postgres.Tx) (map[string]bool, error) {
		return config.Accepted(ctx, tx, facts.BusinessKeys)
	})
	if err != nil {
		return err
	}
	businessKeys := slices.Sorted(maps.Keys(accepted))
	part.Columns = slices.Concat(fixedColumns, businessKeys)

	request := page.First(partSize)
	for !part.Last {
		if part.Part*partSize >= maxPeople {
			return fault.LimitExceeded.Errorf("an export has at most %d people: narrow the filter", maxPeople)
		}
		// The reader returns one row more than a page if there is a next one.
		submissions, err := reader.Applicants(ctx, filter, request)
		if err != nil {
			return err
		}
		part.Last = len(submissions) <= partSize
		part.Rows = nil
		for _, submission := range submissions[:min(len(submissions), partSize)] {
			row := facts.ExportRow{SubmissionID: submission.ID, Cells: cellsOf(submission, businessKeys, zone)}
			part.Rows = append(part.Rows, row)
			request.After = submission.Cursor()
		}
		if err := send(); err != nil {
			return err
		}
		part.Part++
	}
	return nil
}

func cellsOf(submission journey.Submission, businessKeys []string, zone *time.Location) []string {
	utm := submission.Campaign
	cells := []string{
		submission.SubmittedAt.In(zone).Format(sheet.TimeLayout),
		submission.URL,
		utm.Source, utm.Medium, utm.Name, utm.Term, utm.Content, utm.ID,
	}
	for _, key := range businessKeys {
		cells = append(cells, submission.BusinessFields[key])
	}
	return cells
}
