package spend_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"cortex/internal/connectors/spend"
	"cortex/internal/facts"
	"cortex/internal/platform/civil"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/money"
)

func TestSpreadingLosesNoCentavo(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		from := civil.Day("2026-01-30")
		entry := spend.Entry{
			Source: "radio",
			From:   from,
			To:     from.Add(rapid.IntRange(0, 400).Draw(t, "days")),
			Amount: money.Decimal(rapid.Int64Range(0, 9_999_999_999_99).Draw(t, "amount")),
		}
		load, err := entry.Load()
		require.NoError(t, err)
		daily, err := load.ByDay()
		require.NoError(t, err)

		var sum money.Decimal
		for _, row := range daily.Rows {
			sum += row.Amount
			require.True(t, row.Day.Within(&entry.From, &entry.To))
			require.LessOrEqual(t, daily.Rows[0].Amount-row.Amount, money.Decimal(1))
		}
		require.Equal(t, entry.Amount, sum)
	})
}

func TestALoadPastALimitIsRefused(t *testing.T) {
	t.Parallel()
	long := spend.Load{Source: "meta", From: "2024-01-01", To: "2026-12-31"}
	for i := range 100 {
		item := facts.SpendItem{Ad: facts.Named{Name: string(rune('一' + i))}}
		long.Lines = append(long.Lines, spend.Line{SpendItem: item, From: long.From, To: long.To, Amount: 1000_00})
	}
	for name, load := range map[string]spend.Load{
		"too many rows": long,
		"too many days": {Source: "meta", From: "2020-01-01", To: "2026-12-31"},
		"backwards":     {Source: "meta", From: "2026-02-01", To: "2026-01-01"},
		"no source":     {Source: " ", From: "2026-01-01", To: "2026-01-01"},
	} {
		_, err := load.ByDay()
		assert.Equal(t, fault.BadInput, fault.KindOf(err), name)
	}
}

func TestARateConvertsToTheNearestCentavo(t *testing.T) {
	t.Parallel()
	rate, err := spend.ParseRate("5,4321")
	require.NoError(t, err)
	assert.Equal(t, "54.38", rate.Convert(10_01).String())
	assert.Equal(t, "54320999999.95", rate.Convert(9_999_999_999_99).String())
	for _, typed := range []string{"0", "-5", "5.43210", "540", "cinco"} {
		_, err := spend.ParseRate(typed)
		assert.Error(t, err, typed)
	}
}
