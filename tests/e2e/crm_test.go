package e2e_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/tests/e2e"
)

func TestACardsHistoryIsTheSameInAnyOrderAndAfterAnyReplay(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	random := rand.New(rand.NewPCG(26, 0))
	family := cortex.NewBrowser()
	bruno := family.Submit(Form{"name": "Bruno Lima"})

	for round, name := range []string{"Ana", "Clara", "Elisa", "Iara"} {
		sent := family.Submit(Form{"name": name + " Lima"})
		card := facts.CardRef{System: "bitrix", Card: fmt.Sprint(round)}
		history := []broker.Fact{facts.CardCreated.With(facts.Card{
			CardRef: card, LeadID: uuid.MustParse(sent.LeadID), SubmissionID: uuid.MustParse(sent.ID), Stage: "NEW",
		})}
		for i, stage := range []string{"NEW", "A", "A", "B", "A", "A"} { // a CRM reports every edit
			history = append(
				history,
				facts.CardMoved.With(
					facts.Move{
						CardRef: card,
						MoveID:  uuid.New(),
						MovedAt: time.Now().Add(time.Duration(i) * time.Second),
						Stage:   stage,
					},
				),
			)
		}
		delivered := slices.Concat(history, history)
		if round > 0 {
			random.Shuffle(len(delivered), func(i, j int) { delivered[i], delivered[j] = delivered[j], delivered[i] })
		}
		last := uuid.New()
		cortex.Publish(facts.CRMExchange, cortex.Tenant, append(
			delivered,
			facts.CardMoved.With(
				facts.Move{
					CardRef: facts.CardRef{Card: "never created"},
					MoveID:  last,
					MovedAt: time.Now(),
					Stage:   "C",
				},
			),
		)...)
		teststack.Await(t,
			"the last move",
			func() bool { return cortex.Count(facts.Tracking, "crm_moves WHERE id = $1", last) == 1 },
		)

		journey := cortex.Viewer.Query(`query($person: ID!, $form: ID!) {
			person(id: $person) { events { nodes { type metadata session { id } } } }
			submission(id: $form) { crmStage }
		}`, "person", sent.PersonID, "form", sent.ID)
		require.JSONEq(
			t,
			`[["crm_stage_change", "NEW", "A", null], ["crm_stage_change", "A", "B", null], ["crm_stage_change", `+
				`"B", "A", null]]`,
			journey.Get("person.events.nodes.@reverse.#.[type,metadata.previous_stage,metadata.stage,session]").Raw,
		)
		require.Equal(t, "A", journey.Get("submission.crmStage").String())
	}

	shared := cortex.Viewer.Query(`query($lead: ID!, $person: ID!) {
		lead(id: $lead) { events(types: ["crm_stage_change"]) { nodes { id } } }
		person(id: $person) { events { nodes { id } } }
	}`, "lead", bruno.LeadID, "person", bruno.PersonID)
	require.Len(t, shared.Strings("lead.events.nodes"), 12)
	require.Empty(t, shared.Strings("person.events.nodes"), "his sisters' cards are not his")
}

func TestTheMovesOfACardThatAnErasureOvertookGoToo(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	ana, rui := cortex.Submit(Form{"name": "Ana Lima"}), cortex.Submit(Form{"name": "Rui Prado"})
	require.Empty(t, cortex.Command(`erasePerson(id: %q, reason: "pedido")`, ana.PersonID))

	created := func(card string, of e2e.Submission) broker.Fact {
		return facts.CardCreated.With(
			facts.Card{
				CardRef:      facts.CardRef{Card: card},
				LeadID:       uuid.MustParse(of.LeadID),
				SubmissionID: uuid.MustParse(of.ID),
			},
		)
	}
	moved := func(card, stage string) broker.Fact {
		return facts.CardMoved.With(
			facts.Move{CardRef: facts.CardRef{Card: card}, MoveID: uuid.New(), MovedAt: time.Now(), Stage: stage},
		)
	}
	cortex.Publish(facts.CRMExchange, cortex.Tenant,
		moved("hers", "before"), created("hers", ana), moved("hers", "after"),
		created("his", rui), moved("his", "first"), created("his", ana), moved("his", "last"))

	teststack.Await(t,
		"the last move",
		func() bool { return cortex.Count(facts.Tracking, "crm_moves WHERE stage = 'last'") == 1 },
	)
	require.ElementsMatch(t, []string{"first", "last"}, cortex.SQL(facts.Tracking, `SELECT stage FROM crm_moves`))
}
