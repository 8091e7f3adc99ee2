package connectors

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/connectors/imports"
	"cortex/internal/platform/graph"
	"cortex/internal/platform/page"
	"cortex/subgraphs/connectors/model"
)

func (q query) Imports(ctx context.Context, first int, after *string) (*model.ImportConnection, error) {
	return q.listImports(ctx, imports.Filter{}, first, after)
}

func (q query) EnrolmentFiles(ctx context.Context, first int, after *string) (*model.ImportConnection, error) {
	return q.listImports(ctx, imports.Filter{HasEnrolments: true}, first, after)
}

func (q query) listImports(
	ctx context.Context, filter imports.Filter, first int, after *string,
) (*model.ImportConnection, error) {
	all, err := graph.Page(first, after, presentImport, func(request page.Request) ([]imports.Import, error) {
		return imports.List(ctx, q.queue.DB, graph.Caller(ctx).Tenant, filter, request)
	})
	if err != nil {
		return nil, err
	}
	return new(model.ImportConnection(all)), nil
}

func (q query) Import(ctx context.Context, id uuid.UUID) (*model.Import, error) {
	return q.findImport(ctx, imports.Filter{ID: &id})
}

func (q query) EnrolmentFile(ctx context.Context, id uuid.UUID) (*model.Import, error) {
	return q.findImport(ctx, imports.Filter{HasEnrolments: true, ID: &id})
}

func (q query) findImport(ctx context.Context, filter imports.Filter) (*model.Import, error) {
	found, err := imports.List(ctx, q.queue.DB, graph.Caller(ctx).Tenant, filter, page.First(1))
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, nil
	}
	return presentImport(found[0]), nil
}

func presentImport(run imports.Import) *model.Import {
	return &model.Import{
		ID:        run.ID,
		FileName:  run.FileName,
		ActorName: run.ActorName,
		CreatedAt: run.CreatedAt,
		Status:    graph.Enum[model.ImportStatus](run.Status()),
		Total:     run.Total,
		Accepted:  run.Accepted,
		Repeated:  run.Repeated,
		Skipped:   run.Skipped,
		Matched:   run.Matched,
		Problems:  graph.Map(run.Problems, presentProblem),
	}
}

func presentProblem(problem imports.Problem) *model.ImportProblem {
	return new(model.ImportProblem(problem))
}
