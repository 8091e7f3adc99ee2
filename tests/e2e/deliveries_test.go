package e2e_test

import (
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/platform/ids"
	"cortex/tests/e2e"
)

// exhaustRetries has a connector's one delivery fail as if it had been tried for days.
func exhaustRetries(t *testing.T, cortex *e2e.Cortex, to *e2e.Connector) {
	t.Helper()
	teststack.Await(t, "the delivery", func() bool {
		return len(cortex.SQL(facts.Connectors, `
			UPDATE deliveries SET trying_since = now() - interval '4 days' WHERE connector_id = $1 RETURNING id`,
			to.ID)) == 1
	})
	require.Equal(t, []string{outcome("SUBMISSION", "FAILED", "http_status")}, cortex.Deliveries(to, 1))
}

func TestASlowCRMHoldsUpNoOtherAndAFailedDeliveryCanBeSentAgain(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	released := make(chan struct{})
	var isDown atomic.Bool
	isDown.Store(true)
	slow := cortex.ConnectCRM(func(_ http.ResponseWriter, r *http.Request) bool {
		select {
		case <-released:
			return false
		case <-r.Context().Done():
			return true
		}
	})
	flaky := cortex.ConnectCRM(func(w http.ResponseWriter, _ *http.Request) bool {
		if isDown.Load() {
			http.Error(w, "Ana Lima is a duplicate", http.StatusBadGateway)
			return true
		}
		return false
	})

	cortex.Submit(Form{"name": "Ana Lima"})
	exhaustRetries(t, cortex, flaky.Connector)
	isDown.Store(false)
	failed := cortex.Admin.Query(
		`{ deliveries(status: FAILED) { nodes { id detail attempts } } connectors { activity { pending failed } } }`,
	)
	require.Equal(t, "502", failed.Get("deliveries.nodes.0.detail").Str)
	require.ElementsMatch(t, []string{"[1,0]", "[0,1]"}, failed.Strings("connectors.#.activity.[pending,failed]"))
	const count = `{ failedDeliveryCount }`
	require.JSONEq(t, `{"failedDeliveryCount": 1}`, cortex.Admin.Query(count).Raw)
	require.JSONEq(t, `{"failedDeliveryCount": 0}`, cortex.Other.Admin.Query(count).Raw)
	require.Equal(t, []string{"FORBIDDEN"}, cortex.Viewer.Try(count).Codes())

	const resend = `mutation($id: ID!) { resendDelivery(id: $id) { id } }`
	require.Equal(t,
		[]string{"BAD_INPUT"},
		cortex.Other.Admin.Try(resend, "id", failed.Get("deliveries.nodes.0.id").String()).Codes(),
	)
	cortex.Admin.Query(resend, "id", failed.Get("deliveries.nodes.0.id").String())
	require.JSONEq(t, `{"failedDeliveryCount": 0}`, cortex.Admin.Query(count).Raw)
	require.Equal(t, failed.Get("deliveries.nodes.0.id").String(), flaky.Received(1)[0].Get("data.reference").String())
	cortex.Admin.Query(`mutation($id: ID!) { testConnector(id: $id) { id } }`, "id", flaky.ID)
	require.Equal(t, "test", flaky.Received(2)[1].Get("type").String())

	require.Empty(t, slow.Received(0))
	close(released)
	require.NotEqual(t,
		flaky.Received(1)[0].Get("data.person_ref").String(),
		slow.Received(1)[0].Get("data.person_ref").String(),
	)
}

func TestAConnectorsSecretsAreNeverShownAgainAndADestinationNeedsTheRightToReveal(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	const create = `mutation($url: String!) { made: createConnector(kind: CRM, input: {
		name: "Bitrix", enabled: false, settings: [{key: "url", value: $url}, {key: "system", value: "bitrix"}]
	}) { id signingSecret } }`
	require.Equal(t,
		[]string{"FORBIDDEN"},
		empowered(
			t,
			cortex,
			cortex.Tenant,
		)(
			[]string{"leads.contacts.reveal"},
		).Try(create, "url", "https://crm.example").
			Codes(),
	)
	require.Equal(t, []string{"BAD_INPUT"}, cortex.Admin.Try(create, "url", "ftp://crm.example").Codes())
	secret := cortex.Admin.Query(create, "url", " https://crm.example/rest/1/s3cr3t?key=s3cr3t\n").
		Get("made.signingSecret").
		String()
	require.Regexp(t, "^whsec_", secret)

	shown := cortex.Admin.Query(
		`{ connectors { signingSecret settings { value } history { snapshot } } changes { nodes { snapshot } } }`,
	)
	require.Equal(t, []string{"bitrix", "https://crm.example/…"}, shown.Strings("connectors.0.settings.#.value"))
	require.NotContains(t, shown.Body, "sealed")
	require.NotContains(t, shown.Body, secret)
	require.NotContains(t, shown.Body, "s3cr3t")
}

