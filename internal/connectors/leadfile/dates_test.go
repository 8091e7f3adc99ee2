package leadfile

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnHourIsPutOnTheTwentyFourHourClock(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		hour   int
		period string
		want   int
	}{
		{9, "", 9},
		{12, "", 12},
		{12, "AM", 0},
		{12, "p.m.", 12},
		{9, "da manhã", 9},
		{9, "da noite", 21},
		{15, "da tarde", 15},
	} {
		assert.Equal(t, c.want, hourOfDay(c.hour, c.period), "%d %s", c.hour, c.period)
	}
}

func TestTheShortcutForUsualTimesReadsThemAsTheFullRulesDo(t *testing.T) {
	t.Parallel()
	zone, err := time.LoadLocation(defaultZone)
	require.NoError(t, err)
	dates := calendar{zone: zone}
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		at := time.Unix(1e9+random.Int64N(7e8), 0).In(zone)
		for _, layout := range usualLayouts {
			written := at.Format(layout)
			short, isUsual := dates.parseUsualTime(written)
			full, isValid := dates.parseAnyTime(written)
			require.True(t, isUsual && isValid, written)
			require.Equal(t, full, short, written)
		}
	}
}
