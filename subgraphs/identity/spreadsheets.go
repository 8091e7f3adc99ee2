package identity

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/identity/directory"
	"cortex/internal/identity/spreadsheets"
	"cortex/internal/platform/graph"
	"cortex/internal/platform/page"
	"cortex/subgraphs/identity/model"
)

func (q query) EnrolmentFileOutcomes(ctx context.Context, file uuid.UUID) ([]*model.RowOutcomeCount, error) {
	counts, err := spreadsheets.CountOutcomes(ctx, q.directory.DB, graph.Caller(ctx).Tenant, file)
	if err != nil {
		return nil, err
	}
	return graph.Map(counts, func(count spreadsheets.Count) *model.RowOutcomeCount {
		return &model.RowOutcomeCount{Outcome: graph.Enum[model.RowOutcome](count.Outcome), Rows: count.Rows}
	}), nil
}

func (q query) UnappliedEnrolmentRows(
	ctx context.Context, file uuid.UUID, first, afterRow int,
) ([]*model.UnappliedRow, error) {
	request, err := page.Parse(first, nil)
	if err != nil {
		return nil, err
	}
	caller := graph.Caller(ctx)
	results, err := spreadsheets.ListUnapplied(ctx, q.directory.DB, caller.Tenant, file, afterRow, request.Size)
	if err != nil {
		return nil, err
	}
	var present presenter
	return graph.Map(results, func(result spreadsheets.Result) *model.UnappliedRow {
		row := &model.UnappliedRow{
			Row:     result.Number,
			Outcome: graph.Enum[model.RowOutcome](result.Outcome),
			Cause:   graph.Optional(result.Cause),
		}
		// The caller has the row's values, so to say whose they are is to answer a search.
		if caller.Can(directory.RevealPermission) {
			row.Candidates = graph.Map(result.People, present.person)
		}
		return row
	}), nil
}
