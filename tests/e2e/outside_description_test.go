package e2e_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/stretchr/testify/require"

	"cortex/internal/admin"
	"cortex/internal/facts"
	"cortex/internal/institutional/services"
	"cortex/internal/platform/broker"
	"cortex/tests/e2e"
	"cortex/tests/e2e/asyncapi"
)

func TestCortexTakesTheOutsideFactsThatTheirDescriptionAllows(t *testing.T) {
	t.Parallel()
	reported := string(facts.OutsideErasureReported)
	requested := string(facts.ConfigurationRequested)
	cortex := e2e.StartOwn(t)
	shop := cortex.Admit(services.Service{
		Name:              "shop",
		Publications:      facts.OutsidePeopleQueue.FromOutside,
		HoldsPersonalData: true,
	})
	ana := cortex.Submit(Form{"name": "Ana Lima", "email": "ana@example.com"})
	bruno := cortex.Submit(Form{"name": "Bruno Reis", "email": "bruno@example.com"})
	cortex.Admin.Query(`mutation($id: ID!) { erasePerson(id: $id, reason: "pedido") { id } }`, "id", bruno.PersonID)
	erasure := shop.Next(string(facts.PersonErased))

	// Each has only what is required.
	leastData := map[string]Object{
		orderApproved:    {"order_id": "1", "person_id": ana.PersonID},
		orderRefunded:    {"order_id": "1", "submission_id": ana.ID},
		presenceRecorded: {"person_id": ana.PersonID},
		referenceLinked:  {"person_id": ana.PersonID, "external_id": "1"},
		reported: {
			"erasure_id": erasure.Get("data.erasure_id").Str,
			"batch_id":   erasure.Get("data.batch_id").Str,
		},
		requested: {},

		string(facts.OutsideEnrolmentRecorded):  {"person_id": ana.PersonID, "at": time.Now()},
		string(facts.OutsideEnrolmentCancelled): {"person_id": ana.PersonID, "at": time.Now()},
	}
	require.Len(t, leastData, len(facts.OutsideCatalogue))

	// The type and body of each fact that the description refuses.
	var refused []string
	publish := func(factType string, data Object, without string) error {
		event := Object{"id": uuid.New(), "type": factType, "tenantid": cortex.ID, "data": data}
		delete(event, without)
		body, err := json.Marshal(event)
		require.NoError(t, err)
		require.NoError(t, shop.TryPublish(shop.Exchange, factType, amqp.Publishing{Body: body}))
		err = asyncapi.Check(shop.Exchange, factType, body)
		if err != nil {
			refused = append(refused, factType+" "+string(body))
		}
		return err
	}

	for factType, data := range leastData {
		require.NoError(t, publish(factType, data, ""))
		for _, member := range []string{"id", "type", "tenantid", "data"} {
			_ = publish(factType, data, member) // the dead letters must agree, whatever the answer
		}
		for member := range data {
			fewer := maps.Clone(data)
			delete(fewer, member)
			require.Error(t, publish(factType, fewer, ""))
		}
	}
	text := func(length int) string { return strings.Repeat("x", length) }
	for _, limit := range []struct {
		factType       string
		within, beyond Object
	}{
		{requested, Object{}, Object{"kind": "lot"}},
		{orderApproved, Object{"order_id": text(200)}, Object{"order_id": text(201)}},
		{orderApproved, Object{"product": text(200)}, Object{"product": text(201)}},
		{orderApproved, Object{"system": text(40)}, Object{"system": text(41)}},
		{orderApproved, Object{"cents": 1, "currency": "BRL"}, Object{"cents": 1}},
		{orderApproved, Object{"cents": 1e14, "currency": "BRL"}, Object{"cents": 1e14 + 1, "currency": "BRL"}},
		{orderApproved, Object{"currency": "USD"}, Object{"currency": "usd"}},
		{referenceLinked, Object{"external_id": text(200)}, Object{"external_id": ""}},
		{reported, Object{"rows": Object{text(80): 0}}, Object{"rows": Object{text(81): 0}}},
		{reported, Object{"rows": Object{"chats": 1e7}}, Object{"rows": Object{"chats": 1e7 + 1}}},
	} {
		data := maps.Clone(leastData[limit.factType])
		maps.Copy(data, limit.within)
		require.NoError(t, publish(limit.factType, data, ""))
		data = maps.Clone(leastData[limit.factType])
		maps.Copy(data, limit.beyond)
		require.Error(t, publish(limit.factType, data, ""))
	}
	cortex.Settle()

	var dead []string
	queues := []broker.Queue{facts.OutsidePeopleQueue, facts.OutsideReportsQueue, facts.OutsideRequestsQueue}
	for _, queue := range queues {
		letters, err := admin.OpenDeadLetters(t.Context(), cortex.Settings, queue.Name)
		require.NoError(t, err)
		require.NoError(t, letters.Each(t.Context(), func(letter broker.Message) {
			if letter.Sender == shop.Name {
				dead = append(dead, letter.Type+" "+string(letter.Body))
			}
		}))
	}
	slices.Sort(refused)
	slices.Sort(dead)
	require.Equal(t, refused, dead)
}
