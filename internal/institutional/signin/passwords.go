package signin

import (
	"bytes"
	"context"
	"slices"

	"cortex/internal/institutional/access"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
)

var errWrongCredentials = fault.Unauthenticated.Errorf("wrong e-mail or password")

// open checks a password, and returns the secret of a new session in the tenant that the user joined first.
func (s sessions) open(ctx context.Context, source, email, password string) (secret string, err error) {
	user, err := s.user(ctx, email)
	if err != nil {
		return "", err
	}
	opened := session{UserID: user.ID}
	if opened.PasswordHash, err = user.Hash(ctx, password); err != nil {
		return "", err
	}
	var seats []seat
	err = s.db.AcrossTenants(ctx, func(tx *postgres.Tx) (err error) {
		seats, err = opened.seats(ctx, tx)
		return err
	})
	if err == nil {
		err = s.throttle(ctx, len(seats) == 0, signInCounters(source, user.Email)...)
	}
	if err != nil {
		return "", err
	}
	if len(seats) == 0 {
		return "", errWrongCredentials
	}
	opened.ActiveTenantID = slices.MinFunc(seats, func(a, b seat) int { return ids.Compare(a.ID, b.ID) }).TenantID
	return s.start(ctx, opened)
}

// accept sets the password of a link's member, and returns the secret of a session in their tenant.
func (s sessions) accept(ctx context.Context, link, password string) (secret string, err error) {
	member, err := access.FindLink(ctx, s.db, link)
	if err != nil {
		return "", err
	}
	user, err := s.user(ctx, member.Email)
	if err != nil {
		return "", err
	}
	hash, err := s.newPassword(ctx, user, password)
	if err != nil {
		return "", err
	}
	if err := s.db.InTenant(
		ctx,
		member.TenantID,
		func(tx *postgres.Tx) error { return access.UseLink(ctx, tx, link, hash) },
	); err != nil {
		return "", err
	}
	return s.start(ctx, session{UserID: user.ID, PasswordHash: hash, ActiveTenantID: member.TenantID})
}

// changePassword changes it in every tenant of the session, which ends the user's other sessions there.
func (s sessions) changePassword(ctx context.Context, secret, current, next string) error {
	active, _, err := s.active(ctx, secret)
	if err != nil {
		return err
	}
	user, err := s.user(ctx, active.Email)
	if err != nil {
		return err
	}
	hash, err := s.newPassword(ctx, user, next)
	if err != nil {
		return err
	}
	proof, err := user.Hash(ctx, current)
	if err != nil {
		return err
	}
	if !bytes.Equal(proof, active.PasswordHash) {
		return fault.Forbidden.Errorf("the current password is wrong")
	}
	return s.db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		_, err := tx.ExecContext(ctx, `
			UPDATE memberships SET password_hash = ?0 WHERE user_id = ?1 AND password_hash = ?2;
			DELETE FROM sessions WHERE user_id = ?1 AND password_hash = ?2 AND secret_hash <> ?3;
			UPDATE sessions SET password_hash = ?0 WHERE secret_hash = ?3`, hash, user.ID, proof, ids.HashSecret(secret))
		return err
	})
}

// newPassword counts as a guess: whoever sets a password learns whether it is also the address's in another tenant.
// The count is its own, so that a stranger's guesses cannot block the way back in.
func (s sessions) newPassword(ctx context.Context, user access.User, password string) ([]byte, error) {
	if err := user.CheckNew(password); err != nil {
		return nil, err
	}
	if err := s.throttle(ctx, true, counter{"set password " + user.Email, maxGuesses}); err != nil {
		return nil, err
	}
	return user.Hash(ctx, password)
}

func (s sessions) user(ctx context.Context, email string) (user access.User, err error) {
	err = s.db.AcrossTenants(ctx, func(tx *postgres.Tx) (err error) {
		user, err = access.FindUser(ctx, tx, email)
		return err
	})
	return user, err
}
