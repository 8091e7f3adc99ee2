package institutional

import (
	"context"
	"slices"

	"cortex/internal/facts"
	"cortex/internal/institutional/access"
	"cortex/internal/institutional/uploads"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/graph"
	"cortex/internal/platform/postgres"
	"cortex/subgraphs/institutional/model"
)

func (q query) UploadContexts(ctx context.Context) ([]*model.UploadContext, error) {
	return list(ctx, q, "key", new(presenter).uploadContext)
}

func (q query) UploadEditorRoles(ctx context.Context) ([]*model.EditorRole, error) {
	roles, err := read(ctx, q.root, func(tx *postgres.Tx) ([]access.Role, error) {
		return uploads.EditorRoles(ctx, tx)
	})
	present := func(role access.Role) *model.EditorRole { return &model.EditorRole{ID: role.ID, Name: role.Name} }
	return graph.Map(roles, present), err
}

type uploadContext struct{ history[*model.UploadContext] }

func (u uploadContext) Policies(ctx context.Context, obj *model.UploadContext) ([]*model.UploadPolicy, error) {
	contextOf := func(policy *uploads.Policy) string { return policy.Context }
	return children(ctx, u.root, obj.Sibling, obj.Key, "content_type", contextOf, new(presenter).uploadPolicy)
}

func (u uploadContext) Editable(ctx context.Context, obj *model.UploadContext) (bool, error) {
	keys, err := graph.Once(obj.Sibling, func() ([]string, error) {
		return read(ctx, u.root, func(tx *postgres.Tx) ([]string, error) {
			return uploads.Editable(ctx, tx, graph.Caller(ctx))
		})
	})
	return slices.Contains(keys, obj.Key), err
}

func (m mutation) SetUploadContext(
	ctx context.Context,
	version int,
	input model.UploadContextInput,
) (*model.UploadContext, error) {
	return edit(ctx, m, new(presenter).uploadContext, func(editor versioned.Editor) (*uploads.Context, error) {
		return uploads.SetContext(ctx, editor, version, facts.UploadContext(input))
	})
}

func (m mutation) SetUploadPolicy(
	ctx context.Context,
	version int,
	input model.UploadPolicyInput,
) (*model.UploadPolicy, error) {
	return edit(ctx, m, new(presenter).uploadPolicy, func(editor versioned.Editor) (*uploads.Policy, error) {
		return uploads.SetPolicy(ctx, editor, version, facts.UploadPolicy(input))
	})
}

func (p *presenter) uploadContext(row *uploads.Context) *model.UploadContext {
	return &model.UploadContext{Versioned: p.versioned(row), UploadContext: row.UploadContext}
}

func (p *presenter) uploadPolicy(row *uploads.Policy) *model.UploadPolicy {
	return &model.UploadPolicy{Versioned: p.versioned(row), UploadPolicy: row.UploadPolicy}
}
