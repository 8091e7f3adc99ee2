package access

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"

	"github.com/google/uuid"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/schema"

	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/fault"
)

// Grantor changes who may do what, within its author's own role. Nobody grants a
// permission that they lack, nor takes over or removes an account that has one.
type Grantor struct {
	versioned.Editor

	own *Role
}

// Grant returns the editor as a [Grantor]. A tenant's changes of access are made
// one at a time, against the author's role as it is now and not as their token had it.
func Grant(ctx context.Context, editor versioned.Editor) (Grantor, error) {
	g := Grantor{Editor: editor, own: &Role{}}
	if err := editor.Tx.Lock(ctx, "access"); err != nil {
		return g, err
	}
	if editor.Author.ID == uuid.Nil { // the command line
		g.own.AllPermissions = true
		return g, nil
	}
	err := editor.NewSelect().Model(g.own).Where("id = (?)", RoleOf(editor.Author.ID)).Scan(ctx)
	if errors.Is(err, sql.ErrNoRows) {
		return g, fault.Forbidden.Errorf("you no longer have a role here")
	}
	return g, err
}

// RoleOf selects the role that a member or a service account has now.
func RoleOf(caller uuid.UUID) schema.QueryWithArgs {
	return bun.SafeQuery(`
		SELECT role_id FROM memberships WHERE user_id = ?0 AND deleted_at IS NULL
		UNION SELECT role_id FROM service_accounts WHERE id = ?0 AND deleted_at IS NULL`, caller)
}

// cover refuses a role that goes beyond the grantor's own.
func (g Grantor) cover(role *Role) error {
	if g.own.AllPermissions {
		return nil
	}
	if role.AllPermissions {
		return fault.Forbidden.Because(
			"administrators_only",
			"only an administrator can make or change an administrator",
		)
	}
	for _, permission := range role.Permissions {
		if !slices.Contains(g.own.Permissions, permission) {
			return fault.Forbidden.Because(
				"beyond_own_permissions",
				"the role %q has %s, which you do not",
				role.Name,
				permission,
			)
		}
	}
	return nil
}

// role returns a role that the grantor covers.
func (g Grantor) role(ctx context.Context, id uuid.UUID) (*Role, error) {
	role := &Role{}
	if err := g.Lock(ctx, role, id); err != nil {
		return nil, err
	}
	return role, g.cover(role)
}

// reassign moves an account, which may be new, to a role. The grantor must cover both that one and the one that it had.
func (g Grantor) reassign(ctx context.Context, account uuid.UUID, current *uuid.UUID, next uuid.UUID) error {
	before, err := g.role(ctx, cmp.Or(*current, next))
	if err != nil {
		return err
	}
	after, err := g.role(ctx, next)
	if err != nil {
		return err
	}
	*current = next
	return g.checkGain(ctx, before, after, "id = ?", account)
}
