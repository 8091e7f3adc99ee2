package institutional

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/institutional/access"
	"cortex/internal/platform/graph"
	"cortex/internal/platform/postgres"
	"cortex/subgraphs/institutional/model"
)

func (q query) Permissions(ctx context.Context) ([]*model.Permission, error) {
	all, err := read(ctx, q.root, func(tx *postgres.Tx) ([]access.Permission, error) {
		return access.Permissions(ctx, tx)
	})
	return graph.Map(all, presentPermission), err
}

func presentPermission(permission access.Permission) *model.Permission {
	return &model.Permission{
		Code:        permission.Code,
		Area:        permission.Area,
		Service:     graph.Optional(permission.Service),
		Description: graph.Optional(permission.Description),
	}
}

func (q query) Roles(ctx context.Context) ([]*model.Role, error) {
	return list(ctx, q, "lower(name)", new(presenter).role)
}

func (m mutation) CreateRole(ctx context.Context, name string, permissions []string) (*model.Role, error) {
	return editAccess(ctx, m, new(presenter).role, func(g access.Grantor) (*access.Role, error) {
		return g.CreateRole(ctx, name, permissions...)
	})
}

func (m mutation) UpdateRole(
	ctx context.Context,
	id uuid.UUID,
	version int,
	name string,
	permissions []string,
) (*model.Role, error) {
	return editAccess(ctx, m, new(presenter).role, func(g access.Grantor) (*access.Role, error) {
		return g.UpdateRole(ctx, id, version, name, permissions)
	})
}

func (m mutation) DeleteRole(ctx context.Context, id uuid.UUID, version int) (*model.Role, error) {
	return editAccess(ctx, m, new(presenter).role, func(g access.Grantor) (*access.Role, error) {
		return g.DeleteRole(ctx, id, version)
	})
}

func (p *presenter) role(row *access.Role) *model.Role {
	return &model.Role{
		Sibling:       p.Add(row.ID),
		Name:          row.Name,
		Permissions:   row.Permissions,
		Administrator: row.AllPermissions,
		Version:       row.Version,
	}
}
