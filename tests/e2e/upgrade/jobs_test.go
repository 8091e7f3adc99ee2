package upgrade

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/identity/retention"
	"cortex/internal/institutional/prompts"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
	"cortex/migrations"
)

// addDrafts gives the fixture's prompt, which has one waiting draft, a draft in each other status. It also gives
// another AI a waiting draft that is not due until tomorrow.
const addDrafts = `
	INSERT INTO prompt_drafts
	SELECT (jsonb_populate_record(draft, jsonb_build_object('id', gen_random_uuid()) || change)).*
	FROM prompt_drafts draft, (VALUES
		(jsonb_build_object('status', 'approved')),
		(jsonb_build_object('status', 'rejected')),
		(jsonb_build_object('status', 'superseded')),
		(jsonb_build_object('ai', 'vendedor', 'next_attempt_at', now() + interval '1 day'))
	) AS changes (change)`

func TestAnUpgradeGivesEachWaitingDraftAJobThatIsDueWhenTheDraftWas(t *testing.T) {
	conn, upgrade := restoreService(t, facts.Institutional)
	_, err := conn.Exec(t.Context(), addDrafts)
	require.NoError(t, err)
	var (
		args    prompts.ReviewArgs
		dueAt   time.Time
		wantDue = map[prompts.ReviewArgs]time.Time{}
	)
	rows, _ := conn.Query(t.Context(), `
		SELECT tenant_id, id, next_attempt_at
		FROM prompt_drafts
		WHERE status = 'waiting'`)
	_, err = pgx.ForEachRow(rows, []any{&args.TenantID, &args.DraftID, &dueAt}, func() error {
		wantDue[args] = dueAt
		return nil
	})
	require.NoError(t, err)
	require.Len(t, wantDue, 2)

	upgrade()

	require.Equal(t, wantDue, queuedJobs[prompts.ReviewArgs](t, conn))
	requireForcedRowSecurity(t, conn, "prompt_drafts")
}

func TestAnUpgradeGivesEachUnfinishedRetentionRunAJob(t *testing.T) {
	conn, upgrade := restoreService(t, facts.Identity)
	runs := []retention.RunArgs{{TenantID: ids.New(), RunID: ids.New()}, {TenantID: ids.New(), RunID: ids.New()}}
	for _, run := range runs {
		_, err := conn.Exec(t.Context(), `
			INSERT INTO retention_runs (id, tenant_id, actor_id, actor_name, idle_since, reached_id)
			VALUES ($1, $2, gen_random_uuid(), 'cortex', now() - interval '1 year', gen_random_uuid())`,
			run.RunID, run.TenantID)
		require.NoError(t, err)
	}

	upgrade()

	queued := queuedJobs[retention.RunArgs](t, conn)
	require.ElementsMatch(t, runs, slices.Collect(maps.Keys(queued)))
	for _, dueAt := range queued {
		require.False(t, dueAt.After(time.Now()), "the run resumes at once")
	}
	requireForcedRowSecurity(t, conn, "retention_runs")
}

// restoreService restores one service's database as 0.1.0 left it. It returns a superuser's connection, and a function
// that migrates the database as its owner, whom row-level security binds.
func restoreService(t *testing.T, service string) (conn *pgx.Conn, upgrade func()) {
	t.Helper()
	servers := teststack.Endpoints(t)
	f := openFixture(t, "0.1.0")
	host := virtualHost{t: t, servers: servers, name: teststack.Unique()}
	settings := newSettings(t, host, f.restoreKeys())
	serviceURL := settings.Services()[service].DatabaseURL
	ownerURL := createOwner(t, servers.Postgres, host.name+"_owner")
	f.restoreDatabase(servers.Postgres, ownerURL, serviceURL, service)
	superuser, err := postgres.Provision(t.Context(), servers.Postgres, serviceURL, service)
	require.NoError(t, err)
	owner, err := pgx.ParseConfig(ownerURL)
	require.NoError(t, err)
	owner.Database = superuser.Database

	return connectWith(t, superuser, service), func() {
		require.NoError(t, migrations.Apply(t.Context(), owner, service))
	}
}

// queuedJobs returns when each job of one kind is due. It decodes the arguments as the job's worker will, and sees only
// the jobs that are in the worker's queue and will be retried.
func queuedJobs[Args interface {
	comparable
	river.JobArgs
}](t *testing.T, conn *pgx.Conn) map[Args]time.Time {
	t.Helper()
	var (
		args  Args
		dueAt time.Time
		due   = map[Args]time.Time{}
	)
	rows, _ := conn.Query(t.Context(), `
		SELECT args, scheduled_at
		FROM river_job
		WHERE kind = $1 AND queue = $1 AND state IN ('available', 'scheduled') AND max_attempts > 1`, args.Kind())
	_, err := pgx.ForEachRow(rows, []any{&args, &dueAt}, func() error {
		require.NotContains(t, due, args, "each has only one job")
		due[args] = dueAt
		return nil
	})
	require.NoError(t, err)
	return due
}

func requireForcedRowSecurity(t *testing.T, conn *pgx.Conn, table string) {
	t.Helper()
	var forced bool
	row := conn.QueryRow(t.Context(), `SELECT relforcerowsecurity FROM pg_class WHERE oid = $1::text::regclass`, table)
	require.NoError(t, row.Scan(&forced))
	require.True(t, forced, "the migration forces row-level security on %s again", table)
}
