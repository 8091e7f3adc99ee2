package names

import (
	"regexp"
	"slices"
	"strings"

	"cortex/internal/platform/words"
	"cortex/internal/shared/pii"
)

var (
	apostrophes = strings.NewReplacer("'", "", "’", "", "‘", "", "`", "", "´", "", "ʼ", "")
	// initialE is an "E" that is an initial and not the particle: it comes first or has a full stop.
	initialE = regexp.MustCompile(`^\PL*e(?:\PL|$)|\PLe\.`)
)

// Words returns the words of a name as they are compared: its [TypedWords], after [Clean].
func Words(name pii.Text) []string { return TypedWords(Clean(name)) }

// TypedWords returns the words of a name without case, accents, apostrophes or particles, and with Jr spelled out.
// Version 0.1.0 stored its keys for these, so a title or an abbreviation is among them.
func TypedWords(name pii.Text) []string {
	folded := words.Fold(apostrophes.Replace(name.Expose()))
	all := words.Split(folded)
	hasInitialE := slices.Contains(all, "e") && initialE.MatchString(folded)
	var kept []string
	for _, word := range all {
		switch {
		case word == "jr":
			kept = append(kept, "junior")
		case word == "e" && hasInitialE:
			kept = append(kept, word)
			hasInitialE = false
		case !particles[word]:
			kept = append(kept, word)
		}
	}
	return kept
}

// parse returns the words of a name with its given name first. Only a comma or
// a known surname shows that it was written the other way round.
func parse(name pii.Text) []string {
	name = Clean(name)
	all := TypedWords(name)
	givenAt := slices.IndexFunc(all, func(word string) bool { return !surnames[word] })
	if beforeComma, _, found := strings.Cut(name.Expose(), ","); found {
		givenAt = len(TypedWords(pii.Text(beforeComma)))
	}
	if givenAt <= 0 || givenAt >= len(all) {
		return all
	}
	// "Ana Lima, Dra." and "Silva, Filho" are in the usual order, despite their commas.
	if givenNames[all[0]] || generations[all[givenAt]] {
		return all
	}
	return slices.Concat(all[givenAt:], all[:givenAt])
}

// parseAll returns each distinct name once.
func parseAll(names []pii.Text) [][]string {
	parsed := make([][]string, len(names))
	for i, name := range names {
		parsed[i] = parse(name)
	}
	slices.SortFunc(parsed, slices.Compare)
	return slices.CompactFunc(parsed, slices.Equal)
}
