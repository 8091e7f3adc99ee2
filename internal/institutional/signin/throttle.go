package signin

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"

	"cortex/internal/platform/fault"
	"cortex/internal/platform/postgres"
)

// These are the limits on wrong passwords within one window. A source is a network address, and an address is an
// e-mail address, whether or not it has an account.
const (
	guessWindow = 5 * time.Minute
	// maxGuesses is what one source may try at one address.
	maxGuesses = 10
	// maxSourceGuesses leaves room for the typing mistakes of an office behind one NAT.
	maxSourceGuesses = 100
	// maxAddressGuesses bounds a guesser with many sources, and takes ten of them to reach.
	maxAddressGuesses = 100
)

var errThrottled = fault.LimitExceeded.Errorf("too many attempts: try again in %.0f minutes", guessWindow.Minutes())

// counter names one count of guesses, and its limit. Only a keyed hash of the name is stored.
type counter struct {
	name  string
	limit int
}

// signInCounters returns those that a sign-in counts against. Their order is fixed, so two attempts cannot deadlock.
func signInCounters(source, email string) []counter {
	return []counter{
		{name: fmt.Sprintf("sign in from %q", source), limit: maxSourceGuesses},
		{name: fmt.Sprintf("sign in from %q as %q", source, email), limit: maxGuesses},
		{name: fmt.Sprintf("sign in as %q", email), limit: maxAddressGuesses},
	}
}

// newPasswordCounter is separate from the sign-in counters, so that a stranger's guesses cannot block a reset.
func newPasswordCounter(email string) counter {
	return counter{name: "set password " + email, limit: maxGuesses}
}

// guessCount is the state of a counter.
type guessCount struct {
	Failures  int
	ExpiresAt time.Time
}

// afterAttempt returns the count after one more attempt, or errThrottled if the count is already at its limit.
//
// The window begins with the first guess. A right password is refused too once the count is full, and it does not
// clear the count, because it may be the guesser's own password in another tenant.
func (c guessCount) afterAttempt(isGuess bool, limit int, now time.Time) (guessCount, error) {
	if c.Failures == 0 || !c.ExpiresAt.After(now) {
		c = guessCount{ExpiresAt: now.Add(guessWindow)}
	}
	if c.Failures >= limit {
		return c, errThrottled
	}
	if isGuess {
		c.Failures++
	}
	return c, nil
}

// throttle records an attempt in every counter, or returns errThrottled if one of them is full. A refused attempt is
// recorded in none, so one source cannot fill an address's counter.
//
// Callers check the password first and throttle afterwards, so that parallel guesses learn nothing past the limit.
func (s sessionStore) throttle(ctx context.Context, isGuess bool, counters ...counter) error {
	return s.db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		for _, counter := range counters {
			if err := s.recordAttempt(ctx, tx, counter, isGuess); err != nil {
				return err
			}
		}
		return nil
	})
}

// lockCounter returns a counter's row, which it creates if need be, and the database's time.
// The update changes nothing: it is there to lock a row that exists.
const lockCounter = `
	INSERT INTO sign_in_attempts AS attempts (counter_hash, failures, expires_at)
	VALUES (?, 0, now())
	ON CONFLICT (counter_hash) DO UPDATE SET failures = attempts.failures
	RETURNING failures, expires_at, now()`

const updateCounter = `
	UPDATE sign_in_attempts
	SET failures = ?failures, expires_at = ?expires_at
	WHERE counter_hash = ?counter_hash`

func (s sessionStore) recordAttempt(ctx context.Context, tx *postgres.Tx, counter counter, isGuess bool) error {
	hash := s.hasher.Hash(uuid.Nil, "counter", counter.name)
	var count guessCount
	var now time.Time
	if err := tx.NewRaw(lockCounter, hash).Scan(ctx, &count.Failures, &count.ExpiresAt, &now); err != nil {
		return fmt.Errorf("lock a guess counter: %w", err)
	}
	count, err := count.afterAttempt(isGuess, counter.limit, now)
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, updateCounter, postgres.Args{
		"counter_hash": hash,
		"failures":     count.Failures,
		"expires_at":   count.ExpiresAt,
	})
	if err != nil {
		return fmt.Errorf("update a guess counter: %w", err)
	}
	return nil
}
