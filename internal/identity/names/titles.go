package names

import (
	"strings"

	"cortex/internal/platform/words"
	"cortex/internal/shared/pii"
)

// addressee is the set of people whom a title may address.
type addressee int

const (
	man addressee = 1 << iota
	mrs
	miss

	woman   = mrs | miss
	anybody = man | woman
)

// usualTitles stand for all the titles of an addressee, where a name is kept only as hashes.
var usualTitles = map[addressee]string{man: "sr", mrs: "sra", miss: "srta", woman: "dra"}

// cutTitles drops the titles with which a name begins, if a given name follows them, and returns whom the last of them
// addresses. Before a surname they stay, as the given name's stand-in.
func cutTitles(name []string) (addressed addressee, rest []string) {
	rest = name
	for len(rest) > 0 {
		title, attached, _ := strings.Cut(rest[0], ".")
		titleAddressee, isTitle := titles[words.Fold(title)]
		if !isTitle {
			break
		}
		addressed = titleAddressee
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

// TitlesConflict reports whether two people's titles cannot be one person's, on names that would otherwise pass for
// one. A title may be all that tells Sra. Castelo Branco from her husband or her daughter. Titles that fit each other
// settle the doubt.
func TitlesConflict(ourNames, theirNames []pii.Text) bool {
	ourTitled := titledNames(ourNames)
	if len(ourTitled) == 0 {
		return false
	}
	theirTitled := titledNames(theirNames)
	conflict := false
	for ours, ourAddressee := range ourTitled {
		for theirs, theirAddressee := range theirTitled {
			if ourAddressee&theirAddressee != 0 {
				return false
			}
			conflict = conflict || compare(parse(ours), parse(theirs)) != Conflict
		}
	}
	return conflict
}

// titledNames returns those of the names whose title does not suit everybody.
func titledNames(all []pii.Text) map[pii.Text]addressee {
	titled := map[pii.Text]addressee{}
	for _, name := range all {
		if addressed, _ := cutTitles(spelledOut(name)); addressed != anybody {
			titled[name] = addressed
		}
	}
	return titled
}
