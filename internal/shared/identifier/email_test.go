package identifier

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Which addresses are valid is stored, so the rule must stay that of version 0.1.0.
func TestAnAddressHasTheShapeThatItHadWhenStored(t *testing.T) {
	t.Parallel()
	stored := regexp.MustCompile(`^[^\s@<>()\[\],;:"\\]+@(?:[\pL\pN](?:[\pL\pN-]*[\pL\pN])?\.)+\pL[\pL\pN-]+$`)
	pieces := []string{"ana", "ana", "br", "br", "é", "7", ".", ".", ".", "-", "+", "@", " ", ",", `\`, ""}
	random := rand.New(rand.NewPCG(1, 2))
	some := func(most int) string {
		var text strings.Builder
		for range random.IntN(most + 1) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		return text.String()
	}
	valid := 0
	for range 40_000 {
		text := some(3) + "@" + some(5)
		require.Equal(t, stored.MatchString(text), isEmail(text), text)
		if isEmail(text) {
			valid++
		}
	}
	require.Greater(t, valid, 100)
}
