package access

import (
	"context"
	"crypto/rand"
	"net/mail"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/token"
)

const maxEmailLength = 254

// Member is an operator of the panel, in one tenant.
//
// Nothing proves that whoever opens an invitation owns its address, since the
// inviter carries the link. So the password is the member's and not the address's:
// a tenant that invites an address first, or resets it, gains only its own access.
type Member struct {
	bun.BaseModel `bun:"memberships,alias:member"`
	versioned.Record

	UserID       uuid.UUID
	Email        string
	Name         string
	RoleID       uuid.UUID
	UnitID       uuid.UUID `bun:",nullzero"`
	PasswordHash []byte    `bun:",nullzero"`
	// LinkIssuedAt puts each link in the history, with who issued it: its holder can act as the member.
	LinkIssuedAt time.Time
	// KnownTo is who, administrators aside, could have chosen the password.
	KnownTo []uuid.UUID `bun:",array"`
}

// Fact implements [versioned.Entity].
func (m *Member) Fact() broker.Fact {
	return facts.MembershipConfig.At(m.Stamp(), facts.Membership{
		UserID: m.UserID, Name: m.Name, RoleID: m.RoleID, UnitID: m.UnitID, LinkIssuedAt: m.LinkIssuedAt,
	})
}

// Caller returns what the member may do right now.
func (m *Member) Caller(ctx context.Context, tx *postgres.Tx) (token.Caller, error) {
	permissions, err := permissionsOf(ctx, tx, m.RoleID)
	return token.Caller{ID: m.UserID, Name: m.Name, Tenant: m.TenantID, Permissions: permissions}, err
}

// Post is what a member is in a tenant. UnitID may be zero.
type Post struct {
	Name           string
	RoleID, UnitID uuid.UUID
}

// Invite adds a member, and returns the link with which they choose a password.
// It behaves the same whether or not another tenant knows the address.
func (g Grantor) Invite(ctx context.Context, email string, post Post) (Link, error) {
	member := &Member{Email: normalEmail(email), LinkIssuedAt: time.Now()}
	if address, err := mail.ParseAddress(
		member.Email,
	); err != nil || address.Address != member.Email ||
		len(email) > maxEmailLength {
		return Link{}, fault.BadInput.Because("not_an_email", "that is not an e-mail address")
	}
	if err := g.appoint(ctx, member, post); err != nil {
		return Link{}, err
	}
	// The id is random: one that told its age would show that another tenant knew the address.
	_, err := g.ExecContext(
		ctx,
		`INSERT INTO users (id, email, salt) VALUES (?, ?, ?) ON CONFLICT DO NOTHING`,
		uuid.New(),
		member.Email,
		[]byte(rand.Text()),
	)
	if err == nil {
		err = g.NewRaw(`SELECT id FROM users WHERE email = ?`, member.Email).Scan(ctx, &member.UserID)
	}
	if err == nil {
		err = g.Create(ctx, member)
	}
	if postgres.Violates(err, "ux_memberships__user") {
		return Link{}, fault.Conflict.Because("already_member", "%s is already a member", member.Email)
	}
	if err != nil {
		return Link{}, err
	}
	return g.newLink(ctx, member)
}

// UpdateMember changes a member's name, role or unit.
func (g Grantor) UpdateMember(ctx context.Context, id uuid.UUID, version int, post Post) (*Member, error) {
	member := &Member{}
	return member, g.keepingAnAdministrator(ctx, func() error {
		return g.Update(ctx, member, id, version, func() error {
			if member.RoleID != post.RoleID {
				if err := g.withdrawLinks(ctx, "id = ?", id); err != nil {
					return err
				}
			}
			return g.appoint(ctx, member, post)
		})
	})
}

// RemoveMember ends a member's access, and their sessions' with it.
func (g Grantor) RemoveMember(ctx context.Context, id uuid.UUID, version int) (*Member, error) {
	member, err := g.member(ctx, id)
	if err != nil {
		return nil, err
	}
	if err := g.withdrawLinks(ctx, "id = ?", id); err != nil {
		return nil, err
	}
	return member, g.keepingAnAdministrator(ctx, func() error { return g.Delete(ctx, member, id, version) })
}

// member returns a member whose role the grantor covers.
func (g Grantor) member(ctx context.Context, id uuid.UUID) (*Member, error) {
	member := &Member{}
	if err := g.Lock(ctx, member, id); err != nil {
		return nil, err
	}
	_, err := g.role(ctx, member.RoleID)
	return member, err
}

func (g Grantor) appoint(ctx context.Context, member *Member, post Post) (err error) {
	if member.Name, err = versioned.Name("the member's name", post.Name); err != nil {
		return err
	}
	if member.UnitID = post.UnitID; post.UnitID != uuid.Nil {
		if err := g.Lock(ctx, &Unit{}, post.UnitID); err != nil {
			return err
		}
	}
	return g.reassign(ctx, member.UserID, &member.RoleID, post.RoleID)
}

// keepingAnAdministrator refuses a change that leaves no administrator who can sign in.
func (g Grantor) keepingAnAdministrator(ctx context.Context, change func() error) error {
	if err := change(); err != nil {
		return err
	}
	remains, err := g.NewSelect().Model((*Member)(nil)).
		Where("password_hash IS NOT NULL AND role_id IN (SELECT id FROM roles WHERE all_permissions)").Exists(ctx)
	if err == nil && !remains {
		return fault.Conflict.Because(
			"last_administrator",
			"that is the last administrator: make somebody else one first",
		)
	}
	return err
}