func TestAConnectorThatIsOffWaitsAndOneThatIsDeletedIsSentNothing(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	var isDown atomic.Bool
	crm := cortex.ConnectCRM(func(w http.ResponseWriter, _ *http.Request) bool {
		if !isDown.Load() {
			return false
		}
		w.WriteHeader(http.StatusBadGateway)
		return true
	})

	// As the panel does, it sends back the settings that it was shown.
	const update = `mutation($id: ID!, $version: Int!, $input: ConnectorInput!) {
		updateConnector(id: $id, version: $version, input: $input) { id } }`
	shown := cortex.Admin.Query(`{ connectors { settings { key value } } }`).
		Get("connectors.0.settings").
		Value()
	version := 1
	turn := func(on bool) {
		cortex.Admin.Query(
			update,
			"id",
			crm.ID,
			"version",
			version,
			"input",
			Object{"name": "Bitrix", "enabled": on, "settings": shown},
		)
		version++
		cortex.AwaitReplicas(crm.ID, version)
	}
	submitWhileOff := func(name string) {
		turn(false)
		cortex.Submit(Form{"name": name})
		teststack.Await(t, "a delivery that waits", func() bool {
			return cortex.Count(facts.Connectors, "deliveries WHERE status = 'pending' AND attempts = 0") == 1
		})
	}
	halfEdited := []Object{{"key": "system", "value": "bitrix"}, {"key": "url", "value": "https://other.example/…"}}
	require.Equal(
		t,
		[]string{"BAD_INPUT"},
		cortex.Admin.Try(update, "id", crm.ID, "version", version, "input",
			Object{"name": "Bitrix", "settings": halfEdited}).
			Codes(),
	)

	submitWhileOff("Ana Lima")
	require.Equal(t,
		http.StatusForbidden,
		crm.Call(crm.Signed(`{"type": "card.moved", "data": {"card": "1", "stage": "A"}}`)).Status,
	)
	isDown.Store(true)
	turn(true)
	exhaustRetries(t, cortex, crm.Connector)
	isDown.Store(false)
	require.EqualValues(t,
		1,
		cortex.Admin.Query(`mutation($id: ID!) { resendFailed(connectorId: $id) }`, "id", crm.ID).
			Get("resendFailed").
			Int(),
	)

	require.Equal(t, []string{outcome("SUBMISSION", "DELIVERED", "")}, cortex.Deliveries(crm.Connector, 1))
	submitWhileOff("Rui Prado")
	cortex.Admin.Query(
		`mutation($id: ID!, $version: Int!) { deleteConnector(id: $id, version: $version) { id } }`,
		"id",
		crm.ID,
		"version",
		version,
	)
	require.Equal(t, outcome("SUBMISSION", "SKIPPED", "connector_deleted"), cortex.Deliveries(crm.Connector, 2)[1])
	require.Len(t, crm.Received(1), 1)
}

func TestADestinationWhoseSettingsArriveLateGetsWhatCameSinceItWasMade(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	cortex.Submit(Form{"name": "Rui Prado"})
	made := ids.New()
	since := cortex.Submit(Form{"name": "Ana Lima"})
	teststack.Await(t, "both submissions", func() bool { return cortex.Count(facts.Connectors, "occasions") == 2 })

	cortex.Publish(
		facts.InstitutionalExchange,
		cortex.Tenant,
		facts.ConnectorConfig.At(facts.Stamp{ID: made, Version: 1}, facts.Connector{Kind: "crm"}),
	)
	cortex.AwaitReplicas(made.String(), 1)
	require.Equal(t,
		[]string{since.ID},
		cortex.SQL(facts.Connectors, `SELECT submission_id FROM deliveries WHERE connector_id = $1`, made),
	)
}

func TestTheCountOfFailuresStopsAtAHundredAndLeavesOutDeletedConnectors(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	crm := cortex.ConnectCRM(nil)
	cortex.Submit(Form{"name": "Ana Lima"})
	cortex.Deliveries(crm.Connector, 1)
	addFailures := func(connector string, count int) int64 {
		cortex.SQL(facts.Connectors, `
			INSERT INTO deliveries
			SELECT copy.*
			FROM deliveries d, generate_series(1, $2::int) n,
				jsonb_populate_record(d, jsonb_build_object(
					'id', md5($1::text || n), 'connector_id', $1::text, 'status', 'failed')) copy
			WHERE d.status = 'delivered'
			ON CONFLICT DO NOTHING`, connector, count)
		return cortex.Admin.Query(`{ failedDeliveryCount }`).Get("failedDeliveryCount").Int()
	}

	require.EqualValues(t, 0, addFailures(uuid.NewString(), 3))
	require.EqualValues(t, 2, addFailures(crm.ID, 2))
	require.EqualValues(t, 100, addFailures(crm.ID, 150))
}
