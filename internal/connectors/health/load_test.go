package health

import (
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
)

func TestAReportOfAMillionDeliveriesCountsOnlyTheNewest(t *testing.T) {
	t.Parallel()
	teststack.SkipIfShort(t)
	db := teststack.Open(t, facts.Connectors)
	tenant, connector := uuid.New(), uuid.New()
	require.NoError(t, db.InTenant(t.Context(), tenant, func(tx *postgres.Tx) error {
		_, err := tx.ExecContext(t.Context(), `
			SET LOCAL statement_timeout = 0;
			INSERT INTO deliveries (
				tenant_id, id, connector_id, kind, occurred_at, url, sale, is_imported,
				status, reason, detail, attempts, was_sent, created_at)
			SELECT current_tenant(), lpad(to_hex(n), 32, '0')::uuid, ?, 'lead', now(), '', '{}', false,
				(ARRAY['delivered', 'skipped'])[n % 2 + 1], (ARRAY['', 'no_consent'])[n % 2 + 1], '', 1, true,
				now() - (1000000 - n) * interval '0.5 seconds'
			FROM generate_series(1, 1000000) AS n`, connector)
		return err
	}))

	began := time.Now()
	reports, err := Load(t.Context(), db, tenant, []uuid.UUID{connector})
	require.NoError(t, err)
	t.Logf("the report took %s", time.Since(began))

	report := reports[connector][0]
	require.True(t, report.IsPartial())
	require.Equal(t, []int{MaxCounted, MaxCounted}, []int{report.Outcomes[0].LastWeek, report.Outcomes[1].LastWeek})
}
