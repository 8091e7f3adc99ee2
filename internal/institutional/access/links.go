package access

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/platform/fault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
)

const linkLifetime = 72 * time.Hour

var errDeadLink = fault.Unauthenticated.Errorf("this link has been used, replaced or has expired: ask for a new one")

// Link lets its holder set a member's password, once. It is both an invitation and a reset.
type Link struct {
	Member    *Member
	Secret    string
	ExpiresAt time.Time
}

// Path is where the panel takes the link. The secret is in the fragment, which no server logs.
func (l Link) Path() string { return "/welcome#" + l.Secret }

// IssueLink replaces any link that the member has. Their password works until the link is used.
func (g Grantor) IssueLink(ctx context.Context, id uuid.UUID) (Link, error) {
	member, err := g.member(ctx, id)
	if err != nil {
		return Link{}, err
	}
	err = g.Update(ctx, member, id, member.Version, func() error {
		member.LinkIssuedAt = time.Now()
		return nil
	})
	if err != nil {
		return Link{}, err
	}
	return g.newLink(ctx, member)
}

func (g Grantor) newLink(ctx context.Context, member *Member) (Link, error) {
	link := Link{Member: member, Secret: ids.NewSecret(""), ExpiresAt: member.LinkIssuedAt.Add(linkLifetime)}
	knownTo, err := g.witnesses(ctx)
	if err != nil {
		return Link{}, err
	}
	_, err = g.ExecContext(ctx, `
		INSERT INTO links (tenant_id, membership_id, secret_hash, created_by, expires_at, known_to) VALUES (current_tenant(), ?0, ?1, ?2, ?3, ?4)
		ON CONFLICT (tenant_id, membership_id) DO UPDATE SET secret_hash = ?1, created_by = ?2, expires_at = ?3, known_to = ?4, created_at = now()`,
		member.ID, ids.HashSecret(link.Secret), g.Author.ID, link.ExpiresAt, pgdialect.Array(knownTo))
	return link, err
}

// IssueLinkTo is [Grantor.IssueLink] by address.
func (g Grantor) IssueLinkTo(ctx context.Context, email string) (Link, error) {
	var member Member
	err := g.NewSelect().Model(&member).Where("email = ?", normalEmail(email)).Scan(ctx)
	if errors.Is(err, sql.ErrNoRows) {
		return Link{}, fault.BadInput.Errorf("%s is not a member of that tenant", email)
	}
	if err != nil {
		return Link{}, err
	}
	return g.IssueLink(ctx, member.ID)
}

// withdrawLinks ends the links for, and by, the members and service accounts whose access
// is changing. Otherwise whoever kept one could use it to gain what they could not grant.
func (g Grantor) withdrawLinks(ctx context.Context, changing string, arg any) error {
	_, err := g.ExecContext(
		ctx,
		`
		DELETE FROM links USING (?) m WHERE membership_id = m.id OR links.created_by = m.user_id;
		DELETE FROM links USING (?) a WHERE links.created_by = a.id`,
		g.NewSelect().
			Model((*Member)(nil)).
			Where(changing, arg),
		g.NewSelect().Model((*ServiceAccount)(nil)).Where(changing, arg),
	)
	return err
}

// FindLink returns the member whom a live link is for.
func FindLink(ctx context.Context, db *postgres.DB, secret string) (*Member, error) {
	member := &Member{}
	err := db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		return tx.NewSelect().Model(member).
			Where("(tenant_id, id) = (SELECT tenant_id, membership_id FROM links WHERE secret_hash = ? AND expires_at > now())", ids.HashSecret(secret)).
			Scan(ctx)
	})
	if errors.Is(err, sql.ErrNoRows) {
		return nil, errDeadLink
	}
	return member, err
}

// UseLink sets the password of the link's member, and of no other.
func UseLink(ctx context.Context, tx *postgres.Tx, secret string, passwordHash []byte) error {
	err := tx.NewRaw(`
		WITH used AS (DELETE FROM links WHERE secret_hash = ? AND expires_at > now() RETURNING membership_id, known_to)
		UPDATE memberships SET password_hash = ?, known_to = used.known_to FROM used WHERE id = membership_id RETURNING true`,
		ids.HashSecret(secret), passwordHash).Scan(ctx, new(bool))
	if errors.Is(err, sql.ErrNoRows) {
		return errDeadLink
	}
	return err
}
