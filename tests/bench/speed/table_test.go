package main

import (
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
