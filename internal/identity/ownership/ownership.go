// Package ownership decides who keeps a value that only one person can own at a time. There are two such values:
//
//   - A document belongs to whoever gave it first. See [DisputedDocuments].
//   - A phone or an e-mail that was proved by use belongs to whoever used it last. See [EndedBindings].
//
// Both rules are pure functions. Package people loads their input and stores their result.
package ownership

import (
	"cmp"
	"slices"
	"time"

	"github.com/google/uuid"

	"cortex/internal/platform/ids"
)

// Claim is one person's claim to one value, however many times they have given it.
type Claim struct {
	PersonID  uuid.UUID
	ValueHash []byte
	// Country tells apart two documents that have the same number.
	Country string
	// IsDocument is false for a contact that was proved by use.
	IsDocument bool
	// FirstAttributeID is the first row that stored the value for this person. Ids are in order of time.
	FirstAttributeID uuid.UUID
	LastUsedAt       time.Time
}

// DisputedDocuments returns the claims to a document that somebody else owns.
//
// changed are the people whose values have just moved. A holder who is not among them keeps the document, since it was
// theirs before the change. Among the changed, whoever gave it first keeps it.
func DisputedDocuments(claims []Claim, changed []uuid.UUID) []Claim {
	isChanged := func(claim Claim) bool { return slices.Contains(changed, claim.PersonID) }
	givenFirst := func(a, b Claim) int { return ids.Compare(a.FirstAttributeID, b.FirstAttributeID) }

	var disputed []Claim
	for _, rivals := range groupByValue(claims) {
		if !rivals[0].IsDocument {
			continue
		}
		eligible := slices.DeleteFunc(slices.Clone(rivals), isChanged)
		if len(eligible) == 0 {
			eligible = rivals
		}
		owner := slices.MinFunc(eligible, givenFirst)
		for _, claim := range rivals {
			if claim.PersonID != owner.PersonID && isChanged(claim) {
				disputed = append(disputed, claim)
			}
		}
	}
	return disputed
}

// EndedBinding is a contact that has passed from a person to somebody else.
type EndedBinding struct {
	Claim

	// EndedAt is when the next owner last used it.
	EndedAt time.Time
}

// EndedBindings returns the claims to a contact that somebody else has used since. Phone numbers change hands, so
// only the last user is still bound to one.
func EndedBindings(claims []Claim) []EndedBinding {
	lastUserFirst := func(a, b Claim) int {
		return cmp.Or(b.LastUsedAt.Compare(a.LastUsedAt), ids.Compare(b.PersonID, a.PersonID))
	}

	var ended []EndedBinding
	for _, users := range groupByValue(claims) {
		if users[0].IsDocument {
			continue
		}
		slices.SortFunc(users, lastUserFirst)
		for i := 1; i < len(users); i++ {
			ended = append(ended, EndedBinding{Claim: users[i], EndedAt: users[i-1].LastUsedAt})
		}
	}
	return ended
}

// groupByValue returns the claims to each value. The groups are in the order of their first claims.
func groupByValue(claims []Claim) [][]Claim {
	type value struct{ hash, country string }
	positions := map[value]int{}

	var groups [][]Claim
	for _, claim := range claims {
		key := value{hash: string(claim.ValueHash), country: claim.Country}
		position, seen := positions[key]
		if !seen {
			position = len(groups)
			positions[key] = position
			groups = append(groups, nil)
		}
		groups[position] = append(groups[position], claim)
	}
	return groups
}
