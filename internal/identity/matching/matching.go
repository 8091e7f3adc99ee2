// Package matching decides who is the same person. It is a pure function of a
// profile, its candidates and the weights.
//
// The two mistakes are not equal. A wrong join shows one person's data to
// another, and undoing it does not take that back; a wrong split is a nuisance.
// So in doubt, it splits, and says what the doubt was.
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
	// Reach is by a contact's hash. It leaves out the person being matched, if there is one.
	Reach map[string]Reach
}

// Choice is whom a profile belongs with.
type Choice struct {
	// Match is the one candidate that is beyond doubt. Its Person is zero if there is none.
	Match Evidence
	// Doubts are the other candidates that a person should look at, strongest first.
	Doubts []Evidence
	// Rivals are two people who fit equally well and cannot both be right, unless an operator has already parted them.
	Rivals []uuid.UUID
}

// alwaysQueued are the doubts that no setting hides.
var alwaysQueued = []Signal{SharedContact, DisputedDocument, DocumentFromElsewhere}

// Choose compares whole people, so no chain of partial likenesses gets round a veto or a rejection.
func (m Matcher) Choose(subject Profile, candidates []Profile) Choice {
	var (
		choice Choice
		strong []Evidence
		byID   = map[uuid.UUID]Profile{}
	)
	for _, candidate := range candidates {
		evidence := m.Weigh(subject, candidate)
		worthALook := evidence.Confidence >= m.Weights[Suspicion] || slices.Contains(alwaysQueued, evidence.Signal)
		if subject.rejects(candidate) || !worthALook || evidence.Signal == NoSignal {
			continue
		}
		choice.Doubts, byID[candidate.ID] = append(choice.Doubts, evidence), candidate
	}
	slices.SortStableFunc(choice.Doubts, Evidence.compare)
	for _, evidence := range choice.Doubts {
		// A verified signal outweighs a submission's name, but never merges two people whose names conflict.
		conflict := subject.ID != uuid.Nil && evidence.Names == names.Conflict
		candidate := byID[evidence.Person]
		if evidence.Confidence >= m.Weights[Threshold] && !conflict && !subject.Vetoes(candidate) &&
			!m.contested(subject, candidate, evidence, candidates) {
			strong = append(strong, evidence)
		}
	}
	if len(strong) == 0 {
		return choice
	}

	for i, a := range strong {
		for _, b := range strong[i+1:] {
			if first, second := byID[a.Person], byID[b.Person]; b.compare(strong[0]) == 0 && first.Excludes(second) {
				if !first.rejects(second) {
					choice.Rivals = []uuid.UUID{a.Person, b.Person}
				}
				return choice
			}
		}
	}
	choice.Match = strong[0]
	choice.Doubts = slices.DeleteFunc(choice.Doubts, func(e Evidence) bool { return e.Person == choice.Match.Person })
	return choice
}

// contested reports whether the candidate fits, at least as well, somebody who cannot be the subject.
// A Maria Lima who stands alone between two sisters must not go to whichever of them writes next.
func (m Matcher) contested(subject, candidate Profile, evidence Evidence, others []Profile) bool {
	return slices.ContainsFunc(others, func(rival Profile) bool {
		return rival.ID != candidate.ID && subject.Excludes(rival) && !candidate.Excludes(rival) &&
			m.Weigh(candidate, rival).compare(evidence) <= 0
	})
}

// Decision is what to do with a new submission.
type Decision struct {
	// Evidence is for the person whom it joins or, if it joins nobody, the strongest that fell short.
	Evidence
	Joins bool
	// Disputed are the traits to store without letting them count.
	Disputed []Trait
}

// Decide places a submission. The person of the repeat, if it has one, must be among the candidates.
func (m Matcher) Decide(submission Profile, repeat Repeat, candidates []Profile) Decision {
	m = m.WithHolders(submission, candidates)

	// A document that is plainly somebody else's must not veto the submission's real person.
	trusted := submission.disputing(func(c Claim) bool {
		return submission.contradicts(c.Trait) ||
			c.IsDocument() && slices.ContainsFunc(candidates, func(holder Profile) bool {
				misnamed := c.Mode != sealing.VerifiedTransaction && submission.compareNames(holder) == names.Conflict
				return holder.holds(c.Trait) && (misnamed || submission.Vetoes(holder))
			})
	})

	decision := Decision{Evidence: Evidence{Signal: NoSignal}}
	switch choice := m.Choose(trusted, candidates); {
	case m.repeatJoins(submission, repeat, candidates):
		decision = Decision{Evidence: Evidence{Person: repeat.Person, Signal: ExactRepeat, Confidence: 1}, Joins: true}
	case choice.Match.Person != uuid.Nil:
		decision = Decision{Evidence: choice.Match, Joins: true}
	case len(choice.Doubts) > 0:
		decision.Evidence = choice.Doubts[0]
	}

	for _, claim := range submission.Claims {
		if submission.contradicts(claim.Trait) || slices.ContainsFunc(candidates, func(other Profile) bool {
			if decision.Joins && other.ID == decision.Person {
				return other.contradicts(claim.Trait)
			}
			return claim.IsDocument() && other.holds(claim.Trait)
		}) {
			decision.Disputed = append(decision.Disputed, claim.Trait)
		}
	}
	return decision
}
