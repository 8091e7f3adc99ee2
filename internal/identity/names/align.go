package names

import (
	"unicode/utf8"

	"cortex/internal/platform/words"
)

// align reports whether each word after the given name of the shorter name can
// have a word of the other to itself. It finds a maximum matching by augmenting
// paths, so an initial never takes the word that a full surname needs.
func align(a, b []string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	takenBy := make([]int, len(b)) // Zero, the given name's place, is nobody.
	var seat func(i int, tried []bool) bool
	seat = func(i int, tried []bool) bool {
		for j := 1; j < len(b); j++ {
			if tried[j] || !sameOrInitial(a[i], b[j]) && !misspelt(place{a, i}, place{b, j}) {
				continue
			}
			tried[j] = true
			if takenBy[j] == 0 || seat(takenBy[j], tried) {
				takenBy[j] = i
				return true
			}
		}
		return false
	}
	for i := 1; i < len(a); i++ {
		if !seat(i, make([]bool, len(b))) {
			return false
		}
	}
	return true
}

// place is a word of a name, after the first.
type place struct {
	name []string
	i    int
}

func (p place) word() string { return p.name[p.i] }

// mayBeSurname takes the second of three words for a given name, unless it is a
// known surname: no list has every Ana Lívia and Ana Olívia.
func (p place) mayBeSurname() bool {
	return surnames[p.word()] || !givenNames[p.word()] && (p.i > 1 || len(p.name) == 2)
}

// mayBeGivenName holds for the second of two words too, after a known given
// name: people often give their double name and no more.
func (p place) mayBeGivenName() bool {
	return !surnames[p.word()] && p.i == 1 && givenNames[p.name[0]]
}

// misspelt reports whether two words are one surname, but for a slip.
func misspelt(x, y place) bool {
	return x.mayBeSurname() && y.mayBeSurname() && (!x.mayBeGivenName() || !y.mayBeGivenName()) &&
		oneEditApart(x.word(), y.word())
}

const minMisspeltLength = 4

func oneEditApart(x, y string) bool {
	return min(utf8.RuneCountInString(x), utf8.RuneCountInString(y)) >= minMisspeltLength && words.OneEditApart(x, y)
}
