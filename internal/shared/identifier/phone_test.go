package identifier

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheShortcutForMobilesAgreesWithTheLibrary(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for start := range 10_000 {
		digits := fmt.Sprintf("%s%04d%07d", []string{"", "+55"}[random.IntN(2)], start, random.IntN(10_000_000))
		want, wantValid := libraryE164(digits)
		got, valid := e164(digits)
		require.Equal(t, want, got, digits)
		require.Equal(t, wantValid, valid, digits)
	}
}
