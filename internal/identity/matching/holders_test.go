package matching_test

import (
	"fmt"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/identity/matching"
	"cortex/internal/shared/pii"
)

func TestAPartialNameNeverPicksBetweenTheHoldersOfAContact(t *testing.T) {
	t.Parallel()
	for _, name := range []pii.Text{"", "Lima", "Souza", "Ana", "A. Lima"} {
		for _, c := range []struct {
			signal, sent, hers, his string
			repeat                  matching.Repeat
		}{
			{signal: "an e-mail", sent: "email:a", hers: "email:a", his: "email:a"},
			{
				signal: "a repeat",
				sent:   "email:a",
				hers:   "email:a",
				his:    "email:a",
				repeat: matching.Repeat{Person: first},
			},
			{signal: "a verified e-mail", sent: "email:a paid", hers: "email:a paid", his: "email:a"},
			{signal: "a verified phone", sent: "phone:1 used", hers: "phone:1 paid", his: "phone:1"},
			{
				signal: "a repeat from the browser of both", sent: "phone:1", hers: "phone:1", his: "phone:1",
				repeat: matching.Repeat{Person: first, SameBrowser: true},
			},
		} {
			sent := profile(name, c.sent, "here")
			ana, bruno := profile("Ana Souza Lima", c.hers, "here"), profile("Bruno Lima", c.his, "here")
			ana.ID, bruno.ID = first, second

			alone := defaultMatcher.Decide(sent, c.repeat, []matching.Profile{ana})
			require.True(t, alone.Joins, "%q and %s, with one holder", name, c.signal)
			between := defaultMatcher.Decide(sent, c.repeat, []matching.Profile{ana, bruno})
			require.False(t, between.Joins, "%q and %s, with two holders", name, c.signal)
		}
	}
}

func TestAMessageJoinsWhoeverUsesItsNumberThoughOthersHaveTypedIt(t *testing.T) {
	t.Parallel()
	mother, child := profile("Marta Lima", "phone:1 used"), profile("Ana Lima", "phone:1")
	mother.ID, child.ID = first, second

	decision := defaultMatcher.Decide(profile("", "phone:1 used"), matching.Repeat{}, []matching.Profile{child, mother})

	require.True(t, decision.Joins)
	require.Equal(t, first, decision.Person)
}

// sentFrom is a submission from a numbered browser.
func sentFrom(browser byte, name pii.Text, claims ...string) matching.Submission {
	return matching.Submission{
		Profile: profile(name, claims...), Lead: uuid.UUID{browser}, Fingerprint: fmt.Sprint(name.Expose(), claims),
	}
}

func TestGuesses(t *testing.T) {
	t.Parallel()
	const family, own = "email:family", "email:own"
	shared := map[string]bool{family: true, "phone:family": true}
	ana := sentFrom(1, "Ana Lima", family, own, "cpf:1", "phone:own", "phone:family used")
	confirmed := sentFrom(2, "", family)
	confirmed.Confirmed = true

	type submissions = []matching.Submission
	for name, c := range map[string]struct {
		submissions  submissions
		otherHolders int
		want         [][]int
	}{
		"the e-mail alone":            {submissions{ana, sentFrom(2, "", family)}, 1, [][]int{{1}}},
		"the same, before the name":   {submissions{sentFrom(2, "", family), ana}, 1, [][]int{{0}}},
		"the same, from her browser":  {submissions{ana, sentFrom(1, "", family)}, 1, [][]int{{1}}},
		"an initial":                  {submissions{ana, sentFrom(2, "A. Lima", family)}, 1, [][]int{{1}}},
		"a typed phone ties nothing":  {submissions{ana, sentFrom(2, "", family, "phone:own")}, 1, [][]int{{1}}},
		"a checkout's shared phone":   {submissions{ana, sentFrom(2, "", "phone:family paid")}, 1, [][]int{{1}}},
		"a full name stays":           {submissions{ana, sentFrom(2, "Ana S. Lima", family)}, 1, nil},
		"her own e-mail stays":        {submissions{ana, sentFrom(2, "", family, own)}, 1, nil},
		"her document stays":          {submissions{ana, sentFrom(2, "", family, "cpf:1")}, 1, nil},
		"a message from her number":   {submissions{ana, sentFrom(2, "", "phone:family used")}, 1, nil},
		"an operator's word stays":    {submissions{ana, confirmed}, 1, nil},
		"no shared contact, no guess": {submissions{ana, sentFrom(2, "", "phone:other")}, 1, nil},
		"part of a name is who stays": {
			submissions{sentFrom(2, "", family), sentFrom(3, "Ana", family)},
			1,
			[][]int{{0}},
		},
		"one browser's go together": {
			submissions{ana, sentFrom(2, "", family), sentFrom(3, "", family), sentFrom(2, "", family)},
			1,
			[][]int{{1, 3}, {2}},
		},
		"in a crowd, all go together": {
			submissions{ana, sentFrom(2, "", family), sentFrom(3, "", family)}, matching.Crowd, [][]int{{1, 2}},
		},
		"and are not parted again": {
			submissions{sentFrom(2, "", family), sentFrom(3, "", family)},
			matching.Crowd,
			nil,
		},
	} {
		matcher := defaultMatcher
		matcher.Reach = map[string]matching.Reach{family: {People: c.otherHolders}}
		var got [][]int
		for _, guess := range matcher.Guesses(c.submissions, shared) {
			got = append(got, guess.Submissions)
		}
		require.Equal(t, c.want, got, name)
	}
}
