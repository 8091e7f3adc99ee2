package e2e

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"cortex/internal/connectors/inbound/inboundtest"
	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/platform/graph"
)

// Connector is an account of the first tenant's.
type Connector struct {
	ID, WebhookURL string
	Secrets        map[string]string

	t testing.TB
}

// Connect makes a connector, and waits until the services have it.
func (c *Cortex) Connect(kind facts.ConnectorKind, settings, secrets map[string]string) *Connector {
	c.t.Helper()
	pairs := func(values map[string]string) []Object {
		return graph.Pairs(values, func(key, value string) Object { return Object{"key": key, "value": value} })
	}
	made := c.Admin.Query(
		`mutation($kind: ConnectorKind!, $input: ConnectorInput!) {
			made: createConnector(kind: $kind, input: $input) { id webhookUrl } }`,
		"kind",
		graph.Enum[string](kind),
		"input",
		Object{"name": string(kind) + " " + teststack.Unique(), "settings": pairs(settings), "secrets": pairs(secrets)},
	)
	connector := &Connector{
		ID:         made.Get("made.id").String(),
		WebhookURL: made.Get("made.webhookUrl").String(),
		Secrets:    secrets,
		t:          c.t,
	}
	c.AwaitReplicas(connector.ID, 1)
	return connector
}

// AwaitReplicas waits until tracking and the connectors have a version of a connector or a pipeline.
func (c *Cortex) AwaitReplicas(id string, version int) {
	c.t.Helper()
	teststack.Await(c.t, "the copies", func() bool {
		const copied = `replicas WHERE id = $1 AND version >= $2`
		return c.Count(facts.Tracking, copied, id, version)+c.Count(facts.Connectors, copied, id, version) == 2
	})
}

// Call posts to the connector's webhook.
func (c *Connector) Call(call inboundtest.Call) Response {
	c.t.Helper()
	return Post(c.t, c.WebhookURL+"?"+call.Query, call.Header, call.Body)
}

// CRM is a local CRM. It takes only what is signed by Standard Webhooks.
type CRM struct {
	*Connector

	signer   *standardwebhooks.Webhook
	mu       sync.Mutex
	received []gjson.Result
}

// ConnectCRM starts a CRM, and makes its connector. If given, answer goes first, and may answer in its place.
func (c *Cortex) ConnectCRM(answer func(http.ResponseWriter, *http.Request) (answered bool)) *CRM {
	c.t.Helper()
	const secret = "whsec_bWFkZSB1cCBmb3IgdGhlc2UgdGVzdHMgYWxvbmUu" //nolint:gosec // it opens only this server
	signer, err := standardwebhooks.NewWebhook(secret)
	require.NoError(c.t, err)
	crm := &CRM{signer: signer}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a cut body fails the signature
		if answer != nil && answer(w, r) || !assert.Equal(c.t, "/leads?key=the-crms-key", r.RequestURI) ||
			!assert.NoError(c.t, signer.Verify(body, r.Header)) {
			return
		}
		crm.mu.Lock()
		defer crm.mu.Unlock()
		crm.received = append(crm.received, gjson.ParseBytes(body))
	}))
	c.t.Cleanup(server.Close)
	crm.Connector = c.Connect(
		"crm",
		map[string]string{"url": server.URL + "/leads?key=the-crms-key", "system": "bitrix"},
		map[string]string{"signing_secret": secret},
	)
	return crm
}

// Received waits until the CRM has taken this many messages, and returns all that it has.
func (c *CRM) Received(count int) (messages []gjson.Result) {
	c.t.Helper()
	teststack.Await(c.t, "the CRM's messages", func() bool {
		c.mu.Lock()
		defer c.mu.Unlock()
		messages = c.received
		return len(messages) >= count
	})
	return messages
}

// Signed returns a report of the CRM's.
func (c *CRM) Signed(body string) inboundtest.Call {
	c.t.Helper()
	id, now := uuid.NewString(), time.Now()
	signature, err := c.signer.Sign(id, now, []byte(body))
	require.NoError(c.t, err)
	return inboundtest.Call{Body: body, Header: http.Header{
		"Webhook-Id": {id}, "Webhook-Timestamp": {strconv.FormatInt(now.Unix(), 10)}, "Webhook-Signature": {signature},
	}}
}

// Create reports that the CRM has made a card, in the stage NEW, from the delivery with this reference.
func (c *CRM) Create(card, reference string) {
	c.t.Helper()
	c.report(Object{"type": "card.created", "data": Object{"card": card, "reference": reference, "stage": "NEW"}})
}

// Move reports a card's stage.
func (c *CRM) Move(card, stage string) {
	c.t.Helper()
	c.report(Object{"type": "card.moved", "data": Object{"card": card, "stage": stage}})
}

func (c *CRM) report(report Object) {
	c.t.Helper()
	body, err := json.Marshal(report)
	require.NoError(c.t, err)
	answer := c.Call(c.Signed(string(body)))
	require.Equal(c.t, http.StatusOK, answer.Status, answer.Body)
}

// Deliveries waits until a connector has this many, none of them pending, and returns each one's kind, status and
// reason, oldest first.
func (c *Cortex) Deliveries(to *Connector, count int) (outcomes []string) {
	c.t.Helper()
	teststack.Await(c.t, "the deliveries", func() bool {
		outcomes = nil
		for _, d := range c.Admin.Query(`query($id: ID) { deliveries(connectorId: $id) {
			nodes { kind status reason } } }`, "id", to.ID).Get("deliveries.nodes.@reverse").Array() {
			if d.Get("status").String() == "PENDING" {
				return false
			}
			outcomes = append(outcomes, d.Get("[kind,status,reason].@ugly").Raw)
		}
		return len(outcomes) >= count
	})
	return outcomes
}
