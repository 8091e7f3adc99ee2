package pii_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/shared/pii"
)

func TestCPFNeedsBothCheckDigits(t *testing.T) {
	t.Parallel()
	for digits, want := range map[string]bool{
		"52998224725": true, "01234567890": true, "12345678909": true,
		"52998224726": false, "52998224733": false, "11111111111": false, "5299822472": false, "529.982.247-25": false,
		"": false,
	} {
		require.Equal(t, want, pii.ValidCPF(digits), digits)
	}
}

func TestCNPJMayHoldLetters(t *testing.T) {
	t.Parallel()
	for s, want := range map[string]bool{
		"00000000000191": true, "12ABC34501DE35": true,
		"00000000000192": false, "12ABD34501DE35": false, "12abc34501de35": false, "00000000000000": false,
		"191": false,
	} {
		require.Equal(t, want, pii.ValidCNPJ(s), s)
	}
}
