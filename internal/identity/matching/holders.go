package matching

import (
	"maps"
	"slices"
)

// SharedContacts returns the hashes of the person's contacts that have two holders who cannot be one person.
func (p Profile) SharedContacts(others []Profile) map[string]bool {
	everybody := append([]Profile{p}, others...)
	shared := map[string]bool{}
	for _, claim := range p.Claims {
		if claim.IsContact() && hasTwoHolders(claim.Trait, everybody) {
			shared[claim.Hash] = true
		}
	}
	return shared
}

func (p Profile) sharesContactWith(other Profile) bool {
	return slices.ContainsFunc(p.Claims, func(c Claim) bool { return c.IsContact() && other.holds(c.Trait) })
}

// WithHolders returns a matcher that knows which of the subject's contacts have two holders among these people. It is
// for people whom [Matcher.Reach] does not count, such as the erased, or two who are being parted.
func (m Matcher) WithHolders(subject Profile, people []Profile) Matcher {
	reach := map[string]Reach{}
	maps.Copy(reach, m.Reach)
	for _, claim := range subject.Claims {
		known := reach[claim.Hash]
		if claim.IsContact() && known.People <= 1 && hasTwoHolders(claim.Trait, people) {
			known.People = 2
			reach[claim.Hash] = known
		}
	}
	m.Reach = reach
	return m
}

func hasTwoHolders(contact Trait, people []Profile) bool {
	var holders []Profile
	for _, person := range people {
		if !person.holds(contact) {
			continue
		}
		if slices.ContainsFunc(holders, person.Excludes) {
			return true
		}
		holders = append(holders, person)
	}
	return false
}
