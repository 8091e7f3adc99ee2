// Package signin turns credentials into sessions, and sessions into tokens.
//
// [Routes] is the HTTP side, and the place to begin. Operators sign in with a password and get a session cookie;
// programs use OAuth client credentials (oauth.go). The limits on guessing passwords are in throttle.go.
package signin

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"

	"cortex/internal/institutional/access"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/keyring"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/token"
)

// sessionLifetime is a long working day.
const sessionLifetime = 12 * time.Hour

var errSignedOut = fault.Unauthenticated.Errorf("sign in first")

// session gives access to those of its user's memberships that have the password with which it was opened.
// A new password or a removal therefore ends it in that tenant at once.
type session struct {
	SecretHash     []byte `bun:",pk"`
	UserID         uuid.UUID
	PasswordHash   []byte
	ActiveTenantID uuid.UUID
	ExpiresAt      time.Time
}

// membership is a member that a session can act as.
type membership struct {
	access.Member `bun:",extend"`

	TenantName string `bun:",scanonly"`
}

// notRemovedDuringSession makes a removal end a session in that tenant for good, even if the address is invited again
// and chooses the same password. Its parameter is the hash of the session's secret.
const notRemovedDuringSession = `NOT EXISTS (
	SELECT
	FROM memberships removed
	JOIN sessions ON sessions.secret_hash = ?
	WHERE (removed.user_id, removed.tenant_id) = (member.user_id, member.tenant_id)
		AND removed.deleted_at > sessions.created_at)`

// loadMemberships returns those that the session can act as, in order of the tenant's name.
func (s session) loadMemberships(ctx context.Context, tx *postgres.Tx) ([]membership, error) {
	var memberships []membership
	err := tx.NewSelect().
		Model(&memberships).
		ColumnExpr("member.*, tenants.name AS tenant_name").
		Join("JOIN tenants ON tenants.id = member.tenant_id").
		Where("user_id = ? AND password_hash = ?", s.UserID, s.PasswordHash).
		Where(notRemovedDuringSession, s.SecretHash).
		Order("tenants.name").
		Scan(ctx)
	if err != nil {
		return nil, fmt.Errorf("load the memberships: %w", err)
	}
	return memberships, nil
}

// membershipIn returns the membership in a tenant, or nil.
func membershipIn(memberships []membership, tenant uuid.UUID) *membership {
	for i := range memberships {
		if memberships[i].TenantID == tenant {
			return &memberships[i]
		}
	}
	return nil
}

// sessionStore opens, finds and ends sessions. It stores only the hash of a session's secret.
type sessionStore struct {
	db *postgres.DB
	// hasher hides the addresses in the names of the guess counters.
	hasher keyring.Hasher
}

// create stores a new session, and returns its secret.
func (s sessionStore) create(ctx context.Context, opened session) (string, error) {
	secret := ids.NewSecret("")
	opened.SecretHash = ids.HashSecret(secret)
	opened.ExpiresAt = time.Now().Add(sessionLifetime)
	err := s.db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		_, err := tx.NewInsert().Model(&opened).Exec(ctx)
		return err
	})
	if err != nil {
		return "", fmt.Errorf("save the session: %w", err)
	}
	return secret, nil
}

// liveSession is a session that has not expired, and still has a membership in its active tenant.
type liveSession struct {
	active      *membership
	memberships []membership
}

// loadSession returns errSignedOut unless the secret is that of a live session.
func loadSession(ctx context.Context, tx *postgres.Tx, secret string) (liveSession, error) {
	stored := session{SecretHash: ids.HashSecret(secret)}
	err := tx.NewSelect().Model(&stored).WherePK().Where("expires_at > now()").Scan(ctx)
	if errors.Is(err, sql.ErrNoRows) {
		return liveSession{}, errSignedOut
	}
	if err != nil {
		return liveSession{}, fmt.Errorf("load the session: %w", err)
	}
	memberships, err := stored.loadMemberships(ctx, tx)
	if err != nil {
		return liveSession{}, err
	}
	active := membershipIn(memberships, stored.ActiveTenantID)
	if active == nil {
		return liveSession{}, errSignedOut
	}
	return liveSession{active: active, memberships: memberships}, nil
}

// find is [loadSession] in a transaction of its own.
func (s sessionStore) find(ctx context.Context, secret string) (live liveSession, err error) {
	err = s.db.AcrossTenants(ctx, func(tx *postgres.Tx) (err error) {
		live, err = loadSession(ctx, tx, secret)
		return err
	})
	return live, err
}

// caller returns what the session's user may do in its active tenant right now.
func (s sessionStore) caller(ctx context.Context, secret string) (token.Caller, error) {
	live, err := s.find(ctx, secret)
	if err != nil {
		return token.Caller{}, err
	}
	return live.active.Caller(ctx, s.db)
}

// switchTenant points the session at another of its tenants, so that its next token is for that one.
func (s sessionStore) switchTenant(ctx context.Context, secret string, tenant uuid.UUID) error {
	return s.db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		live, err := loadSession(ctx, tx, secret)
		if err != nil {
			return err
		}
		if membershipIn(live.memberships, tenant) == nil {
			return fault.Forbidden.Errorf("you are not a member of that institution, or have another password there")
		}
		switched := &session{SecretHash: ids.HashSecret(secret), ActiveTenantID: tenant}
		if _, err := tx.NewUpdate().Model(switched).Column("active_tenant_id").WherePK().Exec(ctx); err != nil {
			return fmt.Errorf("switch the session's tenant: %w", err)
		}
		return nil
	})
}

// signOut deletes a session. It does nothing if there is none with that secret.
func (s sessionStore) signOut(ctx context.Context, secret string) error {
	err := s.db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		_, err := tx.NewDelete().Model(&session{SecretHash: ids.HashSecret(secret)}).WherePK().Exec(ctx)
		return err
	})
	if err != nil {
		return fmt.Errorf("delete the session: %w", err)
	}
	return nil
}

// deleteExpired skips the counters that are locked: a sign-in holds several, so waiting for one could deadlock.
const deleteExpired = `
	DELETE FROM sessions WHERE expires_at < ?now;

	DELETE FROM sign_in_attempts
	WHERE counter_hash IN (
		SELECT counter_hash
		FROM sign_in_attempts
		WHERE expires_at < ?now
		FOR UPDATE SKIP LOCKED)`

// Sweep deletes the sessions and the guess counters that have expired.
func Sweep(ctx context.Context, db *postgres.DB, now time.Time) error {
	err := db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		_, err := tx.ExecContext(ctx, deleteExpired, postgres.Args{"now": now})
		return err
	})
	if err != nil {
		return fmt.Errorf("delete expired sessions: %w", err)
	}
	return nil
}
