package broker

import (
	"slices"
	"strings"
)

// Matches reports whether a topic exchange would route a key by a pattern. In a pattern, * stands for one word, and #
// for any number of them.
func Matches(pattern, key string) bool {
	// One # matches all that several in a row do, and takes no longer for each that is added.
	words := slices.CompactFunc(strings.Split(pattern, "."), func(a, b string) bool { return a == "#" && b == "#" })
	return matchesWords(words, strings.Split(key, "."))
}

func matchesWords(pattern, key []string) bool {
	switch {
	case len(pattern) == 0:
		return len(key) == 0
	case pattern[0] == "#":
		return matchesWords(pattern[1:], key) || (len(key) > 0 && matchesWords(pattern, key[1:]))
	case len(key) == 0:
		return false
	default:
		return (pattern[0] == "*" || pattern[0] == key[0]) && matchesWords(pattern[1:], key[1:])
	}
}
