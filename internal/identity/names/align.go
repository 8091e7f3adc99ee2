package names

import (
	"unicode/utf8"

	"cortex/internal/platform/words"
)

// align reports whether each word after the given name of the shorter name can be paired with a different word of the
// longer one. It finds a maximum matching by augmenting paths, so an initial never takes the word that a full surname
// needs.
func align(shorter, longer []string) bool { return alignBy(wordsMatch, shorter, longer) }

// alignBy is [align] with another test of which words can be paired.
func alignBy(matches func(a, b nameWord) bool, shorter, longer []string) bool {
	if len(shorter) > len(longer) {
		shorter, longer = longer, shorter
	}
	// pairedWith holds, for each word of the longer name, its word of the shorter. Zero, the given name, means none.
	pairedWith := make([]int, len(longer))

	// assign pairs the word i, moving words that were paired earlier if that makes room.
	var assign func(i int, tried []bool) bool
	assign = func(i int, tried []bool) bool {
		for j := 1; j < len(longer); j++ {
			if tried[j] || !matches(nameWord{name: shorter, index: i}, nameWord{name: longer, index: j}) {
				continue
			}
			tried[j] = true
			if pairedWith[j] == 0 || assign(pairedWith[j], tried) {
				pairedWith[j] = i
				return true
			}
		}
		return false
	}
	for i := 1; i < len(shorter); i++ {
		if !assign(i, make([]bool, len(longer))) {
			return false
		}
	}
	return true
}

// nameWord is a word of a name, after the first.
type nameWord struct {
	name  []string
	index int
}

func (w nameWord) text() string { return w.name[w.index] }

// mayBeSurname takes the second of three words for a given name, unless it is a known surname. No list of given names
// has every Ana Lívia and Ana Olívia.
func (w nameWord) mayBeSurname() bool {
	if surnames[w.text()] {
		return true
	}
	return !givenNames[w.text()] && (w.index > 1 || len(w.name) == 2)
}

// mayBeGivenName holds for the second of two words too, after a known given name. People often give their double name
// and no more.
func (w nameWord) mayBeGivenName() bool {
	return !surnames[w.text()] && w.index == 1 && givenNames[w.name[0]]
}

func wordsMatch(a, b nameWord) bool {
	return sameOrInitial(a.text(), b.text()) || isMisspeltSurname(a, b)
}

// minMisspeltLength keeps short words exact, since one edit makes another word of them.
const minMisspeltLength = 4

// isMisspeltSurname reports whether two words are one surname, but for one edit.
func isMisspeltSurname(a, b nameWord) bool {
	if !a.mayBeSurname() || !b.mayBeSurname() {
		return false
	}
	if a.mayBeGivenName() && b.mayBeGivenName() {
		return false
	}
	shortest := min(utf8.RuneCountInString(a.text()), utf8.RuneCountInString(b.text()))
	return shortest >= minMisspeltLength && words.OneEditApart(a.text(), b.text())
}
