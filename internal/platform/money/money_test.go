package money_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/platform/money"
)

func TestAnAmountIsReadAsTypedOrRefusedIfItCouldBeTwo(t *testing.T) {
	t.Parallel()
	for typed, read := range map[string]string{
		"1499.9": "1499.90", "1499,90": "1499.90", "R$ 1.499,90": "1499.90", "1,499.90": "1499.90", "1500": "1500.00",
		"0,05": "0.05",
	} {
		amount, err := money.Parse(typed)
		require.NoError(t, err, typed)
		require.Equal(t, read, amount.String())
	}
	for _, typed := range []string{"1.500", "1,500", "0.005", "-1", "1e3", "", "1.49,90", "10000000000", "dez", "10%"} {
		_, err := money.Parse(typed)
		require.ErrorContains(t, err, "two decimals", typed)
	}
}

func TestAPercentageTakesItsOwnSignAndNotThatOfMoney(t *testing.T) {
	t.Parallel()
	share, err := money.ParsePercentage("12,5 %")
	require.NoError(t, err)
	require.Equal(t, "12.50", share.String())

	_, err = money.ParsePercentage("R$ 10")
	require.ErrorContains(t, err, "no sign")
}
