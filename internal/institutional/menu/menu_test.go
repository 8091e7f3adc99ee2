package menu

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAnUnbuiltAreaIsShownDisabledAndAnEmptyGroupIsNot(t *testing.T) {
	t.Parallel()
	unbuilt := Item{Key: "wallet", Parent: "ai", Path: "/wallet"}

	shown := treeUnder("", []Item{{Key: "ai", Enabled: true}, unbuilt, {Key: "platform", Enabled: true}})

	require.Equal(t, []Item{{Key: "ai", Enabled: true, Children: []Item{unbuilt}}}, shown)
}
