package main

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"os"

	"cortex/internal/demo"
	"cortex/internal/platform/telemetry"
	"cortex/tests/bench/rig"
)

// withSystem calls fn with an empty Cortex that has no rate limits, and then
// leaves nothing of it behind. The services' warnings and errors go to log.
func withSystem(ctx context.Context, log io.Writer, fn func(demo.System) error) (err error) {
	dir, err := os.MkdirTemp("", "cortex-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()

	options, err := rig.Options(ctx, dir)
	if err != nil {
		return err
	}

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var failure error
	err = demo.Run(ctx, options, telemetry.NewLogger(log, slog.LevelWarn), func(system demo.System) {
		failure = fn(system)
		stop()
	})
	return errors.Join(failure, err)
}
