package connectors

import (
	"context"
	"encoding/json"

	"cortex/internal/connectors/privacy"
	"cortex/internal/platform/graph"
	"cortex/internal/platform/purge"
	"cortex/subgraphs/connectors/model"
)

func (entity) FindManyErasurePreviewByIDs(_ context.Context, keys []*model.ErasurePreviewByIDsInput) ([]*model.ErasurePreview, error) {
	return graph.Map(keys, func(key *model.ErasurePreviewByIDsInput) *model.ErasurePreview {
		return &model.ErasurePreview{Sibling: graph.Sibling{ID: key.ID}}
	}), nil
}

func (entity) FindManySubjectAccessByIDs(_ context.Context, keys []*model.SubjectAccessByIDsInput) ([]*model.SubjectAccess, error) {
	return graph.Map(keys, func(key *model.SubjectAccessByIDsInput) *model.SubjectAccess {
		return &model.SubjectAccess{Sibling: graph.Sibling{ID: key.ID}}
	}), nil
}

func (r erasurePreview) Connectors(ctx context.Context, obj *model.ErasurePreview) ([]*purge.Holding, error) {
	counts, err := privacy.Preview(ctx, r.queue.DB, graph.Caller(ctx).Tenant, obj.ID)
	return counts.List(), err
}

func (r subjectAccess) Connectors(ctx context.Context, obj *model.SubjectAccess) (json.RawMessage, error) {
	return graph.PresentWhole(privacy.Dossier(ctx, r.queue.DB, graph.Caller(ctx).Tenant, obj.ID, purge.Whole))
}

func (r subjectAccess) ConnectorsPart(ctx context.Context, obj *model.SubjectAccess, after *string) (*graph.SubjectAccessPart, error) {
	extent := purge.PartAfter(graph.OrZero(after))
	return graph.PresentPart(privacy.Dossier(ctx, r.queue.DB, graph.Caller(ctx).Tenant, obj.ID, extent))
}
