package demo

import (
	"context"
	"slices"

	"cortex/internal/facts"
	"cortex/internal/institutional/access"
	"cortex/internal/institutional/catalog"
	"cortex/internal/institutional/properties"
	"cortex/internal/institutional/tenants"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/ids"
)

// institutions are fictional.
var institutions = []struct{ name, domain string }{
	{"Faculdade Aurora", "aurora.example"},
	{"Colégio Horizonte", "horizonte.example"},
}

// Seed creates the demo tenants, with tag in their operators' addresses.
// Each one's FormHook is only a key until [Tenant.Place] is called.
func Seed(ctx context.Context, store versioned.Store, tag string) ([]Tenant, error) {
	seeded := make([]Tenant, len(institutions))
	for i, institution := range institutions {
		tenant := &seeded[i]
		*tenant = Tenant{
			ID:     ids.New(),
			Name:   institution.name,
			Admin:  Login{Email: "admin" + tag + "@" + institution.domain, Password: ids.NewSecret("")},
			Viewer: Login{Email: "viewer" + tag + "@" + institution.domain, Password: ids.NewSecret("")},
		}
		err := store.Edit(ctx, versioned.System(tenant.ID), func(editor versioned.Editor) error {
			if err := tenants.Create(ctx, editor, tenant.Name, tenants.DefaultTimeZone); err != nil {
				return err
			}
			if err := tenant.seedAccess(ctx, editor); err != nil {
				return err
			}
			return tenant.seedCapture(ctx, editor)
		})
		if err != nil {
			return nil, err
		}
	}
	return seeded, nil
}

func (t *Tenant) seedAccess(ctx context.Context, editor versioned.Editor) error {
	grantor, err := access.NewGrantor(ctx, editor)
	if err != nil {
		return err
	}
	administrator, err := access.CreateAdministratorRole(ctx, editor)
	if err != nil {
		return err
	}
	viewer, err := grantor.CreateRole(ctx, "Viewer", "leads.list.read")
	if err != nil {
		return err
	}
	integration, err := grantor.CreateRole(ctx, "Integration", "leads.list.read", "leads.contacts.reveal")
	if err != nil {
		return err
	}
	if err := enrol(ctx, grantor, t.Admin, administrator); err != nil {
		return err
	}
	if err := enrol(ctx, grantor, t.Viewer, viewer); err != nil {
		return err
	}
	account, err := grantor.CreateServiceAccount(ctx, "Demo client", integration.ID)
	if err != nil {
		return err
	}
	t.Client = access.Client{ID: account.ID.String(), Secret: account.Secret}
	return nil
}

// enrol invites an operator, and accepts for them.
func enrol(ctx context.Context, grantor access.Grantor, login Login, role *access.Role) error {
	link, err := grantor.Invite(ctx, login.Email, access.MemberInput{Name: role.Name, RoleID: role.ID})
	if err != nil {
		return err
	}
	user, err := access.FindUser(ctx, grantor.Tx, login.Email)
	if err != nil {
		return err
	}
	hash, err := user.Hash(ctx, login.Password)
	if err != nil {
		return err
	}
	return access.UseLink(ctx, grantor.Tx, link.Secret, hash)
}

func (t *Tenant) seedCapture(ctx context.Context, editor versioned.Editor) error {
	if _, err := catalog.Add(ctx, editor, facts.BusinessKeys, "curso", "Curso"); err != nil {
		return err
	}
	property, keys, err := properties.Create(ctx, editor, properties.Input{Name: "Vestibular"})
	if err != nil {
		return err
	}
	t.PropertyID = property.ID
	t.WriteKey = keys[facts.WriteKey].Value
	t.FormHook = keys[facts.FormHook].Value
	return nil
}

// Place gives the tenant its addresses, which can change from one run to the
// next, and lets its landing page's origin use its key.
func (t *Tenant) Place(ctx context.Context, store versioned.Store, edge, origin string) error {
	t.Origin = origin
	t.DemoPage = origin + "/"
	t.FormHook = edge + "/hooks/forms/" + t.FormHook
	return store.Edit(ctx, versioned.System(t.ID), func(editor versioned.Editor) error {
		var property properties.Property
		if err := editor.Lock(ctx, &property, t.PropertyID); err != nil {
			return err
		}
		if slices.Contains(property.Origins, origin) {
			return nil
		}
		input := properties.Input{Name: property.Name, Origins: append(property.Origins, origin)}
		_, err := properties.Update(ctx, editor, property.ID, property.Version, input)
		return err
	})
}
