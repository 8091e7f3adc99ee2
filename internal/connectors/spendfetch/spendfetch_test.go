package spendfetch_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"cortex/internal/connectors/spendfetch"
	"cortex/internal/platform/civil"
)

func TestAFetchGoesBackToWhatCouldStillChangeAtTheLast(t *testing.T) {
	t.Parallel()
	for lastFetched, want := range map[civil.Day]civil.Day{
		"":           "2026-09-30",
		"2026-12-29": "2026-12-01",
		"2026-10-29": "2026-10-01",
		"2020-01-01": "2025-12-28",
	} {
		assert.Equal(t, want, spendfetch.FirstDay(lastFetched, "2026-12-29"), lastFetched)
	}
}
