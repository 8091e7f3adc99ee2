package upgrade

import (
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
	"cortex/migrations"
)

// addCRMs gives one of the fixture's tenants more CRMs, as 0.1.0 stored them, and an arrival to each that has reported.
const addCRMs = `
	CREATE TEMPORARY TABLE crms AS
	SELECT gen_random_uuid() AS id, * FROM (VALUES
		('alone', 'rd', false),
		('used', 'hubspot', true), ('unused', 'hubspot', false),
		('first of two used', 'pipedrive', true), ('second of two used', 'pipedrive', true),
		('first of two unused', 'zoho', false), ('second of two unused', 'zoho', false)
	) AS crm (name, short_name, has_reported);

	INSERT INTO replicas
	SELECT copy.* FROM (SELECT * FROM replicas WHERE config ->> 'kind' = 'crm' LIMIT 1) AS model, crms,
		jsonb_populate_record(NULL::replicas, to_jsonb(model) || jsonb_build_object(
			'id', crms.id, 'config', jsonb_set(model.config, '{settings,system}', to_jsonb(short_name)))) AS copy;

	INSERT INTO arrivals (id, tenant_id, source_id)
	SELECT gen_random_uuid(), tenant_id, id FROM crms JOIN replicas USING (id) WHERE has_reported`

func TestAnUpgradeGivesOldCardsOnlyToTheOneCRMThatCanHaveReportedThem(t *testing.T) {
	t.Parallel()
	servers := teststack.Endpoints(t)
	f := openFixture(t, "0.1.0")
	host := virtualHost{t: t, servers: servers, name: teststack.Unique()}
	settings := newSettings(t, host, f.restoreKeys())
	serviceURL := settings.Services()[facts.Connectors].DatabaseURL
	ownerURL := createOwner(t, servers.Postgres, host.name+"_owner")
	f.restoreDatabase(servers.Postgres, ownerURL, serviceURL, facts.Connectors)
	superuser, err := postgres.Provision(t.Context(), servers.Postgres, serviceURL, facts.Connectors)
	require.NoError(t, err)
	conn := connectWith(t, superuser, facts.Connectors)
	_, err = conn.Exec(t.Context(), addCRMs)
	require.NoError(t, err)

	owner, err := pgx.ParseConfig(ownerURL)
	require.NoError(t, err)
	owner.Database = superuser.Database
	require.NoError(t, migrations.Apply(t.Context(), owner, facts.Connectors))

	rows, _ := conn.Query(t.Context(),
		`SELECT name || ': ' || namespace FROM crms JOIN card_namespaces ON connector_id = id`)
	taken, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(t, err)
	require.ElementsMatch(t, []string{"alone: rd", "used: hubspot"}, taken)

	// A CRM can be told of changes to everybody whom that release had sent to it.
	var sent, remembered int
	require.NoError(t, conn.QueryRow(t.Context(), `
		SELECT count(*), count(reference)
		FROM deliveries LEFT JOIN sent_submissions ON reference = id
		WHERE kind = 'submission' AND was_sent`).Scan(&sent, &remembered))
	require.Positive(t, sent)
	require.Equal(t, sent, remembered)
}
