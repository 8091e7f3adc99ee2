package e2e_test

import (
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/e2e"
)

func TestASlowCRMHoldsUpNoOtherAndAFailedDeliveryCanBeSentAgain(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	released, calls := make(chan struct{}), atomic.Int64{}
	slow := cortex.ConnectCRM(func(_ http.ResponseWriter, r *http.Request) bool {
		select {
		case <-released:
			return false
		case <-r.Context().Done():
			return true
		}
	})
	flaky := cortex.ConnectCRM(func(w http.ResponseWriter, _ *http.Request) bool {
		status := map[int64]int{1: http.StatusBadGateway, 2: http.StatusGone}[calls.Add(1)]
		if status != 0 {
			http.Error(w, "Ana Lima is a duplicate", status)
		}
		return status != 0
	})

	cortex.Submit(Form{"name": "Ana Lima"})
	require.Equal(t, []string{outcome("SUBMISSION", "FAILED", "http_status")}, cortex.Deliveries(flaky.Connector, 1))
	failed := cortex.Admin.Query(`{ deliveries(status: FAILED) { nodes { id detail attempts } } connectors { activity { pending failed } } }`)
	require.JSONEq(t, `["410", 2]`, failed.Get("deliveries.nodes.0.[detail,attempts]").Raw)
	require.ElementsMatch(t, []string{"[1,0]", "[0,1]"}, failed.Strings("connectors.#.activity.[pending,failed]"))

	const resend = `mutation($id: ID!) { resendDelivery(id: $id) { id } }`
	require.Equal(t, []string{"BAD_INPUT"}, cortex.Other.Admin.Try(resend, "id", failed.Get("deliveries.nodes.0.id").String()).Codes())
	cortex.Admin.Query(resend, "id", failed.Get("deliveries.nodes.0.id").String())
	require.Equal(t, failed.Get("deliveries.nodes.0.id").String(), flaky.Received(1)[0].Get("data.reference").String())
	cortex.Admin.Query(`mutation($id: ID!) { testConnector(id: $id) { id } }`, "id", flaky.ID)
	require.Equal(t, "test", flaky.Received(2)[1].Get("type").String())

	require.Empty(t, slow.Received(0))
	close(released)
	require.NotEqual(t, flaky.Received(1)[0].Get("data.person_ref").String(), slow.Received(1)[0].Get("data.person_ref").String())
}

func TestAConnectorsSecretsAreNeverShownAgainAndADestinationNeedsTheRightToReveal(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	const create = `mutation($url: String!) { made: createConnector(kind: CRM, input: {
		name: "Bitrix", enabled: false, settings: [{key: "url", value: $url}, {key: "system", value: "bitrix"}]
	}) { id signingSecret } }`
	require.Equal(t, []string{"FORBIDDEN"}, empowered(t, cortex, cortex.Tenant)([]string{"leads.contacts.reveal"}).Try(create, "url", "https://crm.example").Codes())
	require.Equal(t, []string{"BAD_INPUT"}, cortex.Admin.Try(create, "url", "ftp://crm.example").Codes())
	secret := cortex.Admin.Query(create, "url", " https://crm.example\n").Get("made.signingSecret").String()
	require.Regexp(t, "^whsec_", secret)

	shown := cortex.Admin.Query(`{ connectors { signingSecret settings { value } history { snapshot } } changes { nodes { snapshot } } }`)
	require.Equal(t, []string{"bitrix", "https://crm.example"}, shown.Strings("connectors.0.settings.#.value"))
	require.NotContains(t, shown.Body, "sealed")
	require.NotContains(t, shown.Body, secret)
}
