package jobs

import (
	"context"
	"errors"
	"log/slog"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
)

// logFailures warns of each attempt that fails, which River itself logs only as information.
func logFailures(log *slog.Logger) river.HookWorkEndFunc {
	return func(ctx context.Context, job *rivertype.JobRow, err error) error {
		snoozed := errors.As(err, new(*rivertype.JobSnoozeError))
		stopping := errors.Is(ctx.Err(), context.Canceled)
		if err != nil && !snoozed && !stopping {
			log.WarnContext(ctx, "job failed, will retry", "job", job.Queue, "attempt", job.Attempt, "error", err)
		}
		return err
	}
}

// warningsOnly keeps River's routine reports, some of which come every few seconds, out of the log.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
