package names

import (
	"slices"
	"strings"
	"unicode/utf8"

	"cortex/internal/platform/words"
	"cortex/internal/shared/pii"
)

// Likeness is how two names look to a reviewer. It is more lenient than a [Verdict], so it may queue and rank a pair,
// and must never join one.
type Likeness int

// The likenesses, from the least to the most alike.
const (
	// Unlike names are two people's, such as those of siblings, or of a father and his Júnior.
	Unlike Likeness = iota
	// OtherSurname is one given name with different surnames, as after a marriage.
	OtherSurname
	// Incomplete means that the verdict is [Partial].
	Incomplete
	// Mistyped names would agree but for slips of the keyboard, or another spelling of the same sound.
	Mistyped
	// Alike means that the verdict is [Agree].
	Alike
)

// Resemblance is what two people's names have in common.
type Resemblance struct {
	Likeness Likeness
	// OnlyWord is set if the likeness rests on one word that is not known to be common: the given name before other
	// surnames, or the whole of an incomplete name. It says something only if few people have that word.
	OnlyWord string
}

// Parsed is one person's names, ready to be compared many times.
type Parsed struct{ names [][]string }

// Parse leaves out a name that is only a shorter form of another. Maria Silva says nothing more of Maria Clara Silva,
// and would make her look like her sister Maria Eduarda.
func Parse(all ...pii.Text) Parsed {
	distinct := parseAll(all)
	distinct = distinct[:min(len(distinct), maxNames)]

	var fullest [][]string
	for _, name := range distinct {
		isLongerForm := func(other []string) bool { return len(other) > len(name) && compare(name, other) != Conflict }
		if !slices.ContainsFunc(distinct, isLongerForm) {
			fullest = append(fullest, name)
		}
	}
	return Parsed{names: fullest}
}

// Resemble returns the resemblance of the closest two of two people's names. Unlike in [CompareAll], one mistyped name
// of a person's does not hide their other ones.
func Resemble(ours, theirs Parsed) Resemblance {
	if len(ours.names) == 0 || len(theirs.names) == 0 {
		return Resemblance{Likeness: Incomplete}
	}
	var closest Resemblance
	for _, a := range ours.names {
		for _, b := range theirs.names {
			if pair := resemble(a, b); pair.Likeness > closest.Likeness {
				closest = pair
			}
		}
	}
	return closest
}

func resemble(a, b []string) Resemblance {
	if len(a) > len(b) {
		a, b = b, a
	}
	verdict := compare(a, b)
	switch {
	case verdict == Agree:
		return Resemblance{Likeness: Alike}
	case verdict == Partial && len(a) == 1 && slices.Contains(b, a[0]):
		return Resemblance{Likeness: Incomplete, OnlyWord: unlessCommon(a[0])}
	case verdict == Partial:
		return Resemblance{Likeness: Incomplete}
	case !isFull(a) || !isFull(b) || len(b) > maxWords:
		return Resemblance{Likeness: Unlike}
	}

	a, generationA := cutGeneration(a)
	b, generationB := cutGeneration(b)
	switch {
	case generationA != generationB || len(a) < 2 || len(b) < 2:
		return Resemblance{Likeness: Unlike}
	case isMistyped(a, b):
		return Resemblance{Likeness: Mistyped}
	case haveOneGivenName(a, b):
		return Resemblance{Likeness: OtherSurname, OnlyWord: unlessCommon(a[0])}
	default:
		return Resemblance{Likeness: Unlike}
	}
}

func unlessCommon(word string) string {
	if givenNames[word] || surnames[word] || isInitial(word) {
		return ""
	}
	return word
}

// isMistyped reports whether slips explain all that differs between two names, which conflict.
func isMistyped(a, b []string) bool {
	matches := func(x, y nameWord) bool { return wordsMatch(x, y) || isSlip(x.text(), y.text()) }
	if isSlip(a[0], b[0]) && alignBy(matches, a, b) {
		return true
	}
	// A space may be the slip, as in "Fer nanda Lima".
	if strings.Join(a, "") == strings.Join(b, "") {
		return true
	}
	areTwoWords := len(a) == 2 && len(b) == 2
	mayBeDoubleName := givenNames[a[0]] && givenNames[a[1]]
	return areTwoWords && !mayBeDoubleName && isSlip(a[0], b[1]) && isSlip(a[1], b[0])
}

// haveOneGivenName reports whether two names begin with the same given name, whether it is single or double.
func haveOneGivenName(a, b []string) bool {
	secondA, secondB := nameWord{name: a, index: 1}, nameWord{name: b, index: 1}
	areSurnames := secondA.mayBeSurname() && secondB.mayBeSurname()
	mayBeGivenNames := secondA.mayBeGivenName() && secondB.mayBeGivenName()
	return a[0] == b[0] && (a[1] == b[1] || (areSurnames && !mayBeGivenNames))
}

// minTwoSlipsLength is the length from which a word is still recognisable after two edits.
const minTwoSlipsLength = 6

// isSlip reports whether two words are the same, or one is more likely a slip for the other than a name of its own.
func isSlip(a, b string) bool {
	if a == b {
		return true
	}
	lengthA, lengthB := utf8.RuneCountInString(a), utf8.RuneCountInString(b)
	edits := 1
	if min(lengthA, lengthB) >= minTwoSlipsLength {
		edits = 2
	}
	if max(lengthA, lengthB) < minMisspeltLength || !words.WithinEdits(a, b, edits) {
		return false
	}
	soundA, soundB := sound(a), sound(b)
	return soundA == soundB || !areTwoNames(a, b, soundA, soundB)
}

// areTwoNames reports whether two close words differ as the names of siblings do. Those are both known names, or they
// rhyme, or they have the endings of a boy's and a girl's. A slip seldom falls on the first letter.
func areTwoNames(a, b, soundA, soundB string) bool {
	const endings = "aeo"
	areKnown := (givenNames[a] && givenNames[b]) || (surnames[a] && surnames[b])
	return areKnown || soundA[0] != soundB[0] ||
		strings.TrimRight(soundA, endings) == strings.TrimRight(soundB, endings)
}

// spellings are the ways to write one sound that Brazilian names choose freely between.
var spellings = strings.NewReplacer("th", "t", "ph", "f", "ct", "t", "y", "i", "z", "s", "w", "v", "k", "c")

// sound is equal for two spellings of one name, such as Thiago and Tiago, or Isabella and Izabela.
func sound(word string) string { return string(slices.Compact([]rune(spellings.Replace(word)))) }
