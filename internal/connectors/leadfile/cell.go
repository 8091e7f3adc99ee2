package leadfile

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"cortex/internal/platform/words"
)

// nulls are what programs write for an empty cell.
var nulls = words.NewSet(`- -- null \n nan n/a #n/a #n/d`)

// cell returns the value in a column, or "" if the row ends before it.
func (r record) cell(i int) string {
	if i >= len(r.cells) {
		return ""
	}
	return cellValue(r.cells[i])
}

func cellValue(written string) string {
	const longestNull = len("#n/a")
	value := tidy(written)
	if len(value) <= longestNull && nulls[strings.ToLower(value)] {
		return ""
	}
	return value
}

// shownCell returns the value as a workbook shows it, so that a date is not a count of days.
func (r record) shownCell(i int) string {
	if r.shown != nil && i < len(r.cells) {
		return cellValue(r.shown(i))
	}
	return r.cell(i)
}

// formulaGuard matches the apostrophe that keeps a cell from being read as a formula or as a number.
var formulaGuard = regexp.MustCompile(`((?:^|[,\t\n])[\s"]*)'([-=+@＝＋－＠])|^'(\d)`)

// tidy drops what cannot be seen, and what was only put there for a spreadsheet.
func tidy(cell string) string {
	if !words.IsLatin(cell) {
		cell = norm.NFC.String(strings.Map(visibleRune, cell))
	}
	cell = strings.TrimSpace(cell)

	// A formula such as ="0123" keeps a number's leading zeros.
	isQuotedFormula := len(cell) > 2 && strings.HasPrefix(cell, `="`) && strings.HasSuffix(cell, `"`)
	if isQuotedFormula {
		return strings.TrimSpace(cell[2 : len(cell)-1])
	}
	mayBeGuarded := strings.Contains(cell, "'") && strings.ContainsAny(cell, "-=+@＝＋－＠0123456789")
	if mayBeGuarded {
		return formulaGuard.ReplaceAllString(cell, "$1$2$3")
	}
	return cell
}

// visibleRune is a mapping for [strings.Map]. It keeps line breaks and tabs, makes every other space a plain one,
// and drops control and format characters.
func visibleRune(r rune) rune {
	isPrintableASCII := ' ' <= r && r <= '~'
	switch {
	case isPrintableASCII, r == '\n', r == '\t':
		return r
	case unicode.IsSpace(r):
		return ' '
	case unicode.In(r, unicode.Cc, unicode.Cf):
		return -1
	default:
		return r
	}
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

var (
	wholeDecimal = regexp.MustCompile(`^(\d{5,})[.,]00?$`)
	scientific   = regexp.MustCompile(`^(\d)(?:[.,](\d+))?[eE]\+?(\d\d?)$`)
)

// shownDigits is the most that Excel shows of a number that it has put in scientific notation.
const shownDigits = 6

// digitsOf undoes what becoming a number did to a phone or a document. A
// workbook stores the whole number, and some programs leave out its last zeros;
// in a CSV file, nothing tells those from digits that were rounded away.
func digitsOf(value string, inWorkbook bool) (digits string, whole bool) {
	if !startsWithDigit(value) {
		return value, true
	}
	if parts := wholeDecimal.FindStringSubmatch(value); parts != nil {
		return parts[1], true
	}
	parts := scientific.FindStringSubmatch(value)
	if parts == nil {
		return value, true
	}
	digits = parts[1] + parts[2]
	length := number(parts[3]) + 1
	mayBeRounded := !inWorkbook || len(digits) <= shownDigits
	if len(digits) < length && mayBeRounded {
		return "", false
	}
	return (digits + strings.Repeat("0", length))[:length], true
}

func startsWithDigit(value string) bool { return value != "" && '0' <= value[0] && value[0] <= '9' }

// number reads digits that a pattern has matched. It is 0 if there are none.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
