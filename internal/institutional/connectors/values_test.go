package connectors

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/internal/shared/connectorspec"
)

type pairs = map[string]string

var sample = connectorspec.Description{
	Settings: []connectorspec.Field{
		{Key: "url", Format: connectorspec.WebAddress, IsAddress: true},
		{Key: "code", IsOptional: true},
	},
	Secrets: []connectorspec.Field{
		{Key: "token"},
		{Key: "signing", Generate: func() string { return "made by Cortex" }},
	},
}

const shown = "https://crm.example/…"

var saved = facts.Connector{
	Settings: pairs{"url": shown},
	Sealed:   map[string][]byte{"url": {1}, "token": {1}, "signing": {1}},
}

func TestWhatIsStoredAndSealedFollowsTheDescription(t *testing.T) {
	t.Parallel()
	const whole = "https://crm.example/leads?key=1"
	for name, c := range map[string]struct {
		input  Input
		stored facts.Connector
		want   values
	}{
		"a new connector": {
			input: Input{Settings: pairs{"url": whole, "code": " "}, Secrets: pairs{"token": " pasted token\n"}},
			want: values{
				settings:  pairs{"url": shown},
				secrets:   pairs{"url": whole, "token": "pasted token", "signing": "made by Cortex"},
				generated: "made by Cortex",
			},
		},
		"what was shown is sent back": {
			input:  Input{Settings: pairs{"url": shown, "code": "T1"}},
			stored: saved,
			want:   values{settings: pairs{"url": shown, "code": "T1"}, secrets: pairs{}},
		},
		"a blank secret asks for a new one": {
			input:  Input{Settings: pairs{"url": shown}, Secrets: pairs{"signing": ""}},
			stored: saved,
			want: values{
				settings:  pairs{"url": shown},
				secrets:   pairs{"signing": "made by Cortex"},
				generated: "made by Cortex",
			},
		},
	} {
		got, err := parseValues(sample, c.input, c.stored)
		require.NoError(t, err, name)
		require.Equal(t, c.want, got, name)
	}
}

func TestABadValueIsRefusedByItsKey(t *testing.T) {
	t.Parallel()
	address := pairs{"url": shown}
	for want, input := range map[string]Input{
		"url is missing":                {},
		"url must be an https address":  {Settings: pairs{"url": "https://ana:secret@crm.example"}},
		"url must be typed whole":       {Settings: pairs{"url": "https://other.example/…"}},
		"code must be up to 64 letters": {Settings: pairs{"url": shown, "code": "two words"}},
		"token must be 8 to 1,000":      {Settings: address, Secrets: pairs{"token": ""}},
		"takes only [token signing]":    {Settings: address, Secrets: pairs{facts.ClientSecret: "chosen by me"}},
	} {
		_, err := parseValues(sample, input, saved)
		require.ErrorContains(t, err, want)
	}

	_, err := parseValues(sample, Input{Settings: pairs{"url": "https://crm.example"}}, facts.Connector{})
	require.EqualError(t, err, "token is missing")
}
