package names

import (
	"slices"
	"strings"
	"unicode/utf8"

	"cortex/internal/shared/pii"
)

const (
	alphabet = "abcdefghijklmnopqrstuvwxyz"
	// maxWordLength bounds the variants that are tried for one word.
	maxWordLength = 30
	// unknownWordMark follows the initial of a word that was not recovered. No real word has it.
	unknownWordMark = "qxqxq"
)

// Hashed is a name as keyed hashes, which is all that is kept of an erased person's. For each word, it has the hash of
// the word and that of its initial.
type Hashed [][2]string

// Hash hashes a name's words: its title if that tells people apart, then the given name, then the rest.
func Hash(name pii.Text, hash func(string) string) Hashed {
	words := parse(name)
	if addressed, _ := cutTitles(spelledOut(name)); addressed != anybody {
		words = slices.Insert(words, 0, usualTitles[addressed])
	}

	var hashed Hashed
	for _, word := range words {
		initial, _ := utf8.DecodeRuneInString(word)
		hashed = append(hashed, [2]string{hash(word), hash(string(initial))})
	}
	return hashed
}

// Dictionary maps hashes back to words. It has only the words that could match some known names, so it recovers a
// hashed name just far enough to compare it with those.
type Dictionary map[string]string

// NewDictionary hashes each letter, each word such as Filho, and each word of the known names with its near variants.
func NewDictionary(known []pii.Text, hash func(string) string) Dictionary {
	dictionary := Dictionary{}
	add := func(word string) { dictionary[hash(word)] = word }
	for _, letter := range alphabet {
		add(string(letter))
	}
	for word := range generations {
		add(word)
	}
	isKnown := map[string]bool{}
	for _, name := range known[:min(len(known), maxNames)] {
		words := parse(name)
		for i, word := range words[:min(len(words), maxWords)] {
			isKnown[word] = true
			forEachVariant(word, add)
			if i > 0 {
				add(words[i-1] + word) // Sant Ana may have been written Santana.
			}
		}
	}

	for title := range titles {
		add(title)
	}
	// Version 0.1.0 hashed abbreviations as they were typed.
	for short, whole := range abbreviations {
		if typed := TypedWords(pii.Text(short)); len(typed) == 1 && !isKnown[typed[0]] {
			dictionary[hash(typed[0])] = whole
		}
	}
	return dictionary
}

// Recover returns a name that compares with the known ones as the hashed name would. A word that is not in the
// dictionary comes back as its initial followed by nonsense.
func (d Dictionary) Recover(name Hashed) pii.Text {
	words := make([]string, len(name))
	for i, hashes := range name {
		wordHash, initialHash := hashes[0], hashes[1]
		words[i] = d[wordHash]
		if words[i] == "" {
			words[i] = d[initialHash] + unknownWordMark + strings.Map(digitToLetter, wordHash)
		}
	}
	return pii.Text(strings.Join(words, " "))
}

// forEachVariant yields the word, its two halves at every cut, and all the words that are one edit from it.
func forEachVariant(word string, yield func(string)) {
	yield(word)
	if len(word) > maxWordLength {
		return
	}
	for i := range len(word) + 1 {
		before, after := word[:i], word[i:]
		rest := after[min(1, len(after)):]
		yield(before)
		yield(after)
		yield(before + rest) // A letter is missing.
		if rest != "" {
			yield(before + rest[:1] + after[:1] + rest[1:]) // Two letters are swapped.
		}
		for _, letter := range alphabet {
			yield(before + string(letter) + after) // A letter is added.
			yield(before + string(letter) + rest)  // A letter is replaced.
		}
	}
}

// digitToLetter turns the digits of a hexadecimal hash into letters, so that it reads as one word.
func digitToLetter(r rune) rune {
	if r >= '0' && r <= '9' {
		return r - '0' + 'g'
	}
	return r
}
