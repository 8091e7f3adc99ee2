package tracking

import (
	"context"
	"encoding/json"

	"cortex/internal/platform/graph"
	"cortex/internal/shared/erasure"
	"cortex/internal/tracking/privacy"
	"cortex/subgraphs/tracking/model"
)

func (entity) FindManyErasurePreviewByIDs(
	_ context.Context,
	keys []*model.ErasurePreviewByIDsInput,
) ([]*model.ErasurePreview, error) {
	return graph.Map(keys, func(key *model.ErasurePreviewByIDsInput) *model.ErasurePreview {
		return &model.ErasurePreview{Sibling: graph.Sibling{ID: key.ID}}
	}), nil
}

func (entity) FindManySubjectAccessByIDs(
	_ context.Context,
	keys []*model.SubjectAccessByIDsInput,
) ([]*model.SubjectAccess, error) {
	return graph.Map(keys, func(key *model.SubjectAccessByIDsInput) *model.SubjectAccess {
		return &model.SubjectAccess{Sibling: graph.Sibling{ID: key.ID}}
	}), nil
}

type erasurePreview struct{ root }

func (r erasurePreview) Tracking(ctx context.Context, obj *model.ErasurePreview) ([]*erasure.Holding, error) {
	counts, err := privacy.Preview(ctx, r.db, graph.Caller(ctx).Tenant, obj.ID)
	if err != nil {
		return nil, err
	}
	return counts.List(), nil
}

type subjectAccess struct{ root }

func (r subjectAccess) Tracking(ctx context.Context, obj *model.SubjectAccess) (json.RawMessage, error) {
	return erasure.PresentWhole(privacy.ReadHoldings(ctx, r.db, graph.Caller(ctx).Tenant, obj.ID, erasure.Whole))
}

func (r subjectAccess) TrackingPart(
	ctx context.Context,
	obj *model.SubjectAccess,
	after *string,
) (*erasure.SubjectAccessPart, error) {
	extent := erasure.PartAfter(graph.OrZero(after))
	return erasure.PresentPart(privacy.ReadHoldings(ctx, r.db, graph.Caller(ctx).Tenant, obj.ID, extent))
}
