package names

import (
	"strings"
	"unicode/utf8"

	"cortex/internal/shared/pii"
)

// Outline is a name as keyed hashes: for each word, that of the word and that of its initial.
type Outline [][2]string

// OutlineOf hashes a name's words, given name first.
func OutlineOf(name pii.Text, hash func(string) string) (outline Outline) {
	for _, word := range parse(name) {
		initial, _ := utf8.DecodeRuneInString(word)
		outline = append(outline, [2]string{hash(word), hash(string(initial))})
	}
	return outline
}

const alphabet = "abcdefghijklmnopqrstuvwxyz"

// Recall returns a way to turn outlines back into names, only as far as is needed to compare
// them with the given ones. A word that nothing in those could match comes back as its initial and nonsense.
func Recall(given []pii.Text, hash func(string) string) func(Outline) pii.Text {
	known := map[string]string{}
	learn := func(word string) { known[hash(word)] = word }
	for _, letter := range alphabet {
		learn(string(letter))
	}
	for word := range generations {
		learn(word)
	}
	for _, name := range given[:min(len(given), maxNames)] {
		words := parse(name)
		for i, word := range words[:min(len(words), maxWords)] {
			likenesses(word, learn)
			learn(strings.Join(words[max(i-1, 0):i+1], ""))
		}
	}

	return func(outline Outline) pii.Text {
		words := make([]string, len(outline))
		for i, hashes := range outline {
			if words[i] = known[hashes[0]]; words[i] == "" {
				words[i] = known[hashes[1]] + "qxqxq" + strings.Map(digitToLetter, hashes[0])
			}
		}
		return pii.Text(strings.Join(words, " "))
	}
}

const maxWordLength = 30

// likenesses yields the word, its two halves at every cut, and all that are one edit from it.
func likenesses(word string, yield func(string)) {
	yield(word)
	if len(word) > maxWordLength {
		return
	}
	for i := range len(word) + 1 {
		before, after := word[:i], word[i:]
		rest := after[min(1, len(after)):]
		yield(before)
		yield(after)
		yield(before + rest)
		if rest != "" {
			yield(before + rest[:1] + after[:1] + rest[1:])
		}
		for _, letter := range alphabet {
			yield(before + string(letter) + after)
			yield(before + string(letter) + rest)
		}
	}
}

func digitToLetter(r rune) rune {
	if r >= '0' && r <= '9' {
		return r - '0' + 'g'
	}
	return r
}
