package institutional

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/institutional/access"
	"cortex/internal/institutional/versioned"
	"cortex/subgraphs/institutional/model"
)

func (q query) Units(ctx context.Context) ([]*model.Unit, error) {
	return list(ctx, q, "lower(name)", new(presenter).unit)
}

func (m mutation) CreateUnit(ctx context.Context, name string) (*model.Unit, error) {
	return edit(ctx, m, new(presenter).unit, func(editor versioned.Editor) (*access.Unit, error) {
		return access.CreateUnit(ctx, editor, name)
	})
}

func (m mutation) RenameUnit(ctx context.Context, id uuid.UUID, version int, name string) (*model.Unit, error) {
	return edit(ctx, m, new(presenter).unit, func(editor versioned.Editor) (*access.Unit, error) {
		return access.RenameUnit(ctx, editor, id, version, name)
	})
}

func (m mutation) DeleteUnit(ctx context.Context, id uuid.UUID, version int) (*model.Unit, error) {
	return edit(ctx, m, new(presenter).unit, func(editor versioned.Editor) (*access.Unit, error) {
		return access.DeleteUnit(ctx, editor, id, version)
	})
}

func (p *presenter) unit(row *access.Unit) *model.Unit {
	return &model.Unit{Sibling: p.Add(row.ID), Name: row.Name, Version: row.Version}
}
