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
	all, err := graph.Page(first, after, presentImport, func(request page.Request) ([]imports.Import, error) {
		return imports.List(ctx, q.queue.DB, graph.Caller(ctx).Tenant, nil, request)
	})
	return new(model.ImportConnection(all)), err
}

func (q query) Import(ctx context.Context, id uuid.UUID) (*model.Import, error) {
	found, err := imports.List(ctx, q.queue.DB, graph.Caller(ctx).Tenant, &id, page.First(1))
	if len(found) == 0 {
		return nil, err
	}
	return presentImport(found[0]), err
}

func presentImport(i imports.Import) *model.Import {
	return &model.Import{
		ID:        i.ID,
		FileName:  i.FileName,
		ActorName: i.ActorName,
		CreatedAt: i.CreatedAt,
		Status:    graph.Enum[model.ImportStatus](i.Status()),
		Total:     i.Total,
		Accepted:  i.Accepted,
		Repeated:  i.Repeated,
		Skipped:   i.Skipped,
		Matched:   i.Matched,
		Problems: graph.Map(
			i.Problems,
			func(p imports.Problem) *model.ImportProblem { return new(model.ImportProblem(p)) },
		),
	}
}
