package e2e_test

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/google/uuid"
	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/tests/e2e"
)

func TestNoDatabaseMessageOrLogHoldsPersonalDataInClear(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	personal := []string{
		"zuleica",
		"quintanilha",
		"98765-4321",
		"987654321",
		"529.982.247-25",
		"52998224725",
		"14/03/2006",
		"2006-03-14",
	}
	places := map[string]string{}
	snapshot := func(when string) {
		for service := range cortex.System.Databases {
			places[service+" "+when] = cortex.Dump(service)
		}
	}
	tracked, identified := cortex.Subscribe(facts.TrackingExchange, "#"), cortex.Subscribe(facts.IdentityExchange, "#")

	cortex.Stop(facts.Identity)
	browser := cortex.NewBrowser()
	browser.Visit("/obrigado/zuleica@example.com?nome=Zuleica+Quintanilha&cpf=529.982.247-25&utm_source=meta", Object{
		"referrer": "https://webmail.example/?to=zuleica%40example.com",
		"metadata": Object{"title": "Ligaremos para (41) 98765-4321", "email": "zuleica@example.com"},
	})
	sent := browser.Post(
		"/forms",
		Object{"client_event_id": uuid.New(), "url": cortex.Origin + "/?email=zuleica%40example.com", "fields": Form{
			"name":       "Zuleica Quintanilha",
			"email":      "zuleica@example.com",
			"phone":      "(41) 98765-4321",
			"cpf":        "529.982.247-25",
			"birth_date": "14/03/2006",
			"curso":      "Direito",
			"recado":     "sou a Zuleica",
		}},
	)
	require.Equal(t, http.StatusUnprocessableEntity, sent.Status)
	places["the edge's answer"] = sent.Body

	sealed := teststack.Take(t, cortex.System.AMQP, facts.SubmissionsQueue.Name, 1)[0]
	places["the sealed message"] = string(sealed.Body)
	snapshot("before delivery")
	require.Equal(t, 1, cortex.Count(facts.Tracking, "capture_inbox WHERE payload_encrypted IS NOT NULL"))

	require.NoError(t, teststack.Channel(t, cortex.System.AMQP).PublishWithContext(t.Context(),
		sealed.Exchange, sealed.RoutingKey, false, false, amqp.Publishing{Body: sealed.Body}))
	cortex.Start(facts.Identity)
	person := cortex.Processed(sent.Get("submission_id").String()).PersonID
	require.Contains(t, cortex.Admin.Query(revealQuery, "ref", person).Body, "Zuleica Quintanilha")
	snapshot("after delivery")
	places["tracking's fact"], places["identity's fact"] = fmt.Sprint(tracked(3)), identified(1)[0].Body
	places["the log"] = cortex.Log.String()

	require.Contains(t, places["tracking after delivery"], "Direito", "the dump must hold what is stored in clear")
	require.Contains(t, places["tracking after delivery"], "meta")
	for place, content := range places {
		readable := strings.ToLower(content + decodeAll(content))
		for _, value := range personal {
			require.NotContains(t, readable, value, place)
		}
	}
}

// decodeAll undoes the hex of bytea columns and the base64 of JSON, neither of which hides anything.
func decodeAll(content string) string {
	var decoded []byte
	for _, match := range regexp.MustCompile(`\\x([0-9a-f]+)`).FindAllStringSubmatch(content, -1) {
		decoded, _ = hex.AppendDecode(decoded, []byte(match[1]))
	}
	for _, match := range regexp.MustCompile(`[A-Za-z0-9+/]{12,}=*`).FindAllString(content, -1) {
		decoded, _ = base64.StdEncoding.AppendDecode(decoded, []byte(match))
	}
	return string(decoded)
}

func TestASealedSubmissionOpensOnlyForItsTenant(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	cortex.Stop(facts.Identity)
	cortex.NewBrowser().Send(Form{"name": "Ana Lima", "email": "ana@example.com"})

	var event struct {
		Data facts.SealedSubmission `json:"data"`
	}
	require.NoError(t,
		json.Unmarshal(teststack.Take(t, cortex.System.AMQP, facts.SubmissionsQueue.Name, 1)[0].Body, &event),
	)
	cortex.Publish(facts.PIIExchange, cortex.Other, facts.SubmissionSealed.With(event.Data))
	cortex.Start(facts.Identity)

	teststack.Take(t, cortex.System.AMQP, facts.SubmissionsQueue.DeadLetters(), 1)
	require.Zero(t, cortex.Count(facts.Identity, "people"))
}
