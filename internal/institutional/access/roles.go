// Package access says who may do what: operators and service accounts hold a
// role in a tenant, and a role is only a group of permissions.
package access

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/postgres"
)

// Permission is one entry of the catalogue.
type Permission struct{ Code, Area string }

// Permissions returns the catalogue, in the order of the menu.
func Permissions(ctx context.Context, tx *postgres.Tx) (all []Permission, err error) {
	err = tx.NewRaw(`SELECT code, area FROM permissions JOIN areas ON key = area ORDER BY position, code`).
		Scan(ctx, &all)
	return all, err
}

// Role is a named group of permissions.
type Role struct {
	versioned.Record

	Name           string
	Permissions    []string `bun:",array"`
	AllPermissions bool
}

// Fact implements [versioned.Entity].
func (r *Role) Fact() broker.Fact {
	return facts.RoleConfig.At(
		r.Stamp(),
		facts.Role{Name: r.Name, Permissions: r.Permissions, AllPermissions: r.AllPermissions},
	)
}

var errFixedRole = fault.Conflict.Errorf("the administrator's role cannot be changed")

// CreateAdministratorRole adds the role that holds every permission, those of later releases too.
func CreateAdministratorRole(ctx context.Context, editor versioned.Editor) (*Role, error) {
	role := &Role{Name: "Administrator", Permissions: []string{}, AllPermissions: true}
	return role, editor.Create(ctx, role)
}

// CreateRole adds a role.
func (g Grantor) CreateRole(ctx context.Context, name string, permissions ...string) (*Role, error) {
	role := &Role{}
	if err := g.define(ctx, role, name, permissions); err != nil {
		return nil, err
	}
	return role, g.Create(ctx, role)
}

// UpdateRole changes what all of a role's holders may do.
func (g Grantor) UpdateRole(
	ctx context.Context,
	id uuid.UUID,
	version int,
	name string,
	permissions []string,
) (*Role, error) {
	role := &Role{}
	return role, g.Update(ctx, role, id, version, func() error {
		if role.AllPermissions {
			return errFixedRole
		}
		if err := g.cover(role); err != nil {
			return err
		}
		before := *role
		if err := g.define(
			ctx,
			role,
			name,
			permissions,
		); err != nil ||
			slices.Equal(before.Permissions, role.Permissions) {
			return err
		}
		if err := g.checkGain(ctx, &before, role, "role_id = ?", id); err != nil {
			return err
		}
		return g.withdrawLinks(ctx, "role_id = ?", id)
	})
}

// DeleteRole removes a role that nobody holds.
func (g Grantor) DeleteRole(ctx context.Context, id uuid.UUID, version int) (*Role, error) {
	role, err := g.role(ctx, id)
	if err != nil {
		return nil, err
	}
	if role.AllPermissions {
		return nil, errFixedRole
	}
	for _, holder := range []versioned.Entity{&Member{}, &ServiceAccount{}} {
		if held, err := g.NewSelect().Model(holder).Where("role_id = ?", id).Exists(ctx); err != nil {
			return nil, err
		} else if held {
			return nil, fault.Conflict.Because(
				"role_in_use",
				"somebody still has the role %q: give them another first",
				role.Name,
			)
		}
	}
	return role, g.Delete(ctx, role, id, version)
}

func (g Grantor) define(ctx context.Context, role *Role, name string, permissions []string) (err error) {
	if role.Name, err = versioned.Name("the role's name", name); err != nil {
		return err
	}
	known, err := Permissions(ctx, g.Tx)
	if err != nil {
		return err
	}
	role.Permissions = append([]string{}, slices.Compact(slices.Sorted(slices.Values(permissions)))...)
	for _, code := range role.Permissions {
		if !slices.ContainsFunc(known, func(p Permission) bool { return p.Code == code }) {
			return fault.BadInput.Errorf("there is no permission %q", code)
		}
	}
	return g.cover(role)
}

// permissionsOf returns what a role grants today.
func permissionsOf(ctx context.Context, tx *postgres.Tx, role uuid.UUID) ([]string, error) {
	permissions := []string{}
	err := tx.NewRaw(`
		SELECT p.code FROM roles r JOIN permissions p ON r.all_permissions OR p.code = ANY (r.permissions)
		WHERE r.id = ? AND r.deleted_at IS NULL ORDER BY p.code`, role).Scan(ctx, &permissions)
	return permissions, err
}
