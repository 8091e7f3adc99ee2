// Package listing says who is on a list that an operator has asked to export, with
// the columns that are tracking's. Identity adds the personal data.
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
	partSize  = 1000
	maxPeople = 200_000
)

var columns = []string{
	"Enviado em",
	"Página",
	"utm_source",
	"utm_medium",
	"utm_campaign",
	"utm_term",
	"utm_content",
	"utm_id",
}

// list fills in each part in turn, and sends it.
func list(
	ctx context.Context,
	reader journey.Reader,
	export pendingExport,
	part *facts.ExportPart,
	send func() error,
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
		return fmt.Errorf("the tenant's time zone: %w", err)
	}
	keys, err := postgres.Get(ctx, reader.DB, reader.Tenant, func(tx *postgres.Tx) ([]string, error) {
		accepted, err := config.Accepted(ctx, tx, facts.BusinessKeys)
		return slices.Sorted(maps.Keys(accepted)), err
	})
	if err != nil {
		return err
	}
	part.Columns = slices.Concat(columns, keys)

	for request := page.First(partSize); !part.Last; part.Part++ {
		if part.Part*partSize >= maxPeople {
			return fault.LimitExceeded.Errorf("an export has at most %d people: narrow the filter", maxPeople)
		}
		latest, err := reader.Applicants(ctx, filter, request)
		if err != nil {
			return err
		}
		part.Rows, part.Last = nil, len(latest) <= partSize
		for _, s := range latest[:min(len(latest), partSize)] {
			c := s.Campaign
			cells := []string{
				s.SubmittedAt.In(zone).Format(sheet.TimeLayout),
				s.URL,
				c.Source,
				c.Medium,
				c.Name,
				c.Term,
				c.Content,
				c.ID,
			}
			for _, key := range keys {
				cells = append(cells, s.BusinessFields[key])
			}
			part.Rows, request.After = append(part.Rows, facts.ExportRow{SubmissionID: s.ID, Cells: cells}), s.Cursor()
		}
		if err := send(); err != nil {
			return err
		}
	}
	return nil
}
