package spend

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"cortex/internal/platform/fault"
	"cortex/internal/platform/money"
)

// Reais is the currency of every report.
const Reais = "BRL"

// Rate is what one unit of a currency costs in reais, in ten-thousandths, as the central bank quotes it.
type Rate int64

const rateUnit = 10_000

// RatePattern matches a rate as it is typed.
var RatePattern = regexp.MustCompile(`^(\d{1,2})(?:[.,](\d{1,4}))?$`)

// ParseRate returns zero for an empty text.
func ParseRate(typed string) (Rate, error) {
	typed = strings.TrimSpace(typed)
	if typed == "" {
		return 0, nil
	}
	var rate int64
	if parts := RatePattern.FindStringSubmatch(typed); parts != nil {
		rate, _ = strconv.ParseInt(parts[1]+(parts[2] + "0000")[:4], 10, 64) // the pattern admits only digits
	}
	if rate == 0 {
		return 0, fault.BadInput.Because("spend_bad_rate",
			"write the rate as a number such as 5,4321, below 100 and with at most four decimals")
	}
	return Rate(rate), nil
}

// Convert returns an amount in reais, to the nearest centavo.
func (r Rate) Convert(amount money.Decimal) money.Decimal {
	whole, rest := amount/rateUnit, amount%rateUnit // Apart, so that no product overflows.
	return whole*money.Decimal(r) + (rest * money.Decimal(r)).Per(rateUnit)
}

func (r Rate) String() string { return fmt.Sprintf("%d.%04d", int64(r/rateUnit), int64(r%rateUnit)) }
