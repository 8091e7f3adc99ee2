package leadfile

import (
	"testing"

	"github.com/stretchr/testify/assert"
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
