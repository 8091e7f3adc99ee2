// Package matching decides who is the same person. Every decision is a pure function of a profile, the profiles that
// are like it, and the weights.
//
// Begin with [Matcher.Decide], which says whose a new submission is. It calls [Matcher.Choose] to pick among people,
// which calls [Matcher.Weigh] to compare two. [Assess] ranks a pair that has been queued.
//
// The two mistakes are not equal. A wrong join shows one person's data to another, and undoing it does not take that
// back. A wrong split is only a nuisance. So when the matcher is not sure, it keeps people apart and asks for a review.
package matching

import (
	"slices"
	"time"

	"github.com/google/uuid"

	"cortex/internal/identity/names"
	"cortex/internal/shared/sealing"
)

// Matcher is all that a decision depends on besides the profiles.
type Matcher struct {
	Weights Weights
	Now     time.Time
	// Reach says, by a contact's hash, who has given it. It leaves out the person being matched, if there is one.
	Reach map[string]Reach
	// RareWords are words of the subject's names that few of the tenant's people have. See [IsNamesake].
	RareWords map[string]bool
}

// Choice is whom a profile belongs with.
type Choice struct {
	// Match is the one candidate who is certainly the same person. Its Person is zero if there is none.
	Match Evidence
	// ToReview are the other candidates that an operator should look at, strongest first.
	ToReview []Evidence
	// Rivals are two people who fit equally well and cannot both be right. It is nil if an operator has already told
	// them apart.
	Rivals []uuid.UUID
}

// HasMatch reports whether a candidate is certainly the same person.
func (c Choice) HasMatch() bool { return c.Match.Person != uuid.Nil }

// alwaysReviewed are the signals that no setting keeps out of the merge queue.
var alwaysReviewed = []Signal{SharedContact, DisputedDocument, DocumentFromElsewhere}

// Choose compares whole people, so no chain of partial likenesses gets round a veto or a rejection.
func (m Matcher) Choose(subject Profile, candidates []Profile) Choice {
	var choice Choice
	byID := map[uuid.UUID]Profile{}
	for _, candidate := range candidates {
		evidence := m.Weigh(subject, candidate)
		if m.isWorthReview(evidence) && !subject.rejects(candidate) {
			choice.ToReview = append(choice.ToReview, evidence)
			byID[candidate.ID] = candidate
		}
	}
	slices.SortStableFunc(choice.ToReview, Evidence.compare)

	var joinable []Evidence
	for _, evidence := range choice.ToReview {
		if m.canJoin(subject, byID[evidence.Person], evidence, candidates) {
			joinable = append(joinable, evidence)
		}
	}
	if len(joinable) == 0 {
		return choice
	}
	if first, second, found := findRivals(joinable, byID); found {
		if !first.rejects(second) {
			choice.Rivals = []uuid.UUID{first.ID, second.ID}
		}
		return choice
	}

	choice.Match = joinable[0]
	choice.ToReview = slices.DeleteFunc(choice.ToReview, func(evidence Evidence) bool {
		return evidence.Person == choice.Match.Person
	})
	return choice
}

func (m Matcher) isWorthReview(evidence Evidence) bool {
	if evidence.Signal == NoSignal {
		return false
	}
	return evidence.Confidence >= m.Weights[Suspicion] || slices.Contains(alwaysReviewed, evidence.Signal)
}

// canJoin reports whether the evidence is enough to make the subject and a candidate one, with no operator.
func (m Matcher) canJoin(subject, candidate Profile, evidence Evidence, others []Profile) bool {
	if evidence.Confidence < m.Weights[Threshold] {
		return false
	}
	// A verified signal outweighs a submission's name, but never merges two people whose names conflict.
	isStoredPerson := subject.ID != uuid.Nil
	if isStoredPerson && evidence.Names == names.Conflict {
		return false
	}
	return !subject.Vetoes(candidate) && !m.isContested(subject, candidate, evidence, others)
}

// isContested reports whether the candidate fits, at least as well, somebody who cannot be the subject.
// A Maria Lima who stands alone between two sisters must not go to whichever of them writes next.
func (m Matcher) isContested(subject, candidate Profile, evidence Evidence, others []Profile) bool {
	return slices.ContainsFunc(others, func(rival Profile) bool {
		if rival.ID == candidate.ID || !subject.Excludes(rival) || candidate.Excludes(rival) {
			return false
		}
		return m.Weigh(candidate, rival).compare(evidence) <= 0
	})
}

// findRivals returns two people who tie for the strongest evidence and cannot be one. joinable is strongest first.
func findRivals(joinable []Evidence, byID map[uuid.UUID]Profile) (first, second Profile, found bool) {
	var tied []Profile
	for _, evidence := range joinable {
		if evidence.compare(joinable[0]) == 0 {
			tied = append(tied, byID[evidence.Person])
		}
	}
	for i, one := range tied {
		for _, other := range tied[i+1:] {
			if one.Excludes(other) {
				return one, other, true
			}
		}
	}
	return Profile{}, Profile{}, false
}

// Decision is what to do with a new submission.
type Decision struct {
	// Evidence is for the person whom it joins or, if it joins nobody, the strongest that fell short.
	Evidence
	Joins bool
	// Disputed are the traits to store without letting them count.
	Disputed []Trait
}

// Decide says whose a submission is. The person of the repeat, if it has one, must be among the candidates.
func (m Matcher) Decide(submission Profile, repeat Repeat, candidates []Profile) Decision {
	m = m.WithHolders(submission, candidates)

	// A document that is plainly somebody else's must not veto the submission's real person.
	trusted := submission.withDisputed(func(claim Claim) bool {
		return submission.contradicts(claim.Trait) || isSomebodyElsesDocument(claim, submission, candidates)
	})
	choice := m.Choose(trusted, candidates)

	var decision Decision
	switch {
	case m.repeatJoins(submission, repeat, candidates):
		decision.Evidence = Evidence{Person: repeat.Person, Signal: ExactRepeat, Confidence: 1}
		decision.Joins = true
	case choice.HasMatch():
		decision.Evidence = choice.Match
		decision.Joins = true
	case len(choice.ToReview) > 0:
		decision.Evidence = choice.ToReview[0]
	default:
		decision.Evidence = Evidence{Signal: NoSignal}
	}

	for _, claim := range submission.Claims {
		if submission.contradicts(claim.Trait) || decision.disputes(claim, candidates) {
			decision.Disputed = append(decision.Disputed, claim.Trait)
		}
	}
	return decision
}

// isSomebodyElsesDocument reports whether a document is held by a candidate who cannot have sent the submission.
func isSomebodyElsesDocument(claim Claim, submission Profile, candidates []Profile) bool {
	if !claim.IsDocument() {
		return false
	}
	return slices.ContainsFunc(candidates, func(holder Profile) bool {
		if !holder.holds(claim.Trait) {
			return false
		}
		// A document that a payment has verified outweighs the name that came with it.
		hasOtherName := claim.Mode != sealing.VerifiedTransaction && submission.compareNames(holder) == names.Conflict
		return hasOtherName || submission.Vetoes(holder)
	})
}

// disputes reports whether a claim contradicts the person whom the submission joins, or is anybody else's document.
func (d Decision) disputes(claim Claim, candidates []Profile) bool {
	return slices.ContainsFunc(candidates, func(other Profile) bool {
		if d.Joins && other.ID == d.Person {
			return other.contradicts(claim.Trait)
		}
		return claim.IsDocument() && other.holds(claim.Trait)
	})
}
