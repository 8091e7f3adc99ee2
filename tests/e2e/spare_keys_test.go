package e2e_test

import (
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/internal/tracking/retention"
	"cortex/tests/e2e"
)

func TestAPersonsBrowserCannotCollectVisitorKeysForGood(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	browser := cortex.NewBrowser()
	browser.KeepCookies = true
	ana := browser.Submit(Form{"name": "Ana Lima"})
	for range 30 {
		browser.VisitorKey = uuid.NewString()
		browser.Visit("/")
	}
	keysAt := func(now time.Time) int {
		require.NoError(t, retention.Expire(t.Context(), openAs(t, cortex, facts.Tracking), now))
		return cortex.Count(facts.Tracking, "lead_keys WHERE lead_id = $1", ana.LeadID)
	}
	require.Equal(t, 31, keysAt(time.Now()))
	require.Equal(t, 20, keysAt(time.Now().AddDate(0, 8, 0)))
}
