package journey_test

import (
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/page"
	"cortex/internal/platform/postgres"
	"cortex/internal/tracking/journey"
)

// insertBrowsers makes 900 browsers over ten days, each with two visits that are up to three days apart. A flood of
// 5,200 more comes from one source within an hour, four days ago. Times are whole minutes, so that many are equal.
const insertBrowsers = `
	WITH browser AS (
		SELECT n, md5(n::text)::uuid AS id,
			date_trunc('minute', now()) - interval '1 minute' * CASE
				WHEN n <= 900 THEN 4320 + abs(hashint4(n) % 10080)
				ELSE 5760 + n % 60
			END AS came,
			CASE WHEN n <= 900 THEN interval '1 hour' * (ARRAY[0, 1, 23, 24, 25, 72])[1 + n % 6] ELSE '0' END AS stayed
		FROM generate_series(1, 6100) n
	), lead AS (
		INSERT INTO leads (tenant_id, id, birth_source, property_id, is_robot, has_submission, consent, consent_at,
			first_seen_at, last_seen_at)
		SELECT current_tenant(), id, 'web', id, n % 17 = 0, false, '{}', came, came, came + stayed FROM browser
	)
	INSERT INTO sessions (tenant_id, id, lead_id, property_id, ingest_key_id, is_robot, started_at, last_seen_at,
		consent_state, consent_ads, consent_source, utm_source, utm_medium, utm_campaign, utm_term, utm_content, utm_id,
		acquisition_params)
	SELECT current_tenant(), gen_random_uuid(), id, id, id, false, came + stayed * visit, came + stayed * visit,
		'absent', 'absent', '',
		CASE WHEN n > 900 THEN 'flood' ELSE (ARRAY['flood', 'common', 'common', 'rare', ''])[1 + (n + visit) % 5] END,
		'', 'week-' || extract(week FROM came), '', '', '', '{}'
	FROM browser, generate_series(0, 1) visit
	WHERE n <= 900 OR visit = 0`

const selectLeadsPlainly = `
	SELECT id FROM leads
	WHERE NOT is_robot AND id IN (
		SELECT lead_id FROM sessions
		WHERE ?source IN ('', utm_source) AND ?name IN ('', utm_campaign) AND started_at < ?to)
	ORDER BY last_seen_at DESC, id DESC`

func TestLeadsOfACampaignAreThoseOfAPlainQueryInTheSameOrder(t *testing.T) {
	t.Parallel()
	reader := journey.Reader{DB: teststack.Open(t, facts.Tracking), Tenant: ids.New()}
	var week string
	require.NoError(t, reader.DB.InTenant(t.Context(), reader.Tenant, func(tx *postgres.Tx) error {
		if _, err := tx.ExecContext(t.Context(), insertBrowsers); err != nil {
			return err
		}
		return tx.NewRaw(`SELECT 'week-' || extract(week FROM now() - interval '7 days')`).Scan(t.Context(), &week)
	}))

	for name, test := range map[string]struct {
		campaign facts.Campaign
		daysAgo  int
		pageSize int
	}{
		"a rare source":               {campaign: facts.Campaign{Source: "rare"}, pageSize: 7},
		"a source on one page":        {campaign: facts.Campaign{Source: "rare"}, pageSize: 500},
		"a source with a flood":       {campaign: facts.Campaign{Source: "flood"}, pageSize: 400},
		"a source until a week ago":   {campaign: facts.Campaign{Source: "common"}, daysAgo: 7, pageSize: 20},
		"a campaign of one source":    {campaign: facts.Campaign{Source: "common", Name: week}, pageSize: 20},
		"any source until a week ago": {daysAgo: 7, pageSize: 50},
	} {
		filter := journey.Filter{Campaign: test.campaign}
		end := time.Now().AddDate(0, 0, -test.daysAgo)
		if test.daysAgo > 0 {
			filter.Period.To = end
		}
		var want []uuid.UUID
		require.NoError(t, reader.DB.InTenant(t.Context(), reader.Tenant, func(tx *postgres.Tx) error {
			args := postgres.Args{"source": test.campaign.Source, "name": test.campaign.Name, "to": end}
			return tx.NewRaw(selectLeadsPlainly, args).Scan(t.Context(), &want)
		}))

		require.NotEmpty(t, want, name)
		require.Equal(t, want, listAllLeads(t, reader, filter, test.pageSize), name)
	}
}

func listAllLeads(t *testing.T, reader journey.Reader, filter journey.Filter, pageSize int) (all []uuid.UUID) {
	t.Helper()
	request := page.First(pageSize)
	for {
		leads, err := reader.Leads(t.Context(), filter, request)
		require.NoError(t, err)
		for _, lead := range leads[:min(len(leads), pageSize)] {
			all = append(all, lead.ID)
			request.After = lead.Cursor()
		}
		if len(leads) <= pageSize {
			return all
		}
	}
}
