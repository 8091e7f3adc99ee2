// Package contributors records who sent a text that is stored apart from the sender's own rows, such as a
// campaign in the daily totals or a page in a key's list. An erasure uses it to tell a text that was one person's
// alone from a text that others sent too, even after the sessions that carried the text have expired.
package contributors

import (
	"slices"

	"github.com/google/uuid"
)

// Max is how many contributors are remembered for one text. A text with more is common.
const Max = 50

// Set holds the ids of the leads and submissions that sent a text. Its methods never change the receiver.
//
// A set that holds the nil UUID is common: the text belongs to no one person, so no erasure removes it.
type Set []uuid.UUID

// Common returns the set of a text that belongs to no one person.
func Common() Set { return Set{uuid.Nil} }

// IsCommon reports whether the text belongs to no one person.
func (s Set) IsCommon() bool { return slices.Contains(s, uuid.Nil) }

// Covers reports whether adding the id would change nothing. The nil UUID is an unknown sender, and is never added.
func (s Set) Covers(id uuid.UUID) bool {
	return id == uuid.Nil || s.IsCommon() || slices.Contains(s, id)
}

// With returns the set with one more contributor.
func (s Set) With(id uuid.UUID) Set {
	if s.Covers(id) {
		return s
	}
	if len(s) >= Max {
		return Common()
	}
	return append(slices.Clip(s), id)
}

// Union returns the contributors of both sets.
func (s Set) Union(other Set) Set {
	if other.IsCommon() {
		return Common()
	}
	for _, id := range other {
		s = s.With(id)
	}
	return s
}

// Without returns the set without some contributors. A common set stays common.
func (s Set) Without(ids ...uuid.UUID) Set {
	left := Set{}
	for _, id := range s {
		if id == uuid.Nil || !slices.Contains(ids, id) {
			left = append(left, id)
		}
	}
	return left
}
