package edge

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzABodyIsValidExactlyIfTheStandardLibrarySaysSo(f *testing.F) {
	for _, seed := range []string{
		``, ` `, `{}`, `{} x`, `{"a":1,}`, `[1,]`, `{"a":01}`, `{"a":-}`, `{"a":1.}`, `{"a":1e}`, `{"a":nul}`, `{a:1}`,
		`{"a":"\u12"}`, `{"a":"\x"}`, "{\"a\":\"\n\"}", "{\"a\":\"\xff\"}", `{"a":[{"b":-1.5e+3},true,null]}`,
		strings.Repeat("[", 10_001) + strings.Repeat("]", 10_001),
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		require.Equal(t, json.Valid(body), isValidJSON(body))
	})
}
