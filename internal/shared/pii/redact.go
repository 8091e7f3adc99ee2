package pii

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"cortex/internal/platform/words"
)

// span is a personal value at text[start:end].
type span struct {
	start, end int
	kind       Kind
}

// Redact replaces every e-mail address, CPF and phone number in free text or a
// path with [Redacted], percent-encoded ones too, and counts them. The rest of
// s is unchanged. It takes time linear in the length of s.
func Redact(s string) (string, int) {
	s, emails := RedactEmails(s)
	s, numbers := replace(s, findNumbers)
	return s, emails + numbers
}

// RedactEmails is [Redact] for ids, whose digits may spell a phone or a CPF by chance.
func RedactEmails(s string) (string, int) { return replace(s, findEmails) }

// KindOf returns [Email], [CPF] or [Phone] if value is plainly that and nothing
// more, and "" otherwise. Bare digits that fit both numbers are a phone.
func KindOf(value string) Kind {
	text, _ := decode(strings.TrimSpace(value))
	for _, found := range append(findEmails(text), findNumbers(text)...) {
		if found.start == 0 && found.end == len(text) {
			return found.kind
		}
	}
	return ""
}

// replace runs find on the decoded text, and redacts in s the bytes that each span came from.
func replace(s string, find func(string) []span) (string, int) {
	if !strings.ContainsAny(s, "@0123456789") {
		return s, 0
	}
	text, origin := decode(s)
	spans := find(text)
	var out strings.Builder
	done := 0
	for _, found := range spans {
		out.WriteString(s[done:origin[found.start]])
		out.WriteString(Redacted)
		done = origin[found.end]
	}
	return out.String() + s[done:], len(spans)
}

// decode undoes percent-encoding, once or twice over, and turns typographic
// spaces and dashes into plain ones. text[i] came from s[origin[i]].
func decode(s string) (text string, origin []int) {
	unescaped := make([]byte, 0, len(s))
	origin = make([]int, 0, len(s)+1)
	for i := 0; i < len(s); {
		b, width := firstByte(s[i:])
		unescaped = append(unescaped, b)
		origin = append(origin, i)
		i += width
	}

	// The second pass works in place, since it never writes more bytes than it has read.
	n := 0
	for i := 0; i < len(unescaped); n++ {
		r, width := utf8.DecodeRune(unescaped[i:])
		b, ok := plainSeparators[r]
		if !ok {
			b = unescaped[i]
			width = 1
		}
		unescaped[n] = b
		origin[n] = origin[i]
		i += width
	}
	return string(unescaped[:n]), append(origin[:n], len(s))
}

var plainSeparators = map[rune]byte{
	'\u00a0': ' ', '\u2009': ' ', '\u202f': ' ',
	'\u2010': '-', '\u2011': '-', '\u2012': '-', '\u2013': '-', '\u2212': '-',
}

// firstByte decodes the first byte of s, which may be written as "@", "%40" or "%2540". Width is its length in s.
func firstByte(s string) (b byte, width int) {
	for _, prefix := range [...]string{"%25", "%"} {
		if hex, ok := strings.CutPrefix(s, prefix); ok && len(hex) >= 2 {
			if value, err := strconv.ParseUint(hex[:2], 16, 8); err == nil {
				return byte(value), len(prefix) + 2
			}
		}
	}
	return s[0], 1
}

var (
	emailShape = regexp.MustCompile(`[\pL\pN_][\pL\pM\pN._+'-]*@((?:[\pL\pN-]+\.)+)(\pL{2,})`)
	// fileExtensions are no top-level domains.
	fileExtensions = words.NewSet(`png jpg jpeg gif svg webp avif ico css js mjs json html pdf woff ttf webm`)
	hostWithDomain = regexp.MustCompile(`^\pL.*\.\pL{2,}\.`)
)

func findEmails(text string) []span {
	if !strings.Contains(text, "@") {
		return nil
	}
	var spans []span
	for _, at := range emailShape.FindAllStringSubmatchIndex(text, -1) {
		host := text[at[2]:at[3]]
		ending := strings.ToLower(text[at[4]:at[5]])
		// "logo@2x.png" is a file; "ana@example.com.pdf" still holds an address.
		if !fileExtensions[ending] || hostWithDomain.MatchString(host) {
			spans = append(spans, span{start: at[0], end: at[1], kind: Email})
		}
	}
	return spans
}
