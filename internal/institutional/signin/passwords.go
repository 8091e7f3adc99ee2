package signin

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"cortex/internal/institutional/access"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
)

var errWrongCredentials = fault.Unauthenticated.Errorf("wrong e-mail or password")

// signIn checks a password, and returns the secret of a new session in the tenant that the user joined first.
// The source is the network address that the attempt came from.
func (s sessionStore) signIn(ctx context.Context, source, email, password string) (string, error) {
	user, err := s.findUser(ctx, email)
	if err != nil {
		return "", err
	}
	hash, err := user.Hash(ctx, password)
	if err != nil {
		return "", err
	}
	opened := session{UserID: user.ID, PasswordHash: hash}
	var memberships []membership
	err = s.db.AcrossTenants(ctx, func(tx *postgres.Tx) (err error) {
		memberships, err = opened.loadMemberships(ctx, tx)
		return err
	})
	if err != nil {
		return "", err
	}

	wrongPassword := len(memberships) == 0
	if err := s.throttle(ctx, wrongPassword, signInCounters(source, user.Email)...); err != nil {
		return "", err
	}
	if wrongPassword {
		return "", errWrongCredentials
	}

	// Ids sort by the time of their creation.
	oldest := slices.MinFunc(memberships, func(a, b membership) int { return ids.Compare(a.ID, b.ID) })
	opened.ActiveTenantID = oldest.TenantID
	return s.create(ctx, opened)
}

// acceptLink sets the password of a link's member, and returns the secret of a new session in their tenant.
func (s sessionStore) acceptLink(ctx context.Context, link, password string) (string, error) {
	member, err := access.FindLink(ctx, s.db, link)
	if err != nil {
		return "", err
	}
	user, err := s.findUser(ctx, member.Email)
	if err != nil {
		return "", err
	}
	hash, err := s.hashNewPassword(ctx, user, password)
	if err != nil {
		return "", err
	}
	err = s.db.InTenant(ctx, member.TenantID, func(tx *postgres.Tx) error {
		return access.UseLink(ctx, tx, link, hash)
	})
	if err != nil {
		return "", err
	}
	return s.create(ctx, session{UserID: user.ID, PasswordHash: hash, ActiveTenantID: member.TenantID})
}

// replacePassword changes every membership that has the old password, and keeps only one of its sessions.
const replacePassword = `
	UPDATE memberships
	SET password_hash = ?new_hash
	WHERE user_id = ?user_id AND password_hash = ?old_hash;

	DELETE FROM sessions
	WHERE user_id = ?user_id AND password_hash = ?old_hash AND secret_hash <> ?kept_session;

	UPDATE sessions
	SET password_hash = ?new_hash
	WHERE secret_hash = ?kept_session`

// changePassword changes the password in every tenant of the session, and ends the user's other sessions there.
func (s sessionStore) changePassword(ctx context.Context, secret, oldPassword, newPassword string) error {
	live, err := s.find(ctx, secret)
	if err != nil {
		return err
	}
	user, err := s.findUser(ctx, live.active.Email)
	if err != nil {
		return err
	}
	// This comes first, so that its throttle also limits guesses at the old password.
	newHash, err := s.hashNewPassword(ctx, user, newPassword)
	if err != nil {
		return err
	}
	oldHash, err := user.Hash(ctx, oldPassword)
	if err != nil {
		return err
	}
	if !bytes.Equal(oldHash, live.active.PasswordHash) {
		return fault.Forbidden.Errorf("the current password is wrong")
	}

	err = s.db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		_, err := tx.ExecContext(ctx, replacePassword, postgres.Args{
			"user_id":      user.ID,
			"old_hash":     oldHash,
			"new_hash":     newHash,
			"kept_session": ids.HashSecret(secret),
		})
		return err
	})
	if err != nil {
		return fmt.Errorf("replace the password: %w", err)
	}
	return nil
}

// hashNewPassword checks and hashes a password that the user has chosen. That counts as a guess, because whoever sets
// a password learns whether the address has the same one in another tenant.
func (s sessionStore) hashNewPassword(ctx context.Context, user access.User, password string) ([]byte, error) {
	if err := user.CheckNewPassword(password); err != nil {
		return nil, err
	}
	const isGuess = true
	if err := s.throttle(ctx, isGuess, newPasswordCounter(user.Email)); err != nil {
		return nil, err
	}
	return user.Hash(ctx, password)
}

func (s sessionStore) findUser(ctx context.Context, email string) (user access.User, err error) {
	err = s.db.AcrossTenants(ctx, func(tx *postgres.Tx) (err error) {
		user, err = access.FindUser(ctx, tx, email)
		return err
	})
	return user, err
}
