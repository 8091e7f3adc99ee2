package names

import (
	"strings"

	"cortex/internal/platform/words"
	"cortex/internal/shared/pii"
)

// gender is whom a title addresses.
type gender int

const (
	anybody gender = iota
	man
	woman
)

// cutTitles drops the titles with which a name begins, if a given name follows them, and returns whom the last of them
// addresses. Before a surname they stay, as the given name's stand-in.
func cutTitles(name []string) (addressed gender, rest []string) {
	rest = name
	for len(rest) > 0 {
		title, attached, _ := strings.Cut(rest[0], ".")
		titleGender, isTitle := titles[words.Fold(title)]
		if !isTitle {
			break
		}
		addressed = titleGender
		rest = rest[1:]
		// "Prof.ª" and "Dr.(a)" only end the title, while in "Dra.Ana" the name follows with no space.
		switch strings.Trim(words.Fold(attached), ".") {
		case "":
		case "a":
			addressed = woman
		case "(a)":
			addressed = anybody
		default:
			rest = append([]string{attached}, rest...)
		}
	}
	if len(rest) == 0 || rest[0] == name[0] {
		return anybody, name
	}
	first := words.Fold(rest[0])
	if surnames[first] || particles[first] || (len(rest) == 1 && !givenNames[first]) {
		return anybody, name
	}
	return addressed, rest
}

// titlesConflict reports whether one person has a man's title and the other a woman's, on names that would otherwise
// pass for one. A title may be all that tells Sr. Castelo Branco from his wife. Titles that match settle the doubt.
func titlesConflict(ourNames, theirNames []pii.Text) bool {
	ourTitled := titledNames(ourNames)
	if len(ourTitled) == 0 {
		return false
	}
	theirTitled := titledNames(theirNames)
	conflict := false
	for ours, ourGender := range ourTitled {
		for theirs, theirGender := range theirTitled {
			if ourGender == theirGender {
				return false
			}
			conflict = conflict || compare(parse(ours), parse(theirs)) != Conflict
		}
	}
	return conflict
}

// titledNames returns those of the names whose title is a man's or a woman's.
func titledNames(all []pii.Text) map[pii.Text]gender {
	titled := map[pii.Text]gender{}
	for _, name := range all {
		if addressed, _ := cutTitles(spelledOut(name)); addressed != anybody {
			titled[name] = addressed
		}
	}
	return titled
}
