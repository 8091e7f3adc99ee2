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
	"cortex/internal/tracking/config"
	"cortex/internal/tracking/journey"
)

const (
	// partSize is how many people one fact lists.
	partSize  = 1000
	maxPeople = 200_000
)

// leadingColumns come before one for each business key, and then [facts.ExportClosingColumns]. All match [line.cells].
// The UTMs are those of the submission's own link, and the closing columns have what the reports credit.
var leadingColumns = []string{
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
	part.Columns = slices.Concat(leadingColumns, businessKeys, facts.ExportClosingColumns)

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
		lines, err := loadLines(ctx, reader, submissions[:min(len(submissions), partSize)])
		if err != nil {
			return err
		}
		part.Rows = nil
		for _, line := range lines {
			row := facts.ExportRow{SubmissionID: line.submission.ID, Cells: line.cells(businessKeys, zone)}
			part.Rows = append(part.Rows, row)
			request.After = line.submission.Cursor()
		}
		if err := send(); err != nil {
			return err
		}
		part.Part++
	}
	return nil
}
