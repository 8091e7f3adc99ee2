package telemetry_test

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"cortex/internal/platform/telemetry"
)

// logged returns the lines that write makes, and those that follow in the next minute of a fake clock.
func logged(t *testing.T, write func(*slog.Logger)) []string {
	t.Helper()
	var out bytes.Buffer
	synctest.Test(t, func(*testing.T) {
		write(telemetry.NewLogger(&out, slog.LevelInfo).With("service", "tracking"))
		time.Sleep(time.Minute)
	})
	return strings.Split(strings.TrimSpace(out.String()), "\n")
}

func TestARepeatedErrorIsWrittenTenTimesAndThenCounted(t *testing.T) {
	t.Parallel()
	lines := logged(t, func(log *slog.Logger) {
		for port := range 5000 {
			log.With("error", fmt.Errorf("lead %s: port %d refused", uuid.New(), port)).Error("resolver failed")
		}
	})

	require.Len(t, lines, 11)
	require.JSONEq(t,
		`["ERROR", "repeated lines were left out", "tracking", "resolver failed", "lead #: port # refused", 4990]`,
		gjson.Get(lines[10], "[level,msg,service,line,error,left_out]").Raw,
	)
}

func TestAFloodHidesNeitherAnotherCauseNorItsOwnReturn(t *testing.T) {
	t.Parallel()
	lines := logged(t, func(log *slog.Logger) {
		for range 100 {
			log.Error("resolver failed", "error", errors.New("too slow"))
		}
		log.Error("resolver failed", "error", errors.New("disk full"))
		time.Sleep(11 * time.Second)
		log.Error("resolver failed", "error", errors.New("too slow"))
	})

	require.Len(t, lines, 13)
	require.Contains(t, lines[10], "disk full")
	require.Contains(t, lines[12], `"msg":"resolver failed"`)
}

func TestCausesThatAllDifferAreBoundedToo(t *testing.T) {
	t.Parallel()
	lines := logged(t, func(log *slog.Logger) {
		for i := range 1000 {
			log.Warn("failed", "error", strings.Repeat("x", i))
		}
	})

	require.Len(t, lines, 111)
	require.EqualValues(t, 890, gjson.Get(lines[110], "left_out").Int())
}

func TestRecordsAreNeverLeftOut(t *testing.T) {
	t.Parallel()
	lines := logged(t, func(log *slog.Logger) {
		for range 500 {
			log.Info("erased: keep this line for as long as any older backup")
			log.ErrorContext(telemetry.Always(t.Context()), "fact moved to the dead-letter queue")
		}
	})

	require.Len(t, lines, 1000)
}
