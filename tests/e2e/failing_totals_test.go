package e2e_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
	"cortex/internal/tracking/labels"
	"cortex/tests/e2e"
)

// awaitCounted waits until the tenant's totals have its one visit.
func awaitCounted(t *testing.T, cortex *e2e.Cortex, tenant *e2e.Tenant) {
	t.Helper()
	teststack.Await(t, "the visit to be counted", func() bool {
		return cortex.Count(
			facts.Tracking,
			"daily_totals WHERE tenant_id = $1 AND cut = ':' AND metric = 'visits' HAVING sum(count) = 1",
			tenant.ID,
		) == 1
	})
}

func TestATenantWhoseTotalsFailBacksOffAndCanStillErase(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	cortex.SQL(facts.Tracking, `ALTER TABLE daily_totals ADD CONSTRAINT broken CHECK (tenant_id <> $1)`, cortex.ID)
	cortex.NewBrowser().Visit("/")
	person := personWithText(cortex.Tenant, "jacaranda")
	cortex.Other.NewBrowser().Visit("/")
	awaitCounted(t, cortex, cortex.Other)

	requireErased(t, cortex, person)
	requireNowhere(t, cortex, "jacaranda")

	const failed = "a tenant's totals failed"
	cortex.Log.Await(t, failed, 2)
	cortex.SQL(facts.Tracking, `ALTER TABLE daily_totals DROP CONSTRAINT broken`)
	var delays []string
	for line := range strings.Lines(cortex.Log.String()) {
		if strings.Contains(line, failed) {
			require.Equal(t, cortex.ID.String(), gjson.Get(line, "tenant_id").String())
			delays = append(delays, gjson.Get(line, "retry_in").String())
		}
	}
	require.Equal(t, []string{"1s", "2s"}, delays[:2])
	awaitCounted(t, cortex, cortex.Tenant)
}

func TestATenantWhoseTotalsHangDelaysNoOther(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	isWaiting := func() []string {
		return cortex.SQL(facts.Tracking, `
			SELECT pid || ' ' || xact_start FROM pg_stat_activity
			WHERE datname = current_database() AND wait_event = 'advisory' AND query LIKE '%totals%'`)
	}
	require.NoError(t, openAs(t, cortex, facts.Tracking).InTenant(t.Context(), cortex.ID, func(tx *postgres.Tx) error {
		require.NoError(t, labels.Lock(t.Context(), tx))
		cortex.NewBrowser().Visit("/")
		teststack.Await(t, "the counter to wait for the lock", func() bool { return len(isWaiting()) == 1 })
		stuck := isWaiting()

		cortex.Other.NewBrowser().Visit("/")
		awaitCounted(t, cortex, cortex.Other)
		require.Equal(t, stuck, isWaiting(), "the first tenant's batch had not even timed out")
		return nil
	}))
	awaitCounted(t, cortex, cortex.Tenant)
}
