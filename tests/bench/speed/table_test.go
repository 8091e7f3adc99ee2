package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAPercentileIsASampleAndNeverFlatters(t *testing.T) {
	t.Parallel()
	require.InDelta(t, 2, percentile([]float64{3, 1, 2}, 50), 0)
	require.InDelta(t, 3, percentile([]float64{3, 1, 2}, 95), 0)
	require.InDelta(t, 7, percentile([]float64{7}, 95), 0)

	oneSlow := append(make([]float64, 19), 100)
	require.Zero(t, percentile(oneSlow, 95))
	require.InDelta(t, 100, percentile(oneSlow[1:], 95), 0)
}

func TestResultsArePrintedAsMarkdownWithMissesInBold(t *testing.T) {
	t.Parallel()
	var page strings.Builder
	require.NoError(t, printTables(&page, []row{
		{what: "Searching", measured: "20, 30", beside: "10, 15", ratio: 2, isOperation: true},
		{what: "Forms", measured: text("%d a second", 1200), beside: "60", ratio: 20, target: "8×", holds: true},
		{what: "Memory", measured: "300 MB", target: "Under 256 MB"},
	}))
	require.Equal(t, "\n"+targetsHeader+
		"| Forms | 1,200 a second | 60 | 20.00× | 8× | Yes |\n"+
		"| Memory | 300 MB |  |  | Under 256 MB | **No** |\n"+
		"\n"+operationsHeader+
		"| Searching | 20, 30 | 10, 15 | **2.00×** |\n", page.String())
}
