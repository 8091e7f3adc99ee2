// Package signin turns credentials into sessions, and sessions into tokens.
package signin

import (
	"context"
	"database/sql"
	"errors"
	"slices"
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

// session opens those of its user's memberships that have the password it was
// opened with. So a new password or a removal ends it in that tenant at once.
type session struct {
	SecretHash     []byte `bun:",pk"`
	UserID         uuid.UUID
	PasswordHash   []byte
	ActiveTenantID uuid.UUID
	ExpiresAt      time.Time
}

// seat is a membership that a session can use.
type seat struct {
	access.Member `bun:",extend"`

	TenantName string `bun:",scanonly"`
}

// seats returns them by the tenant's name. A removal ends the session in that tenant for good, even if the address is
// invited again and chooses the same password.
func (s session) seats(ctx context.Context, tx *postgres.Tx) (seats []seat, err error) {
	err = tx.NewSelect().
		Model(&seats).
		ColumnExpr("member.*, t.name AS tenant_name").
		Join("JOIN tenants t ON t.id = member.tenant_id").
		Where("user_id = ? AND password_hash = ?", s.UserID, s.PasswordHash).
		Where(`NOT EXISTS (
			SELECT FROM memberships removed JOIN sessions ON sessions.secret_hash = ?
			WHERE (removed.user_id, removed.tenant_id) = (member.user_id, member.tenant_id)
				AND removed.deleted_at > sessions.created_at)`, s.SecretHash).
		Order("t.name").
		Scan(ctx)
	return seats, err
}

func seatIn(seats []seat, tenant uuid.UUID) *seat {
	if i := slices.IndexFunc(seats, func(s seat) bool { return s.TenantID == tenant }); i >= 0 {
		return &seats[i]
	}
	return nil
}

type sessions struct {
	db     *postgres.DB
	hasher keyring.Hasher
}

// start stores a new session, and returns its secret.
func (s sessions) start(ctx context.Context, opened session) (secret string, err error) {
	secret = ids.NewSecret("")
	opened.SecretHash, opened.ExpiresAt = ids.HashSecret(secret), time.Now().Add(sessionLifetime)
	return secret, s.db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		_, err := tx.NewInsert().Model(&opened).Exec(ctx)
		return err
	})
}

// with runs fn on a live session that still has a seat in its active tenant.
func (s sessions) with(ctx context.Context, secret string, fn func(*postgres.Tx, session, []seat) error) error {
	return s.db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		found := session{SecretHash: ids.HashSecret(secret)}
		err := tx.NewSelect().Model(&found).WherePK().Where("expires_at > now()").Scan(ctx)
		if errors.Is(err, sql.ErrNoRows) {
			return errSignedOut
		}
		if err != nil {
			return err
		}
		seats, err := found.seats(ctx, tx)
		if err != nil {
			return err
		}
		if seatIn(seats, found.ActiveTenantID) == nil {
			return errSignedOut
		}
		return fn(tx, found, seats)
	})
}

// active returns the session's seat in its active tenant, among all of its seats.
func (s sessions) active(ctx context.Context, secret string) (active *seat, all []seat, err error) {
	err = s.with(ctx, secret, func(_ *postgres.Tx, found session, seats []seat) error {
		active, all = seatIn(seats, found.ActiveTenantID), seats
		return nil
	})
	return active, all, err
}

// caller returns what the session's user may do in its active tenant right now.
func (s sessions) caller(ctx context.Context, secret string) (token.Caller, error) {
	active, _, err := s.active(ctx, secret)
	if err != nil {
		return token.Caller{}, err
	}
	return postgres.Get(
		ctx,
		s.db,
		active.TenantID,
		func(tx *postgres.Tx) (token.Caller, error) { return active.Caller(ctx, tx) },
	)
}

// activate points the session at another of its tenants, so its next token is for that one.
func (s sessions) activate(ctx context.Context, secret string, tenant uuid.UUID) error {
	return s.with(ctx, secret, func(tx *postgres.Tx, found session, seats []seat) error {
		if seatIn(seats, tenant) == nil {
			return fault.Forbidden.Errorf("you are not a member of that institution, or have another password there")
		}
		_, err := tx.NewUpdate().Model(&found).Set("active_tenant_id = ?", tenant).WherePK().Exec(ctx)
		return err
	})
}

func (s sessions) close(ctx context.Context, secret string) error {
	return s.db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		_, err := tx.NewDelete().Model(&session{SecretHash: ids.HashSecret(secret)}).WherePK().Exec(ctx)
		return err
	})
}

// Sweep deletes the sessions and the counts of failed sign-ins that have expired.
// It waits for no count, since an attempt holds several and the two could deadlock.
func Sweep(ctx context.Context, db *postgres.DB, now time.Time) error {
	return db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		_, err := tx.ExecContext(ctx, `
			DELETE FROM sessions WHERE expires_at < ?0;
			DELETE FROM sign_in_attempts WHERE counter_hash IN (
				SELECT counter_hash FROM sign_in_attempts WHERE expires_at < ?0 FOR UPDATE SKIP LOCKED)`, now)
		return err
	})
}
