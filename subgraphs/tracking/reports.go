package tracking

import (
	"context"
	"maps"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/civil"
	"cortex/internal/platform/graph"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/words"
	"cortex/internal/tracking/config"
	"cortex/internal/tracking/journey"
	"cortex/internal/tracking/reports"
	"cortex/internal/tracking/totals"
	"cortex/subgraphs/tracking/model"
)

func (q query) Funnel(
	ctx context.Context,
	from, to civil.Day,
	by model.Grouping,
	touch model.Touch,
	property *uuid.UUID,
	key, value *string,
) (*model.Funnel, error) {
	question := reports.Question{
		Scope: reports.Scope{From: from, To: to, Property: property},
		By: graph.FromEnum[reports.Grouping](
			by,
		),
		Touch: graph.FromEnum[totals.Touch](touch),
		Field: journey.Name(graph.OrZero(key)),
	}
	if value != nil {
		question.Value = new(words.Clean(*value))
	}
	funnel, err := postgres.Get(
		ctx,
		q.db,
		graph.Caller(ctx).Tenant,
		func(tx *postgres.Tx) (*reports.Funnel, error) { return reports.Draw(ctx, tx, question) },
	)
	if err != nil {
		return nil, err
	}
	counts := func(c reports.Counts) *model.FunnelCounts {
		presented := &model.FunnelCounts{Submissions: c.Submissions, People: c.People, Enrolments: c.Enrolments}
		if question.Field == "" {
			presented.Visits, presented.FormViews = &c.Visits, &c.FormViews
		}
		return presented
	}
	var other *model.FunnelCounts
	if funnel.Other != nil {
		other = counts(*funnel.Other)
	}
	return &model.Funnel{
		Total: counts(funnel.Total), Other: other, ValueMayBeInOther: funnel.ValueMayBeInOther, CSV: funnel.CSV(),
		// A program that knows nothing of other still learns that the rows are less than the total.
		Truncated: funnel.GroupsLeftOut > 0 || other != nil, GroupsLeftOut: funnel.GroupsLeftOut,
		Rows: graph.Map(funnel.Rows, func(r reports.Row) *model.FunnelRow {
			return &model.FunnelRow{
				Day: graph.Optional(
					r.Day,
				),
				Property: graph.Optional(model.ReportProperty{ID: r.PropertyID, Name: r.PropertyName}),
				Counts:   counts(r.Counts),
				Source: graph.Optional(
					r.Source,
				),
				Medium:   graph.Optional(r.Medium),
				Campaign: graph.Optional(r.Campaign),
				Value:    graph.Optional(r.Value),
			}
		}),
	}, nil
}

func (q query) FormHealth(ctx context.Context, from, to civil.Day, property *uuid.UUID) (*model.FormHealth, error) {
	health, err := postgres.Get(ctx, q.db, graph.Caller(ctx).Tenant, func(tx *postgres.Tx) (*reports.Health, error) {
		return reports.Forms(ctx, tx, reports.Scope{From: from, To: to, Property: property})
	})
	if err != nil {
		return nil, err
	}
	return &model.FormHealth{
		Forms: graph.Map(health.Forms, presentForm), FormsLeftOut: health.FormsLeftOut,
		Other: presentOtherForms(health.Other), CSV: health.CSV(),
	}, nil
}

func presentForm(f *reports.Form) *model.FormReport {
	return &model.FormReport{
		Property:    &model.ReportProperty{ID: f.PropertyID, Name: f.PropertyName},
		Name:        f.Name,
		Seen:        f.Seen,
		Started:     f.Started,
		Sent:        f.Sent,
		SilentSince: graph.Optional(f.SilentSince),
		Fields: graph.Map(
			f.Fields,
			func(field reports.Field) *model.FieldReport { return new(model.FieldReport(field)) },
		),
		OtherFields: presentOtherFields(f.OtherFields),
		Errors:      graph.Map(f.Errors, presentFormError),
	}
}

func presentOtherForms(f *reports.Form) *model.OtherForms {
	if f == nil {
		return nil
	}
	return &model.OtherForms{
		Seen: f.Seen, Started: f.Started, Sent: f.Sent,
		Errors: graph.Map(f.Errors, presentFormError), Fields: presentOtherFields(f.OtherFields),
	}
}

func presentOtherFields(f *reports.Field) *model.OtherFields {
	if f == nil {
		return nil
	}
	return &model.OtherFields{Filled: f.Filled, Invalid: f.Invalid, LeftAfter: f.LeftAfter}
}

func presentFormError(e reports.Error) *model.FormError { return new(model.FormError(e)) }

func (q query) ReportChoices(ctx context.Context) (*model.ReportChoices, error) {
	return postgres.Get(ctx, q.db, graph.Caller(ctx).Tenant, func(tx *postgres.Tx) (*model.ReportChoices, error) {
		keys, err := config.Accepted(ctx, tx, facts.BusinessKeys)
		if err != nil {
			return nil, err
		}
		properties, err := config.Properties(ctx, tx)
		return &model.ReportChoices{
			FieldKeys: slices.Sorted(maps.Keys(keys)),
			Properties: graph.Map(
				properties,
				func(p config.Named) *model.ReportProperty { return new(model.ReportProperty(p)) },
			),
		}, err
	})
}
