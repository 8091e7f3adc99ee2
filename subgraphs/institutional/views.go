package institutional

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/institutional/views"
	"cortex/internal/platform/graph"
	"cortex/internal/platform/postgres"
	"cortex/subgraphs/institutional/model"
)

func (q query) SavedViews(ctx context.Context) ([]*model.SavedView, error) {
	own, err := read(ctx, q.root, func(tx *postgres.Tx) ([]views.View, error) {
		return views.List(ctx, tx, graph.Caller(ctx).ID)
	})
	return graph.Map(own, presentView), err
}

func (m mutation) SaveView(ctx context.Context, name, settings string) (*model.SavedView, error) {
	caller := graph.Caller(ctx)
	saved, err := postgres.Get(ctx, m.Store.DB, caller.Tenant, func(tx *postgres.Tx) (views.View, error) {
		return views.Save(ctx, tx, caller.ID, name, settings)
	})
	if err != nil {
		return nil, err
	}
	return presentView(saved), nil
}

func (m mutation) DeleteView(ctx context.Context, id uuid.UUID) (bool, error) {
	caller := graph.Caller(ctx)
	return postgres.Get(ctx, m.Store.DB, caller.Tenant, func(tx *postgres.Tx) (bool, error) {
		return views.Delete(ctx, tx, caller.ID, id)
	})
}

func presentView(view views.View) *model.SavedView {
	return &model.SavedView{ID: view.ID, Name: view.Name, Settings: view.Settings}
}
