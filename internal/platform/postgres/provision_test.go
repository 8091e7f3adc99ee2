package postgres_test

import (
	"context"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/platform/postgres"
)

func TestAUserCannotHaveTheNameOfAnyServicesGroup(t *testing.T) {
	t.Parallel()
	for user, isRefused := range map[string]bool{
		"cortex_identity":     true,
		"cortex_identity_all": true,
		"cortex_tracking":     true,
		"identity":            false,
		"cortex_identity_app": false,
	} {
		err := postgres.CheckUser("postgres://"+user+":secret@localhost/people", "identity", "tracking")
		if isRefused {
			require.ErrorContains(t, err, "cannot be named "+user)
		} else {
			require.NoError(t, err, user)
		}
	}
}

func TestProvisionSaysWhenAUserHasTheGroupsName(t *testing.T) {
	t.Parallel()
	adminURL, schema := teststack.Endpoints(t).Postgres, teststack.Unique()
	group := "cortex_" + schema
	provision := func(user string) error {
		_, err := postgres.Provision(t.Context(), adminURL, "postgres://"+user+":secret@localhost/"+schema, schema)
		return err
	}
	require.ErrorContains(t, provision(group), "cannot be named "+group)

	admin, err := pgx.Connect(t.Context(), adminURL)
	require.NoError(t, err)
	defer admin.Close(context.WithoutCancel(t.Context()))
	_, err = admin.Exec(t.Context(), `CREATE ROLE `+group+` LOGIN`)
	require.NoError(t, err, "the refusal must have made no role")

	require.ErrorContains(t, provision(schema), "the server has a user named "+group)
	_, err = admin.Exec(t.Context(), `DROP ROLE `+group)
	require.NoError(t, err)
}
