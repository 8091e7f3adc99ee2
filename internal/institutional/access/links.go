package access

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/platform/fault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
)

const linkLifetime = 72 * time.Hour

var errInvalidLink = fault.Unauthenticated.Errorf("this link has been used, replaced or has expired: ask for a new one")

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
	member, err := g.lockManageableMember(ctx, id)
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

// upsertLink stores a member's link in place of any that they had.
const upsertLink = `
	INSERT INTO links (tenant_id, membership_id, secret_hash, created_by, expires_at, known_to)
	VALUES (current_tenant(), ?membership_id, ?secret_hash, ?created_by, ?expires_at, ?issuers)
	ON CONFLICT (tenant_id, membership_id) DO UPDATE SET
		secret_hash = excluded.secret_hash,
		created_by  = excluded.created_by,
		expires_at  = excluded.expires_at,
		known_to    = excluded.known_to,
		created_at  = now()`

func (g Grantor) newLink(ctx context.Context, member *Member) (Link, error) {
	issuers, err := g.issuersOfNewCredential(ctx)
	if err != nil {
		return Link{}, err
	}
	link := Link{Member: member, Secret: ids.NewSecret(""), ExpiresAt: member.LinkIssuedAt.Add(linkLifetime)}
	_, err = g.ExecContext(ctx, upsertLink, postgres.Args{
		"membership_id": member.ID,
		"secret_hash":   ids.HashSecret(link.Secret),
		"created_by":    g.Author.ID,
		"expires_at":    link.ExpiresAt,
		"issuers":       pgdialect.Array(issuers),
	})
	if err != nil {
		return Link{}, fmt.Errorf("save the link: %w", err)
	}
	return link, nil
}

// IssueLinkTo is [Grantor.IssueLink] for the member who has an e-mail address.
func (g Grantor) IssueLinkTo(ctx context.Context, email string) (Link, error) {
	var member Member
	err := g.NewSelect().Model(&member).Where("email = ?", normalEmail(email)).Scan(ctx)
	if errors.Is(err, sql.ErrNoRows) {
		return Link{}, fault.BadInput.Errorf("%s is not a member of that tenant", email)
	}
	if err != nil {
		return Link{}, fmt.Errorf("find the member: %w", err)
	}
	return g.IssueLink(ctx, member.ID)
}

// revokeLinks deletes the unused links that were issued to or by the accounts whose access is changing. Otherwise
// whoever kept such a link could use it to gain what they could not grant.
func (g Grantor) revokeLinks(ctx context.Context, changing accountFilter) error {
	const statements = `
		DELETE FROM links USING (?members) member
		WHERE links.membership_id = member.id OR links.created_by = member.user_id;

		DELETE FROM links USING (?service_accounts) account
		WHERE links.created_by = account.id`
	_, err := g.ExecContext(ctx, statements, postgres.Args{
		"members":          g.NewSelect().Model((*Member)(nil)).Where("?", changing),
		"service_accounts": g.NewSelect().Model((*ServiceAccount)(nil)).Where("?", changing),
	})
	if err != nil {
		return fmt.Errorf("revoke links: %w", err)
	}
	return nil
}

// FindLink returns the member whom a valid link is for. It does not use the link up.
func FindLink(ctx context.Context, db *postgres.DB, secret string) (*Member, error) {
	const hasLink = `(tenant_id, id) = (
		SELECT tenant_id, membership_id
		FROM links
		WHERE secret_hash = ? AND expires_at > now())`
	member := &Member{}
	err := db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		return tx.NewSelect().Model(member).Where(hasLink, ids.HashSecret(secret)).Scan(ctx)
	})
	if errors.Is(err, sql.ErrNoRows) {
		return nil, errInvalidLink
	}
	if err != nil {
		return nil, fmt.Errorf("find the link: %w", err)
	}
	return member, nil
}

// UseLink deletes a link and sets the password of its member, in that tenant only. The link's issuers become the
// member's credential issuers.
func UseLink(ctx context.Context, tx *postgres.Tx, secret string, passwordHash []byte) error {
	const statement = `
		WITH used AS (
			DELETE FROM links
			WHERE secret_hash = ?secret_hash AND expires_at > now()
			RETURNING membership_id, known_to
		)
		UPDATE memberships
		SET password_hash = ?password_hash, known_to = used.known_to
		FROM used
		WHERE id = used.membership_id`
	updated, err := tx.Affected(ctx, statement, postgres.Args{
		"secret_hash":   ids.HashSecret(secret),
		"password_hash": passwordHash,
	})
	if err != nil {
		return fmt.Errorf("use the link: %w", err)
	}
	if updated == 0 {
		return errInvalidLink
	}
	return nil
}
