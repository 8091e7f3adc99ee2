package e2e_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"cortex/internal/connectors/inbound/inboundtest"
	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/tests/e2e"
)

func healthOf(cortex *e2e.Cortex, connector *e2e.Connector) gjson.Result {
	return cortex.Admin.Query(`{ connectors { id health {
		state reason receivedLastDay isPartial outcomes { kind status reason lastDay lastWeek } } } }`).
		Get(`connectors.#(id=="` + connector.ID + `").health`)
}

func TestACRMThatAnswers410IsLeftAloneUntilItIsResumedAndLosesNothing(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	var calls atomic.Int64
	gone := cortex.ConnectCRM(func(w http.ResponseWriter, _ *http.Request) bool {
		isFirst := calls.Add(1) == 1
		if isFirst {
			w.WriteHeader(http.StatusGone)
		}
		return isFirst
	})
	other := cortex.ConnectCRM(nil)

	cortex.Submit(Form{"name": "Ana Lima"})
	teststack.Await(
		t,
		"the stop",
		func() bool { return healthOf(cortex, gone.Connector).Get("state").Str == "STOPPED" },
	)
	cortex.Submit(Form{"name": "Rui Prado"})
	cortex.Deliveries(other.Connector, 2)
	require.EqualValues(t, 1, calls.Load())

	const resume = `mutation($id: ID!) { resumeConnector(id: $id) }`
	require.False(t, cortex.Other.Admin.Query(resume, "id", gone.ID).Get("resumeConnector").Bool())
	require.True(t, cortex.Admin.Query(resume, "id", gone.ID).Get("resumeConnector").Bool())
	delivered := outcome("SUBMISSION", "DELIVERED", "")
	require.Equal(t, []string{delivered, delivered}, cortex.Deliveries(gone.Connector, 2))
	require.Equal(t, "WORKING", healthOf(cortex, gone.Connector).Get("state").Str)
}

func TestTheDaysForWhichACRMIsStoppedDoNotUseUpADeliverysRetries(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	var calls atomic.Int64
	statusOfCall := map[int64]int{1: http.StatusGone, 2: http.StatusServiceUnavailable}
	crm := cortex.ConnectCRM(func(w http.ResponseWriter, _ *http.Request) bool {
		status, fails := statusOfCall[calls.Add(1)]
		if fails {
			w.WriteHeader(status)
		}
		return fails
	})
	cortex.Submit(Form{"name": "Ana Lima"})
	teststack.Await(t, "the stop", func() bool { return healthOf(cortex, crm.Connector).Get("state").Str == "STOPPED" })
	cortex.SQL(facts.Connectors,
		`UPDATE deliveries SET trying_since = trying_since - interval '5 days' WHERE connector_id = $1`, crm.ID)

	settings := cortex.Admin.Query(`{ connectors { settings { key value } } }`).Get("connectors.0.settings").Value()
	cortex.Admin.Query(
		`mutation($id: ID!, $input: ConnectorInput!) { updateConnector(id: $id, version: 1, input: $input) { id } }`,
		"id", crm.ID, "input", Object{"name": "Mended", "settings": settings})
	require.Equal(t, []string{outcome("SUBMISSION", "DELIVERED", "")}, cortex.Deliveries(crm.Connector, 1))
}

func TestACRMsOldSecretWorksBothWaysForADayAfterItIsReplaced(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	var signatures atomic.Int64
	crm := cortex.ConnectCRM(func(_ http.ResponseWriter, r *http.Request) bool {
		signatures.Store(int64(len(strings.Fields(r.Header.Get("Webhook-Signature")))))
		return false
	})
	settings := cortex.Admin.Query(`{ connectors { settings { key value } } }`).Get("connectors.0.settings").Value()
	cortex.Admin.Query(
		`mutation($id: ID!, $input: ConnectorInput!) { updateConnector(id: $id, version: 1, input: $input) { id } }`,
		"id",
		crm.ID,
		"input",
		Object{"name": "CRM", "settings": settings, "secrets": []Object{{"key": "signing_secret", "value": ""}}},
	)
	cortex.AwaitReplicas(crm.ID, 2)

	cortex.Submit(Form{"name": "Ana Lima"})
	crm.Create("4711", crm.Received(1)[0].Get("data.reference").Str) // This CRM still has only the old secret.
	require.EqualValues(t, 2, signatures.Load())

	cortex.SQL(facts.Connectors, `
		UPDATE replicas SET config = jsonb_set(config, '{secrets_set_at}', to_jsonb(now() - interval '25 hours'))
		WHERE id = $1`, crm.ID)
	moved := crm.Signed(`{"type": "card.moved", "data": {"card": "4711", "stage": "A"}}`)
	require.Equal(t, http.StatusUnauthorized, crm.Call(moved).Status)
}

func TestAWebhookWithTheWrongSecretShowsAsFailingUntilACallIsTaken(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	hotmart := cortex.Connect("hotmart", nil, map[string]string{"hottok": "the-hottok"})
	state := func() string { return healthOf(cortex, hotmart).Get("[state,reason,receivedLastDay]").Raw }
	require.JSONEq(t, `["IDLE", null, 0]`, state())

	order := inboundtest.Order{ID: "HP1", Event: "approved", Name: "Ana Lima", Email: "ana@example.com", Cents: 100}
	hotmart.Call(inboundtest.Checkout("hotmart", map[string]string{"hottok": "another-hottok"}, order))
	require.JSONEq(t, `["FAILING", "call_not_proved", 0]`, state())
	hotmart.Call(inboundtest.Checkout("hotmart", hotmart.Secrets, order))
	require.Regexp(t, `^\["WORKING",null,[1-9]\]$`, state())

	// A call that brings nothing new, as a repeat or a platform's test does, clears the failure too.
	hotmart.Call(inboundtest.Checkout("hotmart", map[string]string{"hottok": "another-hottok"}, order))
	require.Contains(t, state(), "FAILING")
	hotmart.Call(inboundtest.Checkout("hotmart", hotmart.Secrets, order))
	require.Contains(t, state(), "WORKING")
}
