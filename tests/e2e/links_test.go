package e2e_test

import (
	"testing"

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
