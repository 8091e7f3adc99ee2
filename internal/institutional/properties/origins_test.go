package properties

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAnOriginIsSpelledAsABrowserSendsIt(t *testing.T) {
	t.Parallel()
	for typed, want := range map[string]string{
		"https://www.example.edu.br":           "https://www.example.edu.br",
		"HTTPS://WWW.Example.edu.br:443/a?b#c": "https://www.example.edu.br",
		"www.example.edu.br/vestibular":        "https://www.example.edu.br",
		"http://localhost:3000/":               "http://localhost:3000",
		"http://[::1]:80":                      "http://[::1]",
		"https://graduação.example":            "https://xn--graduao-2wa9a.example",
	} {
		origins, err := parseOrigins([]string{" " + typed + "\n", "", want})
		require.NoError(t, err, typed)
		require.Equal(t, []string{want}, origins)
	}
}

func TestWhatIsNotOneOriginIsRefusedByName(t *testing.T) {
	t.Parallel()
	for _, typed := range []string{
		"*", "https://*.example.com", "ftp://example.com", "https://", "https://me@example.com", "a.com, b.com",
		"não é origem", "origem",
	} {
		_, err := parseOrigins([]string{typed})
		require.ErrorContains(t, err, typed)
	}
}
