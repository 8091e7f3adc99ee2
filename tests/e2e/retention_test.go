package e2e_test

import (
	"errors"
	"maps"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	identity "cortex/internal/identity/retention"
	"cortex/internal/institutional/commands"
	institutional "cortex/internal/institutional/retention"
	"cortex/internal/platform/outbox"
	"cortex/internal/platform/postgres"
	tracking "cortex/internal/tracking/retention"
	"cortex/tests/e2e"
)

func openAs(t *testing.T, cortex *e2e.Cortex, service string) *postgres.DB {
	t.Helper()
	db, err := postgres.Open(t.Context(), cortex.Settings.Services()[service].DatabaseURL, service)
	require.NoError(t, err)
	t.Cleanup(db.Close)
	return db
}

func TestEachRetentionRuleRemovesWhatIsDueAndNothingYounger(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	cortex.Configure(Object{"tools": []string{"clarity"}})
	start := time.Now().UTC()
	visitor := func(path string, consent Object) *e2e.Browser {
		browser := cortex.NewBrowser()
		browser.Consent = consent
		browser.Visit(path)
		return browser
	}
	visitor("/anonymous", nil).Send(Form{"curso": "Direito"})
	visitor("/consenting", granted)
	changed := visitor("/withdrew", granted)
	changed.Consent = Object{"analytics": "denied"}
	changed.Visit("/withdrew")
	changed.Consent = granted
	changed.Visit("/granted-again")
	ana := visitor("/applicant", nil).Submit(Form{"name": "Ana Lima"})
	for _, refunded := range []uuid.UUID{uuid.MustParse(ana.ID), uuid.New()} {
		cortex.Publish(
			facts.OrderExchange,
			cortex.Tenant,
			facts.OrderRefunded.With(facts.Order{SubmissionID: refunded}),
		)
	}
	require.Empty(t,
		cortex.Command(`erasePerson(id: %q, reason: "pedido")`, cortex.Submit(Form{"name": "Rui Prado"}).PersonID),
	)
	cortex.Publish(
		facts.CRMExchange,
		cortex.Tenant,
		facts.CardMoved.With(
			facts.Move{CardRef: facts.CardRef{Card: "stray"}, MoveID: uuid.New(), MovedAt: start, Stage: "A"},
		),
	)
	download(t, cortex.Tenant, `{}`)
	cortex.Settle()
	end := time.Now().UTC()
	// If a month ended meanwhile, "before" goes by the earlier and "after" by the later.
	monthAfter := func(at time.Time, months time.Month) time.Time {
		return time.Date(at.Year(), at.Month()+months+1, 1, 0, 0, 0, 0, time.UTC)
	}

	behaviour, people := openAs(t, cortex, facts.Tracking), openAs(t, cortex, facts.Identity)
	state := func(now time.Time) map[string]int {
		require.NoError(t, errors.Join(e2e.Together(2, func(int) error { // two replicas
			return errors.Join(tracking.Expire(t.Context(), behaviour, now), identity.Expire(t.Context(), people, now))
		})...))
		counts := map[string]int{}
		for service, tables := range map[string][]string{
			facts.Tracking: {
				"events", "sessions", "leads", "lead_keys", "pseudonyms", "submissions", "event_dedup",
				"crm_moves", "orders",
			},
			facts.Identity: {"lead_registry", "erased_traits", "exports", "export_parts", "export_rows", "attributes"},
		} {
			for _, table := range tables {
				counts[table] = cortex.Count(service, table)
			}
		}
		return counts
	}
	want := map[string]int{
		"events":        8,
		"sessions":      6,
		"leads":         4,
		"lead_keys":     4,
		"pseudonyms":    2,
		"submissions":   2,
		"event_dedup":   9,
		"crm_moves":     1,
		"orders":        2,
		"lead_registry": 4,
		"erased_traits": 1,
		"exports":       1,
		"export_parts":  1,
		"export_rows":   1,
		"attributes":    1,
	}
	for _, rule := range []struct {
		name  string
		due   func(time.Time) time.Time
		after map[string]int
	}{
		{
			"exports", func(at time.Time) time.Time { return at.AddDate(0, 0, 1) },
			map[string]int{"exports": 0, "export_parts": 0, "export_rows": 0},
		},
		{"dedup keys", func(at time.Time) time.Time { return at.AddDate(0, 0, 35) }, map[string]int{"event_dedup": 0}},
		{
			"traces of the erased", func(at time.Time) time.Time { return at.AddDate(0, 0, 90) },
			map[string]int{"erased_traits": 0},
		},
		{"no consent, or a withdrawn one", func(at time.Time) time.Time { return monthAfter(at, 6) }, map[string]int{
			"events": 2, "sessions": 2, "leads": 3, "lead_keys": 3, "submissions": 1, "crm_moves": 0, "orders": 1,
			"lead_registry": 1,
		}},
		{
			"consent", func(at time.Time) time.Time { return monthAfter(at, 24) },
			map[string]int{"events": 0, "sessions": 0, "leads": 1, "lead_keys": 1, "pseudonyms": 0},
		},
	} {
		require.Equal(t, want, state(rule.due(start).Add(-time.Second)), "just before: %s", rule.name)
		maps.Copy(want, rule.after)
		require.Equal(t, want, state(rule.due(end).Add(time.Second)), rule.name)
		if want["events"] == 2 {
			require.ElementsMatch(t,
				[]string{cortex.Origin + "/consenting", cortex.Origin + "/granted-again"},
				cortex.SQL(facts.Tracking, `SELECT url FROM events`),
			)
		}
	}
	require.Zero(t,
		cortex.Count(facts.Tracking, `pg_tables WHERE tablename LIKE $1`, "events_%"+start.Format("2006_01")),
		"the months were dropped, not emptied",
	)
}

