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
	_, rest := cutTitles(spelledOut(name))
	return cmp.Or(pii.Text(strings.Join(rest, " ")), name)
}

// spelledOut splits a name at its spaces and emoji, and spells out its abbreviations.
func spelledOut(name pii.Text) []string {
	kept := strings.Fields(strings.Map(emojiToSpace, name.Expose()))
	for i, word := range kept {
		kept[i] = cmp.Or(abbreviations[strings.ToLower(word)], word)
	}
	return kept
}

func emojiToSpace(r rune) rune {
	// People type the degree sign for º.
	if r <= unicode.MaxASCII || r == '°' || r == unicode.ReplacementChar {
		return r
	}
	isSkinTone := r >= 0x1F3FB && r <= 0x1F3FF
	isSymbol := isSkinTone || unicode.In(r, unicode.So, unicode.Me, unicode.Variation_Selector)
	// A symbol such as Ⓐ stands for a letter of the name.
	if isSymbol && len(words.Squeeze(string(r))) != 1 {
		return ' '
	}
	return r
}
