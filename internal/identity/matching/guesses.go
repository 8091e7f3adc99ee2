package matching

import (
	"slices"

	"github.com/google/uuid"

	"cortex/internal/shared/pii"
	"cortex/internal/shared/sealing"
)

// Submission is one of a person's submissions.
type Submission struct {
	// Profile is what it says on its own.
	Profile Profile
	// Fingerprint is equal for two submissions with the same values.
	Fingerprint string
	Lead        uuid.UUID
	// Confirmed means that an operator has said that it is this person's.
	Confirmed bool
}

// Guess is some submissions that surely have one sender, who may be any holder of a shared contact.
type Guess struct {
	// Submissions are positions in the list that was given to [Matcher.Guesses].
	Submissions []int
	// On is the kind of the shared contact.
	On pii.Kind
}

// Guesses finds, among one person's submissions, those that have no full name and that nothing but a shared contact
// ties to the rest. The submissions come oldest first, and shared is the result of [Profile.SharedContacts].
//
// It does not depend on which submission joined which, nor on the weights, so neither the order of arrival nor a
// change of the weights alters the result. At least one submission always stays with the person.
func (m Matcher) Guesses(submissions []Submission, shared map[string]bool) []Guess {
	groups := groupBySender(submissions, shared)
	core := groups[coreOf(submissions)]

	var guesses []Guess
	position := map[int]int{} // The position of each group in guesses.
	for i, submission := range submissions {
		group := groups[i]
		if group == core {
			continue
		}
		if _, seen := position[group]; !seen {
			position[group] = len(guesses)
			guesses = append(guesses, Guess{})
		}
		guess := &guesses[position[group]]
		guess.Submissions = append(guess.Submissions, i)
		for _, claim := range submission.Profile.Claims {
			if shared[claim.Hash] && guess.On != pii.Email {
				guess.On = claim.Kind
			}
		}
	}
	// A group with no shared contact was joined on something else, and is no guess.
	guesses = slices.DeleteFunc(guesses, func(guess Guess) bool { return guess.On == "" })

	room := m.roomForHolders(shared)
	if slices.ContainsFunc(submissions, Submission.IsCertain) {
		room = max(room, 1) // However many hold the contact, no guess stays with somebody who is known.
	}
	return combineSurplus(guesses, room)
}

// roomForHolders is how many more people the contacts can have, while still leaving room for a real holder. With no
// such bound, one form sent from many browsers would make a [Crowd] of a family, and its e-mail would match nobody.
func (m Matcher) roomForHolders(shared map[string]bool) int {
	room := Crowd - 2
	for hash := range shared {
		room = min(room, Crowd-2-m.Reach[hash].People)
	}
	return max(room, 0)
}

// combineSurplus returns at most room guesses. The last of them takes the submissions of any that do not fit.
func combineSurplus(guesses []Guess, room int) []Guess {
	if room == 0 {
		return nil
	}
	if len(guesses) <= room {
		return guesses
	}
	last := &guesses[room-1]
	for _, surplus := range guesses[room:] {
		last.Submissions = append(last.Submissions, surplus.Submissions...)
	}
	return guesses[:room]
}

// coreOf returns the position of the submission that best says who the person is.
func coreOf(submissions []Submission) int {
	if i := slices.IndexFunc(submissions, Submission.IsCertain); i >= 0 {
		return i
	}
	named := slices.IndexFunc(submissions, func(s Submission) bool { return len(s.Profile.Names) > 0 })
	return max(named, 0)
}

// IsCertain reports whether the submission stays with its person whoever else turns out to hold its contacts.
func (s Submission) IsCertain() bool { return s.Confirmed || s.Profile.HasFullName() }

// tie is something that shows two submissions that both have it to come from one sender.
type tie struct{ kind, value string }

func (s Submission) ties(shared map[string]bool) []tie {
	ties := []tie{{kind: "repeat from one browser", value: s.Lead.String() + s.Fingerprint}}
	if s.IsCertain() {
		ties = append(ties, tie{kind: "certain"})
	}
	for _, claim := range s.Profile.Claims {
		if claim.IsDocument() {
			ties = append(ties, tie{kind: "repeat with a document", value: s.Fingerprint})
		}
		if claim.IsDocument() && !claim.Disputed {
			ties = append(ties, tie{kind: "document", value: claim.Country + claim.Hash})
		}
		if claim.IsContact() && claim.Mode == sealing.VerifiedPossession {
			ties = append(ties, tie{kind: "used contact", value: claim.Hash})
		}
		canJoin := claim.Kind == pii.Email || (claim.Kind == pii.Phone && claim.verified())
		if canJoin && !shared[claim.Hash] {
			ties = append(ties, tie{kind: "contact with one holder", value: claim.Hash})
		}
	}
	return ties
}

// groupBySender returns a number for each submission, which is equal for those that a chain of ties connects.
func groupBySender(submissions []Submission, shared map[string]bool) []int {
	// This is a union-find: each submission points at another of its group, or at itself.
	parent := make([]int, len(submissions))
	root := func(i int) int {
		for parent[i] != i {
			parent[i] = parent[parent[i]]
			i = parent[i]
		}
		return i
	}

	firstWith := map[tie]int{}
	for i, submission := range submissions {
		parent[i] = i
		for _, tie := range submission.ties(shared) {
			if first, seen := firstWith[tie]; seen {
				parent[root(i)] = root(first)
			} else {
				firstWith[tie] = i
			}
		}
	}

	groups := make([]int, len(submissions))
	for i := range groups {
		groups[i] = root(i)
	}
	return groups
}

// GuessEvidence returns the evidence under which a guess is queued with the person whom it leaves.
func (m Matcher) GuessEvidence(guess Guess) Evidence {
	weight := EmailWeak
	if guess.On != pii.Email {
		weight = PhoneVerifiedOnceWeak
	}
	return Evidence{Signal: SharedContact, Confidence: m.Weights[weight], On: guess.On}
}
