package matching

import (
	"slices"

	"cortex/internal/identity/names"
	"cortex/internal/shared/pii"
)

// MaxNamesWithRareWord is how many of a tenant's stored names may have a word that is still rare. Two strangers with
// such a word seldom share a birth date too, however many people the tenant has.
const MaxNamesWithRareWord = 20

// MaxNamesWithBirthDate is how many stored names may have one word and one birth date, and still be searched for a
// namesake. More than that are a crowd, such as the Silvas of a file that gives everybody the same date.
const MaxNamesWithBirthDate = 200

// IsNamesake reports whether two people with one birth date have names close enough to be queued. Most people who share
// a birth date and one word of a name do not, unless that word is rare.
func IsNamesake(resemblance names.Resemblance, rareWords map[string]bool) bool {
	return resemblance.Likeness >= names.Mistyped || rareWords[resemblance.OnlyWord]
}

// isNearMiss reports whether two profiles have one birth date, and names that are close although they do not agree.
func (m Matcher) isNearMiss(subject, other Profile) bool {
	return subject.sharesBirthDateWith(other) && IsNamesake(subject.resemblanceTo(other), m.RareWords)
}

// nearMissConfidence is the least that queues a pair, unless the tenant does without namesakes altogether.
func (m Matcher) nearMissConfidence() float64 {
	return min(m.Weights[SameNameAndBirth], m.Weights[Suspicion])
}

func (p Profile) resemblanceTo(other Profile) names.Resemblance {
	return names.Resemble(names.Parse(p.Names...), names.Parse(other.Names...))
}

func (p Profile) sharesBirthDateWith(other Profile) bool {
	return slices.ContainsFunc(p.Claims, func(c Claim) bool {
		return c.Kind == pii.BirthDate && !c.Disputed && other.holds(c.Trait)
	})
}
