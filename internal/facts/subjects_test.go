package facts_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
)

func TestAFactIsAboutTheNarrowestThingThatItNames(t *testing.T) {
	t.Parallel()
	lead, submission, person, other := uuid.New(), uuid.New(), uuid.New(), uuid.New()
	browser := facts.Subject{LeadID: lead, PersonID: person}
	card := facts.CardRef{System: "crm", Card: "7"}

	for name, test := range map[string]struct {
		fact broker.Fact
		want []uuid.UUID
	}{
		"a form from a shared browser": {
			fact: facts.FormSubmit.With(facts.Milestone{Subject: browser, SubmissionID: submission}),
			want: []uuid.UUID{submission},
		},
		"a document that was read": {
			fact: facts.DocRead.With(facts.Milestone{Subject: browser}),
			want: []uuid.UUID{lead},
		},
		"a card": {
			fact: facts.CardCreated.With(facts.Card{CardRef: card, LeadID: lead, SubmissionID: submission}),
			want: []uuid.UUID{submission, card.Tombstone()},
		},
		"an order with no checkout": {
			fact: facts.OrderApproved.With(facts.Order{PersonID: person}),
			want: []uuid.UUID{person},
		},
		"a merge": {
			fact: facts.PersonMerged.With(facts.Regrouping{PersonID: person, OtherID: other}),
			want: []uuid.UUID{other},
		},
		"a request to merge": {
			fact: facts.MergeRequested.With(facts.Merge{A: person, B: other}),
			want: []uuid.UUID{person, other},
		},
		"an erasure": {
			fact: facts.PersonErased.With(facts.Erasure{People: []uuid.UUID{person}}),
		},
	} {
		message, err := test.fact.Encode(facts.Tracking, uuid.New())
		require.NoError(t, err)
		assert.Equal(t, test.want, facts.Subjects(message), name)
	}
}

func TestAMalformedFactIsAboutWhatCanBeReadOfIt(t *testing.T) {
	t.Parallel()
	lead := uuid.New()
	body := `{"data": {"robot": "maybe", "lead_id": "` + lead.String() + `"}}`

	subjects := facts.Subjects(broker.Message{Type: string(facts.LeadCreated), Body: []byte(body)})

	require.Equal(t, []uuid.UUID{lead}, subjects)
}

func TestEveryTypeOfFactSaysWhomItIsAbout(t *testing.T) {
	t.Parallel()
	undeclared := regexp.MustCompile(`broker\.Type\[.*\] *[(=]`)
	sources, err := filepath.Glob("*.go")
	require.NoError(t, err)

	var declaring []string
	for _, name := range sources {
		source, err := os.ReadFile(name)
		require.NoError(t, err)
		if undeclared.Match(source) {
			declaring = append(declaring, name)
		}
	}

	require.Equal(t, []string{"subjects.go"}, declaring, "Declare a type of fact with define or aboutNobody.")
}
