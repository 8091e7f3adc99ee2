package inbox

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// waits follows a row until it is retained.
func waits(published bool) (all []time.Duration, total time.Duration) {
	policy := Policy{AnswerWait: 5 * time.Minute}
	now := time.Date(2027, 3, 14, 0, 0, 0, 0, time.UTC)
	for s := (Schedule{}); ; now = s.NextAttemptAt {
		s = policy.afterAttempt(s, now, published)
		if s.Status == Retained {
			return all, total
		}
		all = append(all, s.NextAttemptAt.Sub(now))
		total += s.NextAttemptAt.Sub(now)
	}
}

func TestARefusedRowBacksOffFromASecondToFiveMinutesForADay(t *testing.T) {
	t.Parallel()
	all, total := waits(false)
	require.Equal(t, []time.Duration{time.Second, 2 * time.Second, 4 * time.Second}, all[:3])
	require.Equal(t, 5*time.Minute, all[20])
	require.Equal(t, 24*time.Hour, total)
}

func TestAnUnansweredRowDoesNotFloodTheQueue(t *testing.T) {
	t.Parallel()
	all, total := waits(true)
	require.Equal(t, 5*time.Minute, all[0])
	require.Len(t, all, 10)
	require.Equal(t, 24*time.Hour, total)
}
