// Package names says whether two names can be one person's. It compares words, because no similarity score tells
// siblings apart. Begin with [Compare], and with its tests, which list the cases. [Resemble] is its lenient
// counterpart, for the merge queue.
package names

import (
	"slices"
	"strings"
	"unicode/utf8"

	"cortex/internal/shared/pii"
)

// Verdict is what two names say about being one person's.
type Verdict int

// The verdicts, from the one that keeps people apart to the one that may join them.
const (
	// Conflict means that the given names differ, that Filho, Neto or Júnior differs, that each name has a word that
	// the other lacks, or that their titles cannot be one person's.
	Conflict Verdict = iota
	// Partial means that a name is missing, is one word that the other has, or has only an initial for the given name.
	Partial
	// Agree means that one name is the other, or a shorter form of it.
	Agree
)

func (v Verdict) String() string { return [...]string{"conflict", "partial", "agree"}[v] }

const (
	// maxWords bounds the work of aligning. Longer names agree only when equal.
	maxWords = 24
	// maxNames bounds the work of explaining a conflict by a person's other names. With more, a conflict stands.
	maxNames = 16
)

// Compare gives the same verdict whichever name comes first.
func Compare(a, b pii.Text) Verdict { return CompareAll([]pii.Text{a}, []pii.Text{b}) }

// IsFull reports whether a name has a whole given name and at least one more word. Only full names can agree.
func IsFull(name pii.Text) bool { return isFull(parse(name)) }

func isFull(name []string) bool { return len(name) >= 2 && !isInitial(name[0]) }

// CompareAll compares two people's names. A conflict between any two is a
// conflict, unless both people go by both, as when one form is sent twice, or
// the aliases of either reconcile them. Otherwise they agree if any two names do.
func CompareAll(ourNames, theirNames []pii.Text, aliases ...Alias) Verdict {
	if TitlesConflict(ourNames, theirNames) {
		return Conflict
	}
	ours, theirs := parseAll(ourNames), parseAll(theirNames)
	verdict := Partial
	for _, a := range ours {
		for _, b := range theirs {
			pair := compare(a, b)
			verdict = max(verdict, pair)
			if pair != Conflict {
				continue
			}
			bothGoByBoth := alsoGoesBy(ours, a, b) && alsoGoesBy(theirs, b, a)
			if !bothGoByBoth && !reconciled(aliases, a, b) {
				return Conflict
			}
		}
	}
	return verdict
}

// alsoGoesBy reports whether a person has, besides their own name, a quite different one that may be the other name,
// such as a nickname. A shorter form of their own does not count: Maria Silva does not make Maria Clara Silva her
// sister Maria Eduarda.
func alsoGoesBy(held [][]string, own, other []string) bool {
	return len(held) <= maxNames && slices.ContainsFunc(held, func(name []string) bool {
		return compare(name, own) == Conflict && compare(name, other) != Conflict
	})
}

// compare is [Compare] for names that have been parsed into words.
func compare(a, b []string) Verdict {
	if len(a) > len(b) {
		a, b = b, a
	}
	switch {
	case len(a) == 0:
		return Partial
	case len(a) == 1:
		return verdictIf(Partial, slices.Contains(b, a[0]) || sameOrInitial(a[0], b[0]))
	case len(b) > maxWords:
		return verdictIf(Agree, slices.Equal(a, b))
	}

	verdict := Agree
	if isInitial(a[0]) || isInitial(b[0]) {
		verdict = Partial
	}
	a, generationA := cutGeneration(a)
	b, generationB := cutGeneration(b)
	inOrder := sameOrInitial(a[0], b[0]) && (align(a, b) || respaced(a[1:], b[1:]))
	return verdictIf(verdict, generationA == generationB && (inOrder || swapped(a, b)))
}

// verdictIf returns the verdict if a condition holds, and [Conflict] otherwise.
func verdictIf(verdict Verdict, holds bool) Verdict {
	if !holds {
		return Conflict
	}
	return verdict
}

// cutGeneration takes out Filho, Neto and the like. In first place, Júnior is a given name.
func cutGeneration(name []string) (rest []string, generation string) {
	for i, word := range name {
		if i > 0 && generations[word] {
			generation += word + " "
		} else {
			rest = append(rest, word)
		}
	}
	return rest, generation
}

// respaced reports whether only spaces differ: Sant Ana and Santana.
func respaced(a, b []string) bool { return strings.Join(a, "") == strings.Join(b, "") }

// swapped reports whether a given name and a surname have changed places. With
// a known given name in it, the pair may be João Pedro and Pedro João instead.
func swapped(a, b []string) bool {
	return len(a) == 2 && slices.Equal(b, []string{a[1], a[0]}) && !givenNames[a[0]] && !givenNames[a[1]]
}

func isInitial(word string) bool { return utf8.RuneCountInString(word) == 1 }

func sameOrInitial(a, b string) bool {
	return a == b || (isInitial(a) && strings.HasPrefix(b, a)) || (isInitial(b) && strings.HasPrefix(a, b))
}
