package institutional

import (
	"context"

	"cortex/internal/institutional/menu"
	"cortex/internal/institutional/tenants"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/graph"
	"cortex/subgraphs/institutional/model"
)

func (q query) Viewer(ctx context.Context) (*model.Viewer, error) {
	caller := graph.Caller(ctx)
	return &model.Viewer{ID: caller.ID, Name: caller.Name, Permissions: caller.Permissions, EdgeURL: q.EdgeURL}, nil
}

type viewer struct{ root }

func (v viewer) Tenant(ctx context.Context, _ *model.Viewer) (*model.Tenant, error) {
	id := graph.Caller(ctx).Tenant
	found, err := versioned.ByID[*tenants.Tenant](ctx, v.Store, id, id)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, fault.Unauthenticated.Errorf("the token's tenant does not exist")
	}
	return new(presenter).tenant(found[0]), nil
}

func (v viewer) Menu(ctx context.Context, _ *model.Viewer) ([]*model.MenuItem, error) {
	items, err := menu.For(ctx, v.Store.DB, graph.Caller(ctx))
	return graph.Map(items, presentMenuItem), err
}

func (m mutation) UpdateTenant(ctx context.Context, version int, name, timeZone string) (*model.Tenant, error) {
	return edit(ctx, m, new(presenter).tenant, func(editor versioned.Editor) (*tenants.Tenant, error) {
		return tenants.Update(ctx, editor, version, name, timeZone)
	})
}

func (p *presenter) tenant(row *tenants.Tenant) *model.Tenant {
	return &model.Tenant{Sibling: p.Add(row.ID), Name: row.Name, TimeZone: row.TimeZone, Version: row.Version}
}

func presentMenuItem(item menu.Item) *model.MenuItem {
	return &model.MenuItem{
		Key:      item.Key,
		Path:     graph.Optional(item.Path),
		Enabled:  item.Enabled,
		Children: graph.Map(item.Children, presentMenuItem),
	}
}
