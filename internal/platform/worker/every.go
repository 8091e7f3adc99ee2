package worker

import (
	"context"
	"log/slog"
	"time"
)

// Every runs a job at once and then at an interval, until ctx ends. A run may take the whole
// interval, since one statement of retention can read most of a table.
//
// A run that fails is tried again sooner, after a pause that doubles from 1/360 of the interval to
// a quarter of it. A six-hourly job so waits a minute after its first failure, and at most 90 minutes.
func Every(ctx context.Context, log *slog.Logger, interval time.Duration, job func(context.Context) error) {
	loop := NewLoop(interval)
	loop.retry = Backoff{Min: interval / 360, Max: interval / 4}
	loop.Run(ctx, log, func(ctx context.Context) (bool, error) {
		ctx, cancel := context.WithTimeout(ctx, interval)
		defer cancel()
		return false, job(ctx)
	})
}
