package scrub

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/publicsuffix"

	"cortex/internal/platform/words"
)

// Campaigns are often named for a partner's handle on a social network, as in "parceria@prof.julia".
// That has the shape of an e-mail address, but no mail could reach it.

var (
	dottedAfterAt = regexp.MustCompile(`@[\pL\pN_-]+(?:\.[\pL\pN_-]+)+`)

	// mailWords are not top-level domains, but show that a mistyped or private address was meant.
	mailWords = words.NewSet(`gmail gmial gamil hotmail outlook live yahoo icloud uol bol terra globo proton protonmail
		con cim cpm cmo ocm vom xom comm coom combr conbr bra example invalid test local localhost internal lan corp`)
)

// hiddenAt stands for a handle's "@" while the rest is redacted. Cleaned text never holds a control character.
const hiddenAt = "\x00"

// utm redacts a UTM's value as any text, except that it keeps handles.
func (r *redactor) utm(rule idRule, value string) string {
	if !strings.Contains(value, "@") {
		return r.byRule(rule, value)
	}
	hidden := dottedAfterAt.ReplaceAllStringFunc(value, func(found string) string {
		if mayBeMailDomain(found[1:]) {
			return found
		}
		return hiddenAt + found[1:]
	})
	return strings.ReplaceAll(r.byRule(rule, hidden), hiddenAt, "@")
}

// mayBeMailDomain errs towards yes. It looks at every word, because a campaign's name may go on after an address.
func mayBeMailDomain(dotted string) bool {
	if slices.ContainsFunc(letterRuns(dotted), func(word string) bool { return mailWords[word] }) {
		return true
	}
	_, endings, _ := strings.Cut(dotted, ".")
	return slices.ContainsFunc(letterRuns(endings), isTopLevelDomain)
}

func letterRuns(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
}

func isTopLevelDomain(word string) bool {
	_, isListed := publicsuffix.PublicSuffix("name." + word)
	return isListed
}
