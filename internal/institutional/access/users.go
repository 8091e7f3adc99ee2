package access

import (
	"context"
	"database/sql"
	"errors"
	"runtime"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"
	"golang.org/x/crypto/argon2"
	"golang.org/x/sync/semaphore"
	"golang.org/x/text/unicode/norm"

	"cortex/internal/platform/fault"
	"cortex/internal/platform/postgres"
)

const minPasswordLength = 10

// OWASP's minimum for Argon2id.
const (
	argonPasses    = 2
	argonMemoryKiB = 19 << 10
	argonKeyBytes  = 32
)

// hashing bounds the memory that a burst of sign-ins can take.
var hashing = semaphore.NewWeighted(int64(min(runtime.NumCPU(), 4)))

// User is an address, which may be a member of several tenants.
type User struct {
	ID    uuid.UUID
	Email string
	Salt  []byte
}

// normalEmail is the spelling under which an address is stored and found.
func normalEmail(typed string) string { return strings.ToLower(strings.TrimSpace(typed)) }

// FindUser returns a user with no id for an address that nobody has.
func FindUser(ctx context.Context, tx *postgres.Tx, email string) (User, error) {
	user := User{Email: strings.ReplaceAll(normalEmail(email), "\x00", " ")}
	if err := tx.NewSelect().Model(&user).Where("email = ?", user.Email).Scan(ctx); !errors.Is(err, sql.ErrNoRows) {
		return user, err
	}
	return user, nil
}

// Hash takes as long for an unknown address as for one with any number of
// memberships, so its timing does not tell who has an account.
func (u User) Hash(ctx context.Context, password string) ([]byte, error) {
	if err := hashing.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer hashing.Release(1)
	return argon2.IDKey([]byte(norm.NFC.String(password)), u.Salt, argonPasses, argonMemoryKiB, 1, argonKeyBytes), nil
}

// CheckNew refuses a password that is too easy to guess.
func (u User) CheckNew(password string) error {
	switch first, _ := utf8.DecodeRuneInString(password); {
	case utf8.RuneCountInString(password) < minPasswordLength:
		return fault.BadInput.Errorf("a password has at least %d characters", minPasswordLength)
	case normalEmail(password) == u.Email || strings.Trim(password, string(first)) == "" || strings.Contains(strings.Repeat("0123456789", 2), password):
		return fault.BadInput.Errorf("that password is too easy to guess")
	}
	return nil
}
