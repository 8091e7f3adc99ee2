package pii

import (
	"regexp"
	"strings"

	"cortex/internal/platform/words"
)

const (
	// gap may stand between the groups of a number; "+" is a space in a query.
	gap = `[ ._+-]{0,3}`
	// areaCode is one of Brazil's 67.
	areaCode = `(?:[14689][1-9]|2[12478]|3[1-578]|5[1345]|7[134579])`
	// brazilianPrefix is an optional country code, then the area code.
	brazilianPrefix = `(?:(?:\(\+?55\)|(?:\+|00)?55)` + gap + `)?(?:\( ?0?` + areaCode + ` ?\)|0?` + areaCode + `)` +
		gap

	// maxNumberLength and contextLength bound the work done at each position.
	maxNumberLength = 48
	contextLength   = 16
)

// numberShapes are tried in order. A shape's check, if it has one, is given the
// number and the text before it.
var numberShapes = []struct {
	kind    Kind
	pattern *regexp.Regexp
	check   func(number, before string) bool
}{
	// With its full mask, even a mistyped CPF is plainly one.
	{CPF, shape(`\d{3}\.\d{3}\.\d{3}-\d{2}`), nil},
	{Phone, shape(brazilianPrefix + `9` + gap + `(?:\d{4}` + gap + `\d{4}|\d{2}[ .-]\d{3}[ .-]\d{3})`), nil},
	{
		CPF,
		shape(`\d{3}[ ._+-]?\d{3}[ ._+-]?\d{3}[ ._+/-]?\d{2}`),
		func(number, _ string) bool { return ValidCPF(words.Digits(number)) },
	},
	{Phone, shape(brazilianPrefix + `[2-9]\d{3}` + gap + `\d{4}`), isEightDigitPhone},
	{Phone, shape(`\+[1-9](?:[ ().+-]{0,2}\d){7,14}`), isInternationalPhone},
	{Phone, shape(`\(\d{2,3}\)` + gap + `\d{3,5}` + gap + `\d{4}|9\d{4}-\d{4}`), nil},
}

func shape(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(` + pattern + `)(?:\D|$)`) }

var (
	uuidShape   = regexp.MustCompile(`(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	unixTime    = regexp.MustCompile(`^1[5-9]\d{8}$`)
	twoYears    = regexp.MustCompile(`\D20\d\d\D+20\d\d$`)
	amount      = regexp.MustCompile(`^\+\d{1,3}(?:\.\d{3})+$`)
	orderPrefix = regexp.MustCompile(
		`(?i)(?:#|(?:pedido|order|protocolo|matr[ií]cula|inscri[cç][aã]o|sku)s?(?:.?id| n.{0,2})?[ :=/_-]{0,2})$`,
	)
	fractionPrefix = regexp.MustCompile(`(?:^|\D)\d{1,3}\.$`)
	wordPrefix     = regexp.MustCompile(`(?:^|[^[:alnum:]])([[:alpha:]]+)$`)
)

// isEightDigitPhone sorts out the loosest shape, which most ten-digit numbers fit.
func isEightDigitPhone(number, before string) bool {
	return !unixTime.MatchString(number) && !twoYears.MatchString(number) &&
		(!isBare(number) || !orderPrefix.MatchString(before))
}

func isInternationalPhone(number, before string) bool {
	isSpace := before != "" && (isLetter(before[len(before)-1]) || isDigit(before[len(before)-1]))
	return !isSpace && !amount.MatchString(number)
}

func findNumbers(text string) []span {
	if len(words.Digits(text)) < 8 {
		return nil
	}
	text = uuidShape.ReplaceAllStringFunc(text, func(id string) string { return strings.Repeat("x", len(id)) })
	var spans []span
	for i := 0; i < len(text); i++ {
		startsNumber := text[i] == '+' || text[i] == '(' || isDigit(text[i]) && (i == 0 || !isDigit(text[i-1]))
		if !startsNumber {
			continue
		}
		if found, ok := numberAt(text, i); ok {
			spans = append(spans, found)
			i = found.end - 1
		}
	}
	return spans
}

func numberAt(text string, start int) (span, bool) {
	before := text[max(0, start-contextLength):start]
	window := text[start:min(len(text), start+maxNumberLength)]
	for _, shape := range numberShapes {
		match := shape.pattern.FindStringSubmatch(window)
		if match == nil {
			continue
		}
		number := match[1]
		if isBare(number) && isEmbedded(before, window[len(number):]) {
			continue
		}
		if shape.check == nil || shape.check(number, before) {
			return span{start, start + len(number), shape.kind}, true
		}
	}
	return span{}, false
}

// isEmbedded reports whether bare digits are a fraction or a piece of a hash or
// code. "cpf52998224725" is neither.
func isEmbedded(before, after string) bool {
	if after != "" && isLetter(after[0]) || fractionPrefix.MatchString(before) {
		return true
	}
	if before == "" || !isLetter(before[len(before)-1]) {
		return false
	}
	word := wordPrefix.FindStringSubmatch(before)
	return word == nil || !IsPersonalKey(word[1])
}

func isBare(number string) bool { return words.Digits(number) == number }
func isDigit(b byte) bool       { return '0' <= b && b <= '9' }
func isLetter(b byte) bool      { return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' }
