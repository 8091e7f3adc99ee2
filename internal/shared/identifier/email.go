package identifier

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// isEmail reports whether a text has the shape of an address. Its letters may be of any alphabet.
func isEmail(text string) bool {
	mailbox, domain, _ := strings.Cut(text, "@")
	if mailbox == "" || strings.ContainsAny(mailbox, " \t\n\f\r"+`<>()[],;:"\`) {
		return false
	}
	lastDot := strings.LastIndexByte(domain, '.')
	if lastDot < 0 || strings.ContainsFunc(domain, isForeignToDomains) {
		return false
	}
	for label := range strings.SplitSeq(domain[:lastDot], ".") {
		if label == "" || strings.HasPrefix(label, "-") || strings.HasSuffix(label, "-") {
			return false
		}
	}
	topLevel := domain[lastDot+1:]
	first, size := utf8.DecodeRuneInString(topLevel)
	return unicode.IsLetter(first) && len(topLevel) > size
}

func isForeignToDomains(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsNumber(r) && r != '-' && r != '.'
}
