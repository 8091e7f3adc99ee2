package e2e_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/tests/e2e"
)

func TestFormsAndTheListWorkWhileIdentityIsStopped(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	cortex.Submit(Form{"name": "Ana Lima", "email": "ana@example.com"})

	cortex.Stop(facts.Identity)
	bruno := cortex.NewBrowser().Send(Form{"name": "Bruno Lima", "email": "bruno@example.com"})
	list := cortex.Admin.Try(leadsQuery)
	require.Equal(t, []string{"UNAVAILABLE"}, list.Codes())
	require.JSONEq(t, `[null, {"displayName": null}]`, list.Get("data.leads.nodes.#.person").Raw)

	// The broker's confirm is not delivery: should it lose the message, the inbox sends it again.
	teststack.Take(t, cortex.System.AMQP, facts.SubmissionsQueue.Name, 1)
	teststack.Await(t, "the attempt to be recorded", func() bool {
		return cortex.Count(
			facts.Tracking,
			"capture_inbox WHERE status = 'pending' AND attempts = 1 AND payload_encrypted IS NOT NULL",
		) == 1
	})
	cortex.Start(facts.Identity)
	cortex.SQL(facts.Tracking, `UPDATE capture_inbox SET next_attempt_at = now()`)

	cortex.Processed(bruno)
	require.Equal(t,
		[]string{"Bruno Lima", "Ana Lima"},
		cortex.Admin.Query(leadsQuery).Strings("leads.nodes.#.person.displayName"),
	)
	require.Equal(t,
		2,
		cortex.Count(facts.Tracking, "capture_inbox WHERE status = 'delivered' AND payload_encrypted IS NULL"),
	)
}

func TestASubmissionSentTwiceMakesOnePerson(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	answers := cortex.Subscribe(facts.IdentityExchange, string(facts.PersonIdentified))
	cortex.Stop(facts.Identity)
	cortex.NewBrowser().Send(Form{"name": "Ana Lima"})
	teststack.Await(t, "a second copy", func() bool {
		cortex.SQL(facts.Tracking, `UPDATE capture_inbox SET next_attempt_at = now() WHERE attempts = 1`)
		return teststack.Depth(t, cortex.System.AMQP, facts.SubmissionsQueue.Name) == 2
	})

	cortex.Start(facts.Identity)
	both := answers(2)
	require.Equal(t, both[0].Get("data.person_id").String(), both[1].Get("data.person_id").String())
	require.Equal(t, 1, cortex.Count(facts.Identity, "attributes"))
}

func TestCaptureGoesOnWhileInstitutionalIsStopped(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	cortex.Stop(facts.Institutional)
	cortex.Stop(facts.Tracking)
	cortex.Start(facts.Tracking)

	browser := cortex.NewBrowser()
	browser.Visit("/")
	browser.Send(Form{"name": "Ana Lima", "email": "ana@example.com", "curso": "Direito"})
	require.Equal(t,
		http.StatusOK,
		cortex.Hook("application/json", `{"name": "Rui Prado", "email": "rui@example.com"}`).Status,
	)

	teststack.Await(t,
		"both people",
		func() bool { return cortex.Count(facts.Tracking, "submissions WHERE person_id IS NOT NULL") == 2 },
	)
	require.Equal(t, 1, cortex.Count(facts.Tracking, "events WHERE event_type = 'page_view'"))
	require.Equal(t, 1, cortex.Count(facts.Tracking, "submissions WHERE business_fields->>'curso' = 'Direito'"))
}
