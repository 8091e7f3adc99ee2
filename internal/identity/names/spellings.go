package names

import (
	"slices"

	"cortex/internal/shared/pii"
)

// maxAbbreviatedSpellings is enough for a name with three words that have an abbreviation.
const maxAbbreviatedSpellings = 8

// abbreviatedWords has the [TypedWords] of the [abbreviations], by the word that each stands for.
var abbreviatedWords = map[string]string{
	"maria": "ma", "aparecida": "apa", "antonio": "anto", "francisco": "fco", "francisca": "fca", "filho": "fo",
}

// Spellings returns the ways in which the words of a name may have been stored. The first is its [Words]. The others
// are for version 0.1.0, which kept a title or an abbreviation as it was typed.
func Spellings(name pii.Text) [][]string {
	cleaned := Words(name)
	spellings := [][]string{cleaned}
	for i, word := range cleaned {
		short, found := abbreviatedWords[word]
		if !found || len(spellings) >= maxAbbreviatedSpellings {
			continue
		}
		for _, spelling := range slices.Clone(spellings) {
			abbreviated := slices.Clone(spelling)
			abbreviated[i] = short
			spellings = append(spellings, abbreviated)
		}
	}

	typed := TypedWords(name)
	if !slices.ContainsFunc(spellings, func(spelling []string) bool { return slices.Equal(spelling, typed) }) {
		spellings = append(spellings, typed)
	}
	return spellings
}
