package jobs

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestAFailingPeriodicJobBacksOffAndEndsBeforeItsNextRun(t *testing.T) {
	t.Parallel()
	const interval = 6 * time.Hour

	var minutes []float64
	var total time.Duration
	for attempt := 1; attempt < periodicAttempts; attempt++ {
		wait := periodicBackoff(interval).Delay(attempt)
		minutes = append(minutes, wait.Minutes())
		total += wait
	}

	require.Equal(t, []float64{1, 2, 4, 8, 16, 32, 64, 90, 90}, minutes)
	require.Less(t, total, interval)
}
