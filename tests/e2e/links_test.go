package e2e_test

import (
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/tests/e2e"
)

func TestAnOlderAnswerThatArrivesLateDoesNotUnshareABrowser(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	answers := cortex.Subscribe(facts.IdentityExchange, string(facts.PersonIdentified))
	family := cortex.NewBrowser()
	ana := family.Submit(Form{"name": "Ana Lima", "email": "ana@example.com"})
	bruno := family.Submit(Form{"name": "Bruno Lima", "email": "bruno@example.com"})

	older := answers(1)[0].Get("data").Value()
	cortex.Publish(
		facts.IdentityExchange,
		cortex.Tenant,
		broker.Fact{Type: string(facts.PersonIdentified), Data: older},
	)
	cortex.Submit(Form{"name": "Clara Reis"}) // answered after the older fact was applied

	require.Equal(t,
		[]string{"shared"},
		cortex.SQL(facts.Tracking, `SELECT sharing_state FROM leads WHERE id = $1`, ana.LeadID),
	)
	require.Equal(t,
		[]string{ana.PersonID, bruno.PersonID},
		cortex.SQL(
			facts.Tracking,
			`SELECT person_id FROM lead_identities WHERE lead_id = $1 AND bound_session_id IS NOT NULL
				ORDER BY bound_at`,
			ana.LeadID,
		),
	)
	require.Equal(t, 2, cortex.Count(facts.Tracking, `lead_identity_journal WHERE lead_id = $1`, ana.LeadID))
	require.Zero(t, teststack.Depth(t, cortex.System.AMQP, facts.PeopleQueue.DeadLetters()))
}

func TestABatchOfAnswersWithRepeatsAndABadOneEndsAsIfEachCameAlone(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	strangers := cortex.Other.Submit(Form{"name": "Clara Reis"})
	cortex.Stop(facts.Identity)
	family := cortex.NewBrowser()
	ana := family.Send(Form{"name": "Ana Lima", "email": "ana@example.com"})
	family.Send(Form{"name": "Bruno Lima", "email": "bruno@example.com"})
	cortex.NewBrowser().Send(Form{"name": "Rui Prado", "email": "rui@example.com"})
	teststack.Await(t, "the forms to be sent", func() bool {
		return cortex.Count(facts.Tracking, "capture_inbox WHERE status = 'pending' AND attempts = 1") == 3
	})
	cortex.Stop(facts.Tracking)
	cortex.Start(facts.Identity)
	answers := teststack.Take(t, cortex.System.AMQP, facts.PeopleQueue.Name, 3)

	// They wait in the queue backwards, and then again in order, with one between that names another tenant's lead.
	cortex.Resend(answers[2], answers[1], answers[0])
	crossing := facts.Links{Version: 99, Leads: []facts.LeadLink{{LeadID: uuid.MustParse(strangers.LeadID)}}}
	cortex.Publish(
		facts.IdentityExchange,
		cortex.Tenant,
		facts.PersonIdentified.With(facts.Identification{Links: crossing}),
	)
	cortex.Resend(answers...)
	cortex.Start(facts.Tracking)

	shared := cortex.Processed(ana).LeadID
	teststack.Await(t, "the bad answer alone to be set aside", func() bool {
		return teststack.Depth(t, cortex.System.AMQP, facts.PeopleQueue.DeadLetters()) == 1
	})
	teststack.Await(t, "each submission to be announced", func() bool {
		return cortex.Count(facts.Connectors, "senders") == 4
	})
	require.Equal(t, 4, cortex.Count(facts.Tracking, "submissions WHERE processed AND person_id IS NOT NULL"))
	require.Equal(t, []string{shared}, cortex.SQL(facts.Tracking, `SELECT id FROM leads WHERE person_id IS NULL`))
	require.Equal(t, 2, cortex.Count(facts.Tracking, "lead_identities WHERE lead_id = $1", shared))
}
