package broker_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/platform/broker"
)

func TestAPatternMatchesAsOnATopicExchange(t *testing.T) {
	t.Parallel()
	for pattern, want := range map[string]bool{
		"identity.person.merged":   true,
		"identity.*.merged":        true,
		"*.*.*":                    true,
		"#":                        true,
		"#.#.merged":               true,
		"identity.#":               true,
		"identity.person.merged.#": true,
		"identity.*":               false,
		"identity.person.merged.*": false,
		"identity.person.mer*":     false,
		"Identity.#":               false,
		"":                         false,
	} {
		require.Equal(t, want, broker.Matches(pattern, "identity.person.merged"), pattern)
	}
}
