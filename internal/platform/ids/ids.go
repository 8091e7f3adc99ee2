// Package ids mints identifiers and secrets.
package ids

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
)

// New returns a UUIDv7. Within a process, each is greater than the one before.
func New() uuid.UUID { return uuid.Must(uuid.NewV7()) }

// Time returns when an id from [New] was minted, to the millisecond.
func Time(id uuid.UUID) time.Time { return time.Unix(id.Time().UnixTime()) }

// NewSecret returns 128 random bits as text, after a prefix that tells people
// and secret scanners what it is.
func NewSecret(prefix string) string { return prefix + strings.ToLower(rand.Text()) }

// HashSecret returns what to store in place of a secret from [NewSecret], which
// is too random to need a salt or a slow hash.
func HashSecret(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

// Compare orders ids as PostgreSQL does.
func Compare(a, b uuid.UUID) int { return bytes.Compare(a[:], b[:]) }

// Distinct returns each of the ids once, in order.
func Distinct(all []uuid.UUID) []uuid.UUID {
	return slices.Compact(slices.SortedFunc(slices.Values(all), Compare))
}

// Union returns each id of the lists once, in order. It is never nil, which a statement would take for NULL.
func Union(lists ...[]uuid.UUID) []uuid.UUID {
	return append([]uuid.UUID{}, Distinct(slices.Concat(lists...))...)
}
