package worker_test

import (
	"context"
	"errors"
	"log/slog"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"cortex/internal/platform/worker"
)

func TestAFailingPeriodicJobBacksOffAndRecovers(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		locked := errors.New("could not get the lock")
		outcomes := []error{locked, locked, locked, locked, locked, locked, locked, locked, locked, nil, locked, nil}
		var (
			minutesWaited []float64
			lastRun       = time.Now()
		)
		ctx, stop := context.WithCancel(t.Context())
		defer stop()

		worker.Every(ctx, slog.New(slog.DiscardHandler), 6*time.Hour, func(context.Context) error {
			outcome := outcomes[len(minutesWaited)]
			minutesWaited = append(minutesWaited, time.Since(lastRun).Minutes())
			lastRun = time.Now()
			if len(minutesWaited) == len(outcomes) {
				stop()
			}
			return outcome
		})

		require.Equal(t, []float64{0, 1, 2, 4, 8, 16, 32, 64, 90, 90, 360, 1}, minutesWaited)
	})
}
