package names

import (
	"cmp"
	"strings"
	"unicode"

	"cortex/internal/platform/words"
	"cortex/internal/shared/pii"
)

// Clean returns a name as it is shown and compared: without emoji or a title, and with abbreviations such as Mª spelled
// out. It changes nothing else, and leaves alone a text of which nothing would remain.
func Clean(name pii.Text) pii.Text {
	kept := strings.Fields(strings.Map(emojiToSpace, name.Expose()))
	for i, word := range kept {
		kept[i] = cmp.Or(abbreviations[strings.ToLower(word)], word)
	}
	return cmp.Or(pii.Text(strings.Join(withoutTitles(kept), " ")), name)
}

func emojiToSpace(r rune) rune {
	// People type the degree sign for º.
	if r <= unicode.MaxASCII || r == '°' || r == unicode.ReplacementChar {
		return r
	}
	isSkinTone := r >= 0x1F3FB && r <= 0x1F3FF
	if isSkinTone || unicode.In(r, unicode.So, unicode.Me, unicode.Variation_Selector) {
		return ' '
	}
	return r
}

// withoutTitles drops the titles with which a name begins, if a given name follows them. Before a surname they stay,
// since they are all that tells Sr. Lima from Sra. Lima.
func withoutTitles(name []string) []string {
	rest := name
	for len(rest) > 0 {
		title, attached, _ := strings.Cut(rest[0], ".")
		if !titles[words.Fold(title)] {
			break
		}
		rest = rest[1:]
		// In "Dra.Ana" the name follows with no space, while "Prof.ª" and "Dr.(a)" only end the title.
		if ending := strings.Trim(words.Fold(attached), "()."); ending != "" && ending != "a" {
			rest = append([]string{attached}, rest...)
		}
	}
	if len(rest) == 0 || rest[0] == name[0] {
		return name
	}
	first := words.Fold(rest[0])
	if surnames[first] || particles[first] || (len(rest) == 1 && !givenNames[first]) {
		return name
	}
	return rest
}
