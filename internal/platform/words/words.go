// Package words reads text as people type it, so that letter case, accents and
// separators make no difference.
package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// MaxKeyLength is the length of the longest [Key].
const MaxKeyLength = 60

// plainLetters spells the Latin letters that Unicode does not decompose.
var plainLetters = strings.NewReplacer("ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "đ", "d", "ł", "l", "ı", "i")

// Fold returns s in lower case, without accents or invisible characters.
func Fold(s string) string {
	if IsPlain(s) {
		return strings.ToLower(s)
	}
	folded := strings.ToLower(unaccent(s))
	if IsPlain(folded) {
		return folded
	}
	return plainLetters.Replace(folded)
}

// Split returns the folded words of s: its runs of letters and digits.
func Split(s string) []string { return strings.FieldsFunc(Fold(s), isSeparator) }

// Squeeze returns the words of [Split] with nothing between them.
func Squeeze(s string) string {
	return strings.Map(func(r rune) rune {
		if isSeparator(r) {
			return -1
		}
		return r
	}, Fold(s))
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// SplitLabel is [Split] for the name of a field, where a change of case also
// starts a word: "nomeCompleto", "CPFAluno".
func SplitLabel(label string) []string {
	var spaced strings.Builder
	runes := []rune(unaccent(label))
	for i, r := range runes {
		if i > 0 && unicode.IsUpper(r) {
			endsAcronym := unicode.IsUpper(runes[i-1]) && i+1 < len(runes) && unicode.IsLower(runes[i+1])
			if unicode.IsLower(runes[i-1]) || endsAcronym {
				spaced.WriteByte(' ')
			}
		}
		spaced.WriteRune(r)
	}
	return Split(spaced.String())
}

// Key returns the catalogue spelling of a field's name: its words joined by
// underscores, in at most [MaxKeyLength] of [a-z0-9_]. It is empty when the
// label has no Latin letter or digit. A key is its own key.
func Key(label string) string {
	parts := strings.FieldsFunc(strings.Join(SplitLabel(label), " "), func(r rune) bool {
		return r == ' ' || r > unicode.MaxASCII
	})
	return strings.TrimRight(Truncate(strings.Join(parts, "_"), MaxKeyLength), "_")
}

// Truncate returns the first limit characters of s.
func Truncate(s string, limit int) string {
	for i := range s {
		if limit == 0 {
			return s[:i]
		}
		limit--
	}
	return s
}

// Digits returns the ASCII digits of s.
func Digits(s string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, s)
}

// Repeats reports whether s is one character, once or over and over.
func Repeats(s string) bool {
	return s != "" && strings.Trim(s, Truncate(s, 1)) == ""
}

// Set is a vocabulary.
type Set map[string]bool

// NewSet returns the words of a list that is separated by white space.
func NewSet(list string) Set {
	set := Set{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

func unaccent(s string) string {
	if !IsLatin(s) {
		return unaccentAny(s)
	}
	return strings.Map(func(r rune) rune { return unaccentedLatin[r] }, s)
}

// unaccentedLatin has what [unaccentAny] makes of each character that [IsLatin] allows.
var unaccentedLatin = func() (table [unicode.MaxLatin1 + 1]rune) {
	for r := range rune(len(table)) {
		table[r], _ = utf8.DecodeRuneInString(unaccentAny(string(r)))
	}
	return table
}()

// IsLatin is [IsPlain] that also allows the accented letters of Portuguese and its neighbours, from À to ÿ. Such a text
// is in its composed form, and has nothing invisible.
func IsLatin(s string) bool {
	for _, r := range s {
		isPlain := ' ' <= r && r <= '~'
		isAccented := 'À' <= r && r <= 'ÿ'
		if !isPlain && !isAccented {
			return false
		}
	}
	return true
}

func unaccentAny(s string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && unicode.In(r, unicode.Mn, unicode.Cf) {
			return -1
		}
		return r
	}, norm.NFKD.String(s))
}

// Clean makes s fit to store. It drops NUL and other control characters, except
// that a tab or line break becomes a space, and replaces invalid UTF-8.
func Clean(s string) string {
	if IsPlain(s) {
		return s
	}
	return strings.Map(func(r rune) rune {
		switch {
		case !unicode.IsControl(r):
			return r
		case unicode.IsSpace(r):
			return ' '
		default:
			return -1
		}
	}, s)
}

// IsPlain reports whether s is all printable ASCII, as most text is. Such text needs none of Unicode's tables.
func IsPlain(s string) bool {
	for i := range len(s) {
		if s[i] < ' ' || s[i] > '~' {
			return false
		}
	}
	return true
}
