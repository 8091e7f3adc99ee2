package upgrade

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestARecordingIsAlwaysOneToTwoDaysOld(t *testing.T) {
	recordedAt := time.Date(2027, 1, 1, 8, 0, 0, 0, time.UTC)
	const recording = `2027-01-01 08:00:00+00 {"day": "2026-12-31", "birth_date": "2006-03-14"}`

	for now, want := range map[string]string{
		"2027-01-02T08:00:00Z": recording,
		"2027-01-01T08:00:01Z": `2026-12-31 08:00:00+00 {"day": "2026-12-30", "birth_date": "2006-03-14"}`,
		"2036-03-02T07:59:59Z": `2036-02-29 08:00:00+00 {"day": "2036-02-28", "birth_date": "2006-03-14"}`,
		"2026-06-10T09:00:00Z": `2026-06-09 08:00:00+00 {"day": "2026-06-08", "birth_date": "2006-03-14"}`,
	} {
		instant, err := time.Parse(time.RFC3339, now)
		require.NoError(t, err)
		assert.Equal(t, want, shiftToYesterday(recordedAt, instant).apply(recording), "at %s", now)
	}
}