func TestATenantsPeriodErasesWhoeverNeverEnrolledAndHasBeenIdleForLonger(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	aged := func(tenant *e2e.Tenant, name string, days float64) e2e.Submission {
		sent := tenant.Submit(Form{"name": name, "email": name[:3] + "@example.com"})
		cortex.SQL(
			facts.Identity,
			`UPDATE submissions SET received_at = now() - $2 * interval '1 day' WHERE id = $1`,
			sent.ID,
			days,
		)
		return sent
	}
	idle := aged(cortex.Tenant, "Ana Lima", 30.1)
	younger := aged(cortex.Tenant, "Rui Prado", 29.9)
	student := aged(cortex.Tenant, "Eva Reis", 400)
	aged(cortex.Tenant, "Iara Melo", 400)
	returned := aged(cortex.Tenant, "Iara Melo", 1)
	aged(cortex.Other, "Leo Dias", 400)
	cortex.Publish(
		facts.OrderExchange,
		cortex.Tenant,
		facts.OrderApproved.With(facts.Order{Sale: facts.Sale{OrderID: "1"}, SubmissionID: uuid.MustParse(student.ID)}),
	)
	// more than a batch
	cortex.SQL(
		facts.Identity,
		`INSERT INTO people (tenant_id, id) SELECT $1, gen_random_uuid() FROM generate_series(1, 60)`,
		cortex.ID,
	)
	cortex.Settle()
	living := func() []string {
		return cortex.SQL(
			facts.Identity,
			`SELECT id FROM people WHERE tenant_id = $1 AND status <> 'erased'`,
			cortex.ID,
		)
	}

	const set = `mutation($version: Int!, $days: Int) { setRetention(version: $version, days: $days) {
		version history { authorName } } }`
	require.Equal(t, []string{"BAD_INPUT"}, cortex.Admin.Try(`mutation { applyRetention(version: 0) { id } }`).Codes())
	require.Equal(t, []string{"BAD_INPUT"}, cortex.Admin.Try(set, "version", 0, "days", 29).Codes())
	require.Len(t, cortex.Admin.Query(set, "version", 0, "days", 30).Strings("setRetention.history"), 1)
	require.Equal(t, []string{"CONFLICT"}, cortex.Admin.Try(set, "version", 0, "days", 60).Codes())
	require.JSONEq(t,
		`{"due": 61, "people": 64}`,
		cortex.Admin.Query(`{ retentionPreview(days: 30) { due people } }`).Get("retentionPreview").Raw,
	)

	require.Empty(t, cortex.Command(`applyRetention(version: 1)`))
	require.ElementsMatch(t, []string{younger.PersonID, student.PersonID, returned.PersonID}, living())
	require.Zero(t, cortex.Count(facts.Tracking, "leads WHERE id = $1", idle.LeadID))

	// Two replicas wake tomorrow, and again an hour later. The day after, nobody is due.
	db := openAs(t, cortex, facts.Institutional)
	sealer, err := cortex.Settings.KeysDir.Sealer()
	require.NoError(t, err)
	sender := commands.Sender{DB: db, Outbox: outbox.New(db, facts.InstitutionalExchange), Sealer: sealer}
	for _, later := range []time.Duration{24 * time.Hour, 25 * time.Hour, 49 * time.Hour} {
		require.NoError(t,
			errors.Join(
				e2e.Together(
					2,
					func(int) error { return institutional.ApplyDue(t.Context(), sender, time.Now().Add(later)) },
				)...),
		)
	}
	teststack.Await(t,
		"the runs",
		func() bool { return cortex.Count(facts.Institutional, "erasures WHERE completed_at IS NULL") == 0 },
	)
	require.Equal(t, 3, cortex.Count(facts.Institutional, "erasures"))
	require.ElementsMatch(t, []string{student.PersonID, returned.PersonID}, living())
	require.Equal(t,
		`[["SCHEDULE",1],["RETENTION",61]]`,
		cortex.Admin.Query(`{ erasures { nodes { cause lines { place rows } } } }`).
			Get(`erasures.nodes.#.[cause,lines.#(place=="people").rows]`).
			Raw,
	)
	require.Equal(t,
		1,
		cortex.Count(facts.Identity, "people WHERE tenant_id = $1 AND status <> 'erased'", cortex.Other.ID),
	)
}
