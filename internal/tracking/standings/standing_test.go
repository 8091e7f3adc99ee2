package standings_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/internal/tracking/standings"
)

func day(number int) time.Time { return time.Date(2027, 3, number, 0, 0, 0, 0, time.UTC) }

func TestAPersonHasTheLatestValueOfEachFieldAndTheirNewestCard(t *testing.T) {
	t.Parallel()
	newest := standings.Card{Stage: "WON", CreatedAt: day(9)}
	standing := standings.Of([]standings.Form{
		{SubmittedAt: day(1), BusinessFields: map[string]string{"curso": "Direito", "polo": "Centro"}, Card: newest},
		{
			SubmittedAt:    day(2),
			BusinessFields: map[string]string{"curso": "Medicina"},
			Card:           standings.Card{Stage: "NEW", CreatedAt: day(2)},
		},
		{SubmittedAt: day(3), Enrolments: []facts.Enrolment{{CancelledBy: facts.FromOrder}}},
	})

	require.Equal(t, map[string]string{"curso": "Medicina", "polo": "Centro"}, standing.Fields)
	require.Equal(t, newest, standing.Card)
	require.Equal(t, day(3), standing.SubmittedAt)
	require.False(t, standing.IsEnrolled)
}

func TestConsentIsTheLastAnswerAndARefusalWinsATie(t *testing.T) {
	t.Parallel()
	form := func(on int, ads facts.ConsentState) standings.Form {
		return standings.Form{SubmittedAt: day(on), Consent: facts.Consent{Analytics: facts.Absent, Ads: ads}}
	}
	refused := func(f standings.Form, on int) standings.Form {
		f.RefusedAt = map[facts.ConsentPart]time.Time{facts.Ads: day(on)}
		return f
	}
	type forms = []standings.Form

	for name, test := range map[string]struct {
		forms forms
		want  facts.ConsentState
	}{
		"never asked":             {forms{form(1, facts.Absent)}, facts.Absent},
		"silence after a grant":   {forms{form(1, facts.Granted), form(2, facts.Absent)}, facts.Granted},
		"a refusal in a form":     {forms{form(1, facts.Granted), form(2, facts.Denied)}, facts.Denied},
		"a grant after a refusal": {forms{refused(form(1, facts.Denied), 2), form(3, facts.Granted)}, facts.Granted},
		"a refusal on an older form's browser": {
			forms{refused(form(1, facts.Absent), 3), form(2, facts.Granted)}, facts.Denied,
		},
		"both at once": {forms{refused(form(1, facts.Granted), 1)}, facts.Denied},
	} {
		require.Equal(t, facts.Consent{Analytics: facts.Absent, Ads: test.want}, standings.Of(test.forms).Consent, name)
	}
}
