package heap

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestACacheKeepsTheLatestTextsThatFit(t *testing.T) {
	t.Parallel()
	cache := NewCache[int](80)
	for i := range 9 {
		cache.Add(fmt.Sprintf("text %05d", i), i)
	}
	cache.Add(strings.Repeat("x", 11), 9)

	for text, want := range map[string]bool{
		"text 00000": false, "text 00001": true, "text 00008": true,
		"xxxxxxxxxxx": false,
	} {
		_, kept := cache.Get(text)
		require.Equal(t, want, kept, text)
	}
}

func TestTheLimitGivesWayToMemoryThatIsReallyInUse(t *testing.T) {
	t.Parallel()
	require.EqualValues(t, target, limitFor(100<<20))
	require.EqualValues(t, 1200<<20, limitFor(1000<<20))
}
