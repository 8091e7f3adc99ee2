package main

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

var docLink = regexp.MustCompile(`\[([\w.]+)\]`)

// toDescription rewrites the doc comment of a Go name for somebody who has not seen the code.
func toDescription(name, comment string) string {
	text := strings.Join(strings.Fields(comment), " ")
	text = docLink.ReplaceAllString(text, "$1")
	for _, opening := range []string{name + " is ", name + " are ", name + " "} {
		if rest, isFound := strings.CutPrefix(text, opening); isFound {
			return capitalize(rest)
		}
	}
	return text
}

// pascalCase turns tracking.lead.consent_changed into TrackingLeadConsentChanged.
func pascalCase(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '_' })
	for i, word := range words {
		words[i] = capitalize(word)
	}
	return strings.Join(words, "")
}

func capitalize(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}
