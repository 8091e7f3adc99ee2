package spendfile

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	iso4217 "golang.org/x/text/currency"

	"cortex/internal/connectors/leadfile"
	"cortex/internal/connectors/spend"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/money"
)

var currencySigns = map[string]string{"R$": spend.Reais, "US$": "USD", "$": "USD", "€": "EUR", "£": "GBP"}

func currencyCode(written string) string {
	written = strings.ToUpper(written)
	return cmp.Or(currencySigns[written], written)
}

func isCurrency(written string) bool {
	_, err := iso4217.ParseISO(currencyCode(written))
	return err == nil
}

var (
	signedAmount = regexp.MustCompile(`^(R\$|US\$|[$€£]|[A-Z]{3})? *(.*?) *(R\$|US\$|[$€£]|[A-Z]{3})?$`)
	withDecimals = regexp.MustCompile(`([.,])(?:\d\d?|\d{4,})$`)
	// twoWays is either a thousand or more, or an amount with three decimals.
	twoWays = regexp.MustCompile(`^[1-9]\d{0,2}([.,])\d{3}$`)
	// millions repeats its mark, which so cannot be the decimal one.
	millions      = regexp.MustCompile(`^\d{1,3}(?:(?:\.\d{3}){2,}|(?:,\d{3}){2,})$`)
	threeDecimals = regexp.MustCompile(`^\d+[.,]\d{3}$`)
	// scientific is how a workbook stores some numbers, such as 7.0000000000000007E-2 for seven centavos.
	scientific = regexp.MustCompile(`^\d(?:\.\d+)?[eE](?:-\d\d?|\+?0?[0-3])$`)
)

// readAmounts gives each line its amount, and the load its currency. A file that names none is in reais.
func (r *report) readAmounts(file *File) error {
	mark := r.decimalMark()
	for i, read := range r.rows {
		sign, number := cutSign(read.cells[amount])
		spent, isValid := parseAmount(number, mark, sign)
		if !isValid {
			return fault.BadInput.Because("spend_bad_amount",
				"row %d has %q, which is not plainly an amount: write it as 1500 or 1.500,00, with no minus sign",
				read.number, quoted(read.cells[amount]))
		}
		file.Lines[i].Amount = spent

		code := currencyCode(cmp.Or(read.cells[currency], r.layout.currency, sign, spend.Reais))
		if code == spend.Reais || spent == 0 {
			continue
		}
		if !isCurrency(code) {
			return fault.BadInput.Because("spend_bad_currency",
				"row %d has %q, which is not a currency's code", read.number, quoted(code))
		}
		if file.Currency != "" && file.Currency != code {
			return fault.BadInput.Because("spend_two_currencies",
				"the file has amounts in %s and in %s: load each in a file of its own", file.Currency, code)
		}
		file.Currency = code
		file.Lines[i].IsForeign = true
	}
	return nil
}

// cutSign parts an amount from the currency that is written before or after it.
func cutSign(cell string) (sign, number string) {
	parts := signedAmount.FindStringSubmatch(cell)
	if parts == nil {
		return "", cell
	}
	return cmp.Or(parts[1], parts[3]), parts[2]
}

// decimalMark returns the one that the file's amounts have, or "" if they show none or both.
func (r *report) decimalMark() string {
	marks := map[string]bool{}
	for _, read := range r.rows {
		_, number := cutSign(read.cells[amount])
		if parts := withDecimals.FindStringSubmatch(number); parts != nil {
			marks[parts[1]] = true
		}
	}
	switch {
	case marks[","] && marks["."]:
		return ""
	case marks[","]:
		return ","
	case marks["."]:
		return "."
	default:
		return ""
	}
}

// parseAmount takes an empty cell for zero, as both platforms mean it.
func parseAmount(number, decimalMark, sign string) (money.Decimal, bool) {
	if number == "" || number == "-" { // An accountant's format shows zero as "R$ -".
		return 0, sign == "" || isCurrency(sign)
	}
	if decimalMark == "" && sign == "R$" {
		decimalMark = ","
	}
	ambiguous := twoWays.FindStringSubmatch(number)
	switch {
	case ambiguous != nil && decimalMark == "":
		return 0, false
	case ambiguous != nil && ambiguous[1] != decimalMark, millions.MatchString(number):
		number = strings.NewReplacer(".", "", ",", "").Replace(number)
	case scientific.MatchString(number):
		stored, _ := strconv.ParseFloat(number, 64) // the pattern admits only numbers
		number = strconv.FormatFloat(stored, 'f', 4, 64)
	case threeDecimals.MatchString(number):
		number += "0" // It then reads as a computed amount, which is rounded.
	}
	return leadfile.Amount(number)
}
