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
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/outbox"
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

var columns = []string{"Enviado em", "Página", "utm_source", "utm_medium", "utm_campaign", "utm_term", "utm_content", "utm_id"}

// Handler handles [facts.ExportsQueue].
func Handler(db *postgres.DB, out *outbox.Outbox) broker.Handler {
	return broker.Handle(func(ctx context.Context, event broker.Event[facts.ExportRequest]) error {
		if time.Since(event.Time) > facts.ExportLifetime {
			return nil
		}
		part := &facts.ExportPart{ExportID: event.Data.RequestID, ListingID: ids.New(), Purpose: event.Data.Purpose}
		send := func() error {
			return db.InTenant(ctx, event.Tenant, func(tx *postgres.Tx) error { return out.Add(ctx, tx, facts.ExportListed.With(*part)) })
		}
		err := list(ctx, journey.Reader{DB: db, Tenant: event.Tenant}, event, part, send)
		if ctx.Err() != nil { // trying again would only take as long
			ctx, err = context.WithoutCancel(ctx), fault.LimitExceeded.Errorf("the list took too long to draw up: narrow the filter")
		}
		if kind := fault.KindOf(err); kind == fault.BadInput || kind == fault.LimitExceeded {
			part.Rows, part.Last, part.Refusal = nil, true, err.Error()
			return send()
		}
		return err
	}, facts.ExportRequested)
}

// list fills in each part in turn, and sends it.
func list(ctx context.Context, reader journey.Reader, event broker.Event[facts.ExportRequest], part *facts.ExportPart, send func() error) error {
	filter, err := journey.ParseFilter(event.Data.Filter)
	if err != nil {
		return err
	}
	// With a fixed end, a new submission moves nobody from one part to another.
	if filter.Period.To.IsZero() || filter.Period.To.After(event.Time) {
		filter.Period.To = event.Time
	}
	zone, err := time.LoadLocation(event.Data.TimeZone)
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
			cells := []string{s.SubmittedAt.In(zone).Format(sheet.TimeLayout), s.URL, c.Source, c.Medium, c.Name, c.Term, c.Content, c.ID}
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
