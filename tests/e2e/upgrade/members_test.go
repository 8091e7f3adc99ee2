package upgrade

import (
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/institutional/access"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
	"cortex/migrations"
)

// removeAndInviteAgain does to the fixture what 0.1.0 would have: the administrator gets a limit below the
// coordinator's, a request climbs to her, and she is removed and invited again.
const removeAndInviteAgain = `
	INSERT INTO revisions
	SELECT gen_random_uuid(), r.tenant_id, l.created_by, 1, fact_type,
		jsonb_set(fact_data, '{config,next_user_id}', to_jsonb(l.user_id)), author_name, r.created_by, r.created_at
	FROM revisions r JOIN approval_limits l ON l.id = r.entity_id;
	INSERT INTO approval_limits
	SELECT created_by, tenant_id, 1, created_at, created_by, updated_at, updated_by, NULL, created_by, 500, NULL,
	user_id
	FROM approval_limits;

	UPDATE approvals SET waiting_for = (SELECT user_id FROM memberships WHERE name = 'Coordenadora')
	WHERE percent = 800;

	UPDATE memberships SET deleted_at = now() WHERE name = 'Coordenadora';
	INSERT INTO memberships
	SELECT (jsonb_populate_record(m, jsonb_build_object('id', gen_random_uuid(), 'created_at', now(), 'deleted_at',
	NULL))).*
	FROM memberships m WHERE name = 'Coordenadora'`

func TestAnUpgradeEndsTheLimitsOfRemovedMembersAndKeepsASecretsGrace(t *testing.T) {
	servers := teststack.Endpoints(t)
	f := openFixture(t, "0.1.0")
	host := virtualHost{t: t, servers: servers, name: teststack.Unique()}
	settings := newSettings(t, host, f.restoreKeys())
	serviceURL := settings.Services()[facts.Institutional].DatabaseURL
	ownerURL := createOwner(t, servers.Postgres, host.name+"_owner")
	f.restoreDatabase(servers.Postgres, ownerURL, serviceURL, facts.Institutional)
	superuser, err := postgres.Provision(t.Context(), servers.Postgres, serviceURL, facts.Institutional)
	require.NoError(t, err)
	conn := connectWith(t, superuser, facts.Institutional)

	_, err = conn.Exec(t.Context(), removeAndInviteAgain)
	require.NoError(t, err)
	inGrace := access.Client{Secret: ids.NewSecret("cs_")}
	require.NoError(t, conn.QueryRow(t.Context(), `
		UPDATE service_accounts SET previous_secret_hash = $1, previous_secret_until = now() + interval '7 days'
		WHERE name = 'ERP' RETURNING id::text`, ids.HashSecret(inGrace.Secret)).Scan(&inGrace.ID))

	owner, err := pgx.ParseConfig(ownerURL)
	require.NoError(t, err)
	owner.Database = superuser.Database
	require.NoError(t, migrations.Apply(t.Context(), owner, facts.Institutional))

	rows, _ := conn.Query(t.Context(), `
		WITH entities AS (
			SELECT id, version, max_percent AS percent, deleted_at, next_user_id AS names FROM approval_limits
			UNION ALL SELECT id, version, percent, deleted_at, waiting_for FROM approvals
		)
		SELECT format('%s: v%s deleted=%s names=%s; %s v%s deleted=%s names=%s',
			percent, e.version, deleted_at IS NOT NULL, names,
			fact_type, fact_data ->> 'version', fact_data ->> 'deleted',
			coalesce(fact_data #>> '{config,next_user_id}', fact_data #>> '{config,waiting_for}'))
		FROM entities e JOIN revisions r ON (r.entity_id, r.version) = (e.id, e.version) ORDER BY percent`)
	states, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(t, err)
	require.Equal(t, []string{
		"500: v2 deleted=f names=; institutional.approval_limit.updated v2 deleted=false names=",
		"800: v2 deleted=f names=; institutional.approval.updated v2 deleted=false names=",
		"1000: v2 deleted=t names=; institutional.approval_limit.updated v2 deleted=true names=",
		"3000: v1 deleted=f names=; institutional.approval.created v1 deleted=false names=",
	}, states)

	db, err := postgres.Open(t.Context(), serviceURL, facts.Institutional)
	require.NoError(t, err)
	defer db.Close()
	caller, err := access.ClientCaller(t.Context(), db, inGrace)
	require.NoError(t, err)
	require.Equal(t, "ERP", caller.Name)
}
