package e2e_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"cortex/internal/connectors/inbound/inboundtest"
	b24 "cortex/internal/connectors/vendors/bitrix24/bitrix24test"
	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/platform/lists"
	"cortex/tests/e2e"
)

// callsPerSecond speeds up both the portal's rate and the connector's.
const callsPerSecond = 10

// bitrix is a local portal, and the first tenant's connector to it.
type bitrix struct {
	*b24.Portal
	*e2e.Connector

	t        *testing.T
	cortex   *e2e.Cortex
	settings map[string]string
	version  int
}

// connectBitrix pastes the webhook's address, and waits until the pipelines have been imported.
func connectBitrix(t *testing.T, cortex *e2e.Cortex, usesLeads bool) *bitrix {
	t.Helper()
	portal := b24.Start(b24.Config{UsesLeads: usesLeads, CallsPerSecond: callsPerSecond})
	t.Cleanup(portal.Close)
	settings := map[string]string{"url": portal.Address(b24.Code), "calls_per_second": fmt.Sprint(callsPerSecond)}
	connector := cortex.Connect("bitrix24", settings, map[string]string{"application_token": b24.EventToken})
	portal.SendEventsTo(connector.WebhookURL)

	b := &bitrix{Portal: portal, Connector: connector, t: t, cortex: cortex, settings: settings, version: 1}
	settings["url"] = portal.URL + "/…"
	teststack.Await(t, "the imported pipelines", func() bool {
		return len(cortex.Admin.Query(`{ pipelines { id } }`).Strings("pipelines")) >= 2
	})
	for _, pipeline := range cortex.Admin.Query(`{ pipelines { id version } }`).Get("pipelines").Array() {
		cortex.AwaitReplicas(pipeline.Get("id").String(), int(pipeline.Get("version").Int()))
	}
	return b
}

// save stores the settings, and turns the connector on or off.
func (b *bitrix) save(enabled bool) {
	b.t.Helper()
	var settings []e2e.Object
	for key, value := range b.settings {
		settings = append(settings, e2e.Object{"key": key, "value": value})
	}
	input := e2e.Object{"name": "Bitrix", "enabled": enabled, "settings": settings}
	b.cortex.Admin.Query(`mutation($id: ID!, $version: Int!, $input: ConnectorInput!) {
		updateConnector(id: $id, version: $version, input: $input) { id }
	}`, "id", b.ID, "version", b.version, "input", input)
	b.version++
	b.cortex.AwaitReplicas(b.ID, b.version)
}

// check waits for the check of the connector's current version.
func (b *bitrix) check() (check gjson.Result) {
	b.t.Helper()
	teststack.Await(b.t, "the check", func() bool {
		check = b.cortex.Admin.Query(`{ connectors { id check { version reason pipelines fields { key name } } } }`).
			Get(`connectors.#(id=="` + b.ID + `").check`)
		return int(check.Get("version").Int()) == b.version
	})
	return check
}

// skipWaits stands for the time that Cortex leaves a portal alone, after a lost answer or a refusal.
func (b *bitrix) skipWaits() {
	b.cortex.SQL(
		facts.Connectors,
		`DELETE FROM connector_states WHERE connector_id = $1 AND name = 'writing_until'`,
		b.ID,
	)
	b.cortex.SQL(facts.Connectors, `UPDATE pauses SET until = now() WHERE connector_id = $1 AND until > now()`, b.ID)
	b.cortex.SQL(facts.Connectors, `
		UPDATE deliveries SET next_attempt_at = now()
		WHERE connector_id = $1 AND status = 'pending' AND leased_until IS NULL AND next_attempt_at > now()`, b.ID)
}

func (b *bitrix) countDeliveries(condition string) int {
	return b.cortex.Count(facts.Connectors, "deliveries WHERE connector_id = $1 AND "+condition, b.ID)
}

func (b *bitrix) awaitDelivered(kind string, count int) {
	b.t.Helper()
	teststack.Await(b.t, "the deliveries of the kind "+kind, func() bool {
		return b.countDeliveries("status = 'delivered' AND kind = '"+kind+"'") == count
	})
}

// submit returns once the portal has been sent the form.
func (b *bitrix) submit(form Form) e2e.Submission {
	b.t.Helper()
	return b.awaitSent(b.cortex.Submit(form))
}

func (b *bitrix) awaitSent(sent e2e.Submission) e2e.Submission {
	b.t.Helper()
	teststack.Await(b.t, "the submission's delivery", func() bool {
		return b.countDeliveries("status = 'delivered' AND kind = 'submission' AND submission_id = '"+sent.ID+"'") == 1
	})
	return sent
}

// pollUntil sends events, each of which wakes the poll, until something has come about.
func (b *bitrix) pollUntil(what string, isDone func() bool) {
	b.t.Helper()
	teststack.Await(b.t, what, func() bool {
		answer := b.Call(inboundtest.Call{Body: "event=ONCRMDEALUPDATE&auth%5Bapplication_token%5D=" + b24.EventToken})
		require.Equal(b.t, http.StatusOK, answer.Status)
		return isDone()
	})
}

func (b *bitrix) cardsOf(personID string) []string {
	return b.cortex.Viewer.Query(`query($id: ID!) { crmCards(personId: $id) { url } }`, "id", personID).
		Strings("crmCards.#.url")
}

func stagesOf(cortex *e2e.Cortex, personID string) []string {
	return cortex.Viewer.Query(`query($id: ID!) {
		person(id: $id) { events(types: ["crm_stage_change"]) { nodes { metadata } } }
	}`, "id", personID).Strings("person.events.nodes.@reverse.#.metadata.stage")
}

func contactValues(contact gjson.Result) []string {
	return lists.Map(contact.Get("fm.#.value").Array(), gjson.Result.String)
}
