package formfields_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/shared/formfields"
	"cortex/internal/shared/pii"
)

func TestAnAreaAfterAPhoneIsItsCodeOnlyIfItHoldsDigits(t *testing.T) {
	t.Parallel()
	for area, want := range map[string]pii.Kind{"41": pii.Phone, "Direito": ""} {
		places := formfields.Classify([]formfields.Field{
			{Label: "Celular", Values: []string{"98888-0001"}},
			{Label: "Área", Values: []string{area}},
		}, formfields.Rules{})
		require.Equal(t, want, places[1].Kind, area)
	}
}
