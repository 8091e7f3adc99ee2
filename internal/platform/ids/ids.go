// Package ids mints identifiers and secrets.
package ids

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
)

// New returns a UUIDv7. Within a process, each is greater than the one before.
func New() uuid.UUID { return uuid.Must(uuid.NewV7()) }

// Series is a run of ids that all take the place in the order of [New] at which the series was made.
type Series struct {
	id    uuid.UUID
	count uint32
}

// NewSeries reserves a place in the order, for ids that are needed later or in another goroutine.
func NewSeries() *Series { return &Series{id: New()} }

// Next returns an id that is greater than the series' earlier ones. It counts in the last of the random bytes.
func (s *Series) Next() uuid.UUID {
	s.count++
	binary.BigEndian.PutUint32(s.id[12:], s.count)
	return s.id
}

// JustBefore returns an id that takes the place of one from [New] or a [Series] in their order. It comes before that
// id and its whole series, and after every earlier one. It counts down in random bytes that a series leaves alone.
func JustBefore(id uuid.UUID) uuid.UUID {
	binary.BigEndian.PutUint32(id[8:], binary.BigEndian.Uint32(id[8:])-1)
	return id
}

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

var written = regexp.MustCompile(`[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`)

// FindAll returns each id that is written in a text.
func FindAll(text []byte) (found []uuid.UUID) {
	for _, id := range written.FindAll(text, -1) {
		found = append(found, uuid.Must(uuid.ParseBytes(id)))
	}
	return found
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
