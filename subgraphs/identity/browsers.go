package identity

import (
	"context"
	"maps"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/identity/accesslog"
	"cortex/internal/platform/graph"
	"cortex/internal/shared/browserdetails"
	"cortex/subgraphs/identity/model"
)

func (q query) RevealBrowser(
	ctx context.Context, ref uuid.UUID, purpose model.Purpose,
) ([]*model.BrowserDetail, error) {
	if err := requireSingleSelection(ctx); err != nil {
		return nil, err
	}
	details, err := q.directory.RevealBrowser(ctx, graph.Caller(ctx), graph.FromEnum[accesslog.Purpose](purpose), ref)
	if err != nil {
		return nil, err
	}
	return graph.Map(slices.Sorted(maps.Keys(details)), func(name browserdetails.Name) *model.BrowserDetail {
		return &model.BrowserDetail{Name: string(name), Value: details[name].Expose()}
	}), nil
}
