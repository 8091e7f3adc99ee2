package access

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/sync/semaphore"
	"golang.org/x/text/unicode/norm"

	"cortex/internal/platform/fault"
)

const (
	minPasswordLength = 10
	// digitsInOrder holds every run of ten digits in order, such as 1234567890.
	digitsInOrder = "01234567890123456789"
)

// These are OWASP's minimum parameters for Argon2id.
const (
	argonPasses    = 2
	argonMemoryKiB = 19 << 10
	argonThreads   = 1
	argonKeyBytes  = 32
)

// hashingSlots bounds the memory that a burst of sign-ins can take.
var hashingSlots = semaphore.NewWeighted(int64(min(runtime.NumCPU(), 4)))

// Hash returns the hash of a password. It takes as long for an unknown address as for one with any number of
// memberships, so its timing does not tell who has an account.
func (u User) Hash(ctx context.Context, password string) ([]byte, error) {
	if err := hashingSlots.Acquire(ctx, 1); err != nil {
		return nil, fmt.Errorf("wait to hash the password: %w", err)
	}
	defer hashingSlots.Release(1)
	// Keyboards differ in how they encode an accented letter.
	normal := []byte(norm.NFC.String(password))
	return argon2.IDKey(normal, u.Salt, argonPasses, argonMemoryKiB, argonThreads, argonKeyBytes), nil
}

// CheckNewPassword refuses a password that is too short or too easy to guess.
func (u User) CheckNewPassword(password string) error {
	if utf8.RuneCountInString(password) < minPasswordLength {
		return fault.BadInput.Errorf("a password has at least %d characters", minPasswordLength)
	}
	first, _ := utf8.DecodeRuneInString(password)
	repeatsOneCharacter := strings.Trim(password, string(first)) == ""
	isDigitsInOrder := strings.Contains(digitsInOrder, password)
	isOwnAddress := normalEmail(password) == u.Email
	if repeatsOneCharacter || isDigitsInOrder || isOwnAddress {
		return fault.BadInput.Errorf("that password is too easy to guess")
	}
	return nil
}
