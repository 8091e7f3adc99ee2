// Package money holds amounts and percentages exactly, as whole hundredths.
package money

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"cortex/internal/platform/fault"
	"cortex/internal/platform/words"
)

// Decimal is a number of hundredths: centavos, or hundredths of a percent. As text it is 1499.90.
type Decimal int64

// Whole is 100 percent.
const Whole Decimal = 100_00

// maxDigits keeps the product of an amount and a percentage within 64 bits.
const maxDigits = 10

var (
	plain = regexp.MustCompile(`^(\d+)(?:[.,](\d{1,2}))?$`)
	// grouped needs its cents: 1.500 alone is a thousand and a half in Brazil, and one and a half elsewhere.
	grouped = regexp.MustCompile(`^(\d{1,3}(?:\.\d{3})+),(\d{1,2})$|^(\d{1,3}(?:,\d{3})+)\.(\d{1,2})$`)
)

// Parse reads an amount that is not negative, as it is typed in Brazil or elsewhere.
func Parse(typed string) (Decimal, error) {
	return parse(strings.TrimPrefix(strings.TrimSpace(typed), "R$"))
}

// ParsePercentage is [Parse] for a percentage. Neither takes the other's sign.
func ParsePercentage(typed string) (Decimal, error) {
	return parse(strings.TrimSuffix(strings.TrimSpace(typed), "%"))
}

func parse(text string) (Decimal, error) {
	text = strings.TrimSpace(text)
	var units, cents string
	if parts := plain.FindStringSubmatch(text); parts != nil {
		units, cents = parts[1], parts[2]
	} else if parts := grouped.FindStringSubmatch(text); parts != nil {
		units, cents = words.Digits(parts[1]+parts[3]), parts[2]+parts[4]
	}
	if units == "" || len(units) > maxDigits {
		return 0, fault.BadInput.Because(
			"not_a_decimal",
			"write a number such as 1500, 1500.00 or 1.500,00, with at most two decimals and no sign",
		)
	}
	hundredths, err := strconv.ParseInt(units+(cents + "00")[:2], 10, 64)
	return Decimal(hundredths), err
}

// Percent returns a share of an amount, to the nearest centavo. Half a centavo rounds up.
func (d Decimal) Percent(share Decimal) Decimal { return (d*share + Whole/2) / Whole }

// Per returns the amount for each of a number of things, to the nearest centavo. Half a centavo rounds up.
func (d Decimal) Per(count int) Decimal { return (2*d + Decimal(count)) / Decimal(2*count) }

// Over returns how many times the amount holds another, to the nearest hundredth.
func (d Decimal) Over(other Decimal) Decimal { return (200*d + other) / (2 * other) }

// Split returns even shares that add up to the amount. The first ones take the centavos that are left over.
func (d Decimal) Split(count int) []Decimal {
	shares := make([]Decimal, count)
	for i := range shares {
		shares[i] = d / Decimal(count)
		if Decimal(i) < d%Decimal(count) {
			shares[i]++
		}
	}
	return shares
}

func (d Decimal) String() string {
	if d < 0 {
		return "-" + (-d).String()
	}
	return fmt.Sprintf("%d.%02d", int64(d/100), int64(d%100))
}

// MarshalText makes it a string in JSON, which no reader turns into a float.
func (d Decimal) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText is [Parse].
func (d *Decimal) UnmarshalText(text []byte) (err error) {
	*d, err = Parse(string(text))
	return err
}
