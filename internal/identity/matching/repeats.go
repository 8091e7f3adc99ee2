package matching

import (
	"slices"

	"github.com/google/uuid"

	"cortex/internal/shared/pii"
)

// Repeat is an earlier submission with exactly the same values.
type Repeat struct {
	// Person is its sender, or zero if there is no such submission.
	Person      uuid.UUID
	SameBrowser bool
}

// repeatJoins reports whether the submission belongs with the sender of the one that it repeats. That takes something
// that could tell people apart: from another browser, a name and a phone may be a namesake's, and an e-mail without a
// full name may come from any of its holders.
func (m Matcher) repeatJoins(submission Profile, repeat Repeat, candidates []Profile) bool {
	isEmpty := len(submission.Claims) == 0 && len(submission.Names) == 0
	if repeat.Person == uuid.Nil || isEmpty {
		return false
	}
	if slices.ContainsFunc(submission.Claims, Claim.IsDocument) {
		return true
	}
	hasFullName := submission.HasFullName()
	if repeat.SameBrowser {
		return hasFullName || !anotherHolderUsedBrowser(submission, repeat.Person, candidates)
	}
	return slices.ContainsFunc(submission.Claims, func(c Claim) bool {
		return c.Kind == pii.Email && (hasFullName || m.Reach[c.Hash].People <= 1)
	})
}

// anotherHolderUsedBrowser reports whether somebody who cannot be the sender has both a contact of the submission and
// its browser.
func anotherHolderUsedBrowser(submission Profile, sender uuid.UUID, candidates []Profile) bool {
	i := slices.IndexFunc(candidates, func(p Profile) bool { return p.ID == sender })
	if i < 0 {
		return false
	}
	return slices.ContainsFunc(candidates, func(other Profile) bool {
		return other.ID != sender &&
			other.sharesBrowserWith(submission) &&
			other.sharesContactWith(submission) &&
			other.Excludes(candidates[i])
	})
}
