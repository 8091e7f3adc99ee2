package matching

import (
	"slices"

	"cortex/internal/identity/names"
	"cortex/internal/shared/pii"
)

// PairKind says in which list of the merge queue a pair waits.
type PairKind string

const (
	// SamePerson is a pair that is probably one person, or that only somebody who looks at it can decide.
	SamePerson PairKind = "same_person"
	// Relatives are probably two people who share a family's contact or a parent's document.
	Relatives PairKind = "relatives"
)

// Clue is something that speaks for or against a queued pair being one person.
type Clue string

// The clues. Their values are stored, and shown to operators.
const (
	NamesAgree     Clue = "names_agree"
	NameMistyped   Clue = "name_mistyped"
	NameIncomplete Clue = "name_incomplete"
	OtherSurname   Clue = "other_surname"
	NamesDiffer    Clue = "names_differ"
	SameContact    Clue = "same_contact"
	SameBirthDate  Clue = "same_birth_date"
	OtherBirthDate Clue = "other_birth_date"
	SameDocument   Clue = "same_document"
	OtherDocument  Clue = "other_document"
)

// points are set so that different names outweigh a contact together with either a birth date or a document, which is
// what twins share, or a child and the parent whose CPF they gave. Another document counts for less than another birth
// date, since people give a parent's document but not a parent's birthday.
var points = map[Clue]int{
	NamesAgree:     3,
	NameMistyped:   1,
	NameIncomplete: 0,
	OtherSurname:   -1,
	NamesDiffer:    -5,
	SameContact:    2,
	SameBirthDate:  3,
	OtherBirthDate: -3,
	SameDocument:   3,
	OtherDocument:  -2,
}

var nameClues = map[names.Likeness]Clue{
	names.Alike:        NamesAgree,
	names.Mistyped:     NameMistyped,
	names.Incomplete:   NameIncomplete,
	names.OtherSurname: OtherSurname,
	names.Unlike:       NamesDiffer,
}

// Assessment is how a queued pair looks as a whole. It only sorts the queue, so unlike [Matcher.Weigh] it may add
// things up.
type Assessment struct {
	Kind PairKind `bun:",nullzero"`
	// Score is the sum of the clues' points. The higher it is, the likelier the two are one person.
	Score int
	Clues []Clue `bun:",array"`
}

// Assess gives the same result whichever person comes first.
func Assess(a, b Profile) Assessment {
	assessment := Assessment{Kind: SamePerson, Clues: findClues(a, b)}
	for _, clue := range assessment.Clues {
		assessment.Score += points[clue]
	}
	// Namesakes who share nothing but a birth date show no sign of being a family, however doubtful they are.
	looksLikeFamily := slices.ContainsFunc(assessment.Clues, func(clue Clue) bool {
		return clue == SameContact || clue == SameDocument || clue == NamesDiffer
	})
	if assessment.Score <= 0 && looksLikeFamily {
		assessment.Kind = Relatives
	}
	return assessment
}

func findClues(a, b Profile) []Clue {
	found := map[Clue]bool{}
	for _, ours := range a.Claims {
		for _, theirs := range b.Claims {
			found[clueOf(ours, theirs)] = true
		}
	}
	clues := []Clue{nameClue(a, b)}
	for _, clue := range []Clue{SameContact, SameBirthDate, OtherBirthDate, SameDocument, OtherDocument} {
		if found[clue] {
			clues = append(clues, clue)
		}
	}
	return clues
}

func nameClue(a, b Profile) Clue {
	if names.TitlesConflict(a.Names, b.Names) {
		return NamesDiffer
	}
	return nameClues[a.resemblanceTo(b).Likeness]
}

// clueOf returns what one claim of each person shows, or "" if they show nothing.
func clueOf(ours, theirs Claim) Clue {
	isSame := ours.Hash == theirs.Hash
	bothCount := !ours.Disputed && !theirs.Disputed
	switch {
	case ours.IsContact() && (isSame || ours.Twin == theirs.Hash):
		return SameContact
	case ours.IsDocument() && isSame && (!ours.Disputed || !theirs.Disputed): // If both dispute it, it is a third's.
		return SameDocument
	case ours.IsDocument() && bothCount && ours.Contradicts(theirs.Trait):
		return OtherDocument
	case ours.Kind == pii.BirthDate && bothCount && isSame:
		return SameBirthDate
	case ours.Kind == pii.BirthDate && bothCount && ours.Contradicts(theirs.Trait):
		return OtherBirthDate
	default:
		return ""
	}
}
