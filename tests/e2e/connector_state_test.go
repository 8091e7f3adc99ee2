package e2e_test

import (
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/admin"
	"cortex/internal/connectors/accounts"
	"cortex/internal/connectors/connector"
	"cortex/internal/facts"
	"cortex/internal/platform/keyring"
	"cortex/tests/e2e"
)

// stateOf returns a connector's state as its vendor is given it.
func stateOf(t *testing.T, cortex *e2e.Cortex, connectorID string) connector.State {
	t.Helper()
	opener, err := cortex.Settings.KeysDir.SecretsOpener()
	require.NoError(t, err)
	sealer, err := cortex.Settings.KeysDir.SecretsSealer()
	require.NoError(t, err)
	store := accounts.Store{DB: openAs(t, cortex, facts.Connectors), Opener: opener, Sealer: sealer}
	account, err := store.Find(t.Context(), uuid.MustParse(connectorID))
	require.NoError(t, err)
	return account.ForVendor.State
}

func TestAConnectorsStateIsItsOwnOutlivesAKeyAndIsDeletedWithIt(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	cortex := e2e.StartOwn(t)
	own := cortex.Connect("hotmart", nil, map[string]string{"hottok": "the-hottok"})
	other := cortex.Connect("hotmart", nil, map[string]string{"hottok": "the-hottok"})
	state := stateOf(t, cortex, own.ID)
	requireToken := func(want string) {
		t.Helper()
		got, err := state.Load(ctx, "token")
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
	deleteConnector := func(id string, version int) {
		const mutation = `mutation($id: ID!, $version: Int!) { deleteConnector(id: $id, version: $version) { id } }`
		cortex.Admin.Query(mutation, "id", id, "version", version)
		cortex.AwaitReplicas(id, version+1)
	}

	requireToken("")
	require.NoError(t, state.Save(ctx, "token", "first"))
	require.NoError(t, state.Save(ctx, "token", "refreshed"))
	requireToken("refreshed")
	require.Zero(t, cortex.Count(facts.Connectors, "connector_states WHERE position('refreshed' IN sealed) > 0"))

	// A copy of the row does not open under another connector, and holds up none of that connector's changes.
	cortex.SQL(facts.Connectors, `
		INSERT INTO connector_states
		SELECT tenant_id, $1, name, sealed FROM connector_states`, other.ID)
	_, err := stateOf(t, cortex, other.ID).Load(ctx, "token")
	require.ErrorContains(t, err, "open token")
	third := cortex.Connect("hotmart", nil, map[string]string{"hottok": "the-hottok"})
	deleteConnector(third.ID, 1)
	deleteConnector(other.ID, 1)
	require.Equal(t, 1, cortex.Count(facts.Connectors, "connector_states"))

	// The old key stays until the secrets, entered again, have reached the connectors and so moved the state.
	retire := func() error {
		_, err := admin.RetireKeys(ctx, cortex.Settings, keyring.Secrets, time.Now().Add(keyring.Settle))
		return err
	}
	_, err = cortex.Settings.KeysDir.Rotate(keyring.Secrets)
	require.NoError(t, err)
	cortex.Stop(facts.Connectors)
	cortex.Admin.Query(`mutation($id: ID!) {
		updateConnector(id: $id, version: 1, input: {name: "Own", secrets: [{key: "hottok", value: "the-hottok"}]}) {
			id
		}
	}`, "id", own.ID)
	require.ErrorContains(t, retire(), "connector_states")
	cortex.Start(facts.Connectors)
	cortex.AwaitReplicas(own.ID, 2)
	require.NoError(t, retire())
	requireToken("refreshed")

	// A call that is still running cannot bring back the state of a deleted connector.
	deleteConnector(own.ID, 2)
	require.NoError(t, state.Save(ctx, "token", "too late"))
	require.Zero(t, cortex.Count(facts.Connectors, "connector_states"))
}
