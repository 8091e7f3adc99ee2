package upgrade

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cortex/internal/app"
	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
)

// olderTraffic edits the fixture as 0.1.0 would have stored links that name an ad, and the totals of a campaign whose
// visits have expired, under three spellings.
const olderTraffic = `
	UPDATE sessions SET utm_content = 'video' WHERE utm_campaign <> '';
	UPDATE submissions SET campaign = campaign || '{"content": "video"}' WHERE campaign ? 'name';
	UPDATE tracking_migrations SET tstamp = now() - interval '2 years';
	INSERT INTO daily_totals (tenant_id, cut, day, property_id, labels, metric, count)
	SELECT tenant_id, 'last:', current_date - 400, id, jsonb_build_array(source, 'cpc', campaign), 'visits', 10
	FROM properties,
		(VALUES ('facebook', 'verao'), ('Facebook', 'Verao'), ('ig', 'verao')) AS spelled (source, campaign)
	WHERE id IN (SELECT min(id::text)::uuid FROM properties GROUP BY tenant_id)`

func TestOldTotalsStayAndTheirPeopleCanBeListed(t *testing.T) {
	t.Parallel()
	system := upgradeEdited(t, openFixture(t, "0.1.0"), func(settings app.Settings) {
		serviceURL := settings.Services()[facts.Tracking].DatabaseURL
		superuser, err := postgres.Provision(t.Context(), teststack.Endpoints(t).Postgres, serviceURL, facts.Tracking)
		require.NoError(t, err)
		_, err = connectWith(t, superuser, facts.Tracking).Exec(t.Context(), olderTraffic)
		require.NoError(t, err)
	})
	idle := newClient(t, &system.settings, system.fixture.Idle)

	// The visits, and the person whom the release erased, were counted with no ad. The others are counted again.
	idle.await("funnel.rows.#.[ad,counts.visits,counts.people]", `[["video",0,5],[null,11,1]]`,
		`{ funnel(%s, by: AD, within: {channel: PAID_SEARCH}) { rows { ad counts { visits people } } } }`, recentDays())
	figure := fmt.Sprintf(`{step: PEOPLE, campaigns: ["Vestibular"], %s}`, recentDays())
	found := idle.query(`{
		reportedPeople(credit: %s) { counted removed }
		applicants(filter: {credit: %[1]s}) { nodes { id } }
	}`, figure)
	require.JSONEq(t, `[6, 1, 5]`, found.Get("[reportedPeople.counted,reportedPeople.removed,applicants.nodes.#]").Raw)
	idle.await("funnel.total.enrolments", "1", `{ funnel(%s, basis: COHORT) { total { enrolments } } }`, recentDays())

	lastYear := fmt.Sprintf(`from: %q, to: %q`,
		time.Now().Add(-410*day).Format(time.DateOnly), time.Now().Add(-390*day).Format(time.DateOnly))
	for by, want := range map[string]string{
		"CHANNEL": `["PAID_SOCIAL", null, null, 30]`, "SOURCE": `[null, "meta", null, 30]`,
		"CAMPAIGN_NAME": `[null, null, "verao", 30]`, "KEYWORD": `[null, null, null, 30]`,
	} {
		rows := idle.query(
			`{ funnel(%s, by: %s) { rows { channel source campaign counts { visits } } } }`,
			lastYear,
			by,
		)
		require.JSONEq(t, "["+want+"]", rows.Get("funnel.rows.#.[channel,source,campaign,counts.visits]").Raw, by)
	}
}
