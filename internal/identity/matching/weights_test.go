package matching_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/identity/matching"
)

func TestOnlyTheListedSignalsCanBeRaisedToTheThreshold(t *testing.T) {
	t.Parallel()
	weights := matching.Defaults()
	weights["added_later"] = 0.5

	var accepted []matching.Weight
	for _, weight := range slices.Sorted(maps.Keys(weights)) {
		if _, err := weights.With(map[string]float64{string(weight): weights[matching.Threshold]}); err == nil {
			accepted = append(accepted, weight)
		}
	}

	require.ElementsMatch(t, []matching.Weight{
		"threshold", "suspicion", "decay_after_days", "decay_days",
		"document_verified", "document_declared", "contact_verified_twice", "phone_verified_once", "email",
		"browser_and_contact",
	}, accepted)
}

func TestStoredWeightsThatAreUnsafeAreAppliedBelowTheThreshold(t *testing.T) {
	t.Parallel()
	stored, want := matching.Defaults(), matching.Defaults()
	stored[matching.SameNameAndBirth], want[matching.SameNameAndBirth] = 0.95, 0.89
	stored[matching.EmailDeclared], want[matching.EmailDeclared] = 0.99, 0.99
	delete(stored, matching.PhoneNinthDigit)

	require.InDeltaMapValues(t, want, stored.Safe(), 1e-9)
}
