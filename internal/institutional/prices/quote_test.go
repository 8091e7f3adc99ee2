package prices_test

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/internal/institutional/prices"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/money"
)

func TestAQuotesLinesAddUpAndItNeverGoesBelowZero(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(8, 1))
	// Tiny amounts find the roundings, and huge ones any overflow.
	upTo := func(most int64) money.Decimal { return money.Decimal(1 + random.Int64N(max(most>>random.IntN(40), 1))) }
	for range 5000 {
		lot := prices.Lot{Lot: facts.Lot{Price: upTo(999_999_999_999) - 1}}
		discounts, percents := make([]prices.Discount, random.IntN(6)), map[string]money.Decimal{}
		for i := range discounts {
			d := prices.Discount{
				Record:   versioned.Record{ID: ids.New()},
				Discount: facts.Discount{Stacks: true, Amount: new(upTo(999_999_999_999))},
			}
			if random.IntN(2) == 0 {
				d.Amount, d.Percent = nil, new(money.Decimal(1+random.IntN(int(money.Whole))))
				percents[d.ID.String()] = *d.Percent
			}
			discounts[i] = d
		}
		lines, total, err := prices.Itemise(lot, "2027-03-14", discounts)
		require.NoError(t, err)
		require.Len(t, lines, 1+len(discounts))

		left := lines[0].Amount
		require.Equal(t, lot.Price, left)
		for _, line := range lines[1:] {
			if percent, ok := percents[line.RuleID.String()]; ok {
				exact := new(big.Rat).Mul(big.NewRat(int64(left), 1), big.NewRat(int64(percent), 100_00))
				require.Equal(
					t,
					exact.FloatString(0),
					big.NewInt(int64(-line.Amount)).String(),
					"to the nearest centavo, and a half upwards",
				)
			}
			left += line.Amount
			require.LessOrEqual(t, line.Amount, money.Decimal(0))
			require.GreaterOrEqual(t, left, money.Decimal(0))
		}
		require.Equal(t, left, total)

		random.Shuffle(len(discounts), func(i, j int) { discounts[i], discounts[j] = discounts[j], discounts[i] })
		shuffled, _, err := prices.Itemise(lot, "2027-03-14", discounts)
		require.NoError(t, err)
		require.Equal(t, lines, shuffled, "the order in which they are named does not matter")
	}
}
