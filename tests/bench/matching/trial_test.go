package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/platform/lists"
	"cortex/internal/platform/words"
	"cortex/internal/shared/pii"
	"cortex/tests/bench/labelled"
	"cortex/tests/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }

func TestNoRelativesAreMergedAndTheReviewerJoinsWhatAContactLinks(t *testing.T) {
	t.Parallel()
	forms := labelled.Households(25, 1)
	r, err := measure(t.Context(), e2e.Start(t).System, forms)
	require.NoError(t, err)

	automatic, reviewed := scoreOf(forms, r.automatic), scoreOf(forms, r.reviewed)
	require.Zero(t, mergedRelatives(forms, r.automatic))
	require.Positive(t, automatic.right)
	require.Greater(t, reviewed.right, automatic.right)
	require.Equal(t, reviewed.joined, reviewed.right)

	relatives, samePerson := lists.Partition(r.queued, func(c candidate) bool { return c.isRelatives })
	require.GreaterOrEqual(t, float64(len(onlyTrue(samePerson))), 0.8*float64(len(samePerson)))
	require.GreaterOrEqual(t, float64(len(onlyTrue(samePerson))), 0.9*float64(len(onlyTrue(r.queued))))
	require.Less(t, 3*r.households, len(relatives))

	givenIn := map[string][]int{}
	for i, form := range forms {
		email := strings.ToLower(form.Fields[pii.Email])
		phone := words.Digits(strings.TrimPrefix(form.Fields[pii.Phone], "+55"))
		givenIn[email], givenIn[phone] = append(givenIn[email], i), append(givenIn[phone], i)
	}
	delete(givenIn, "")
	for contact, sharing := range givenIn {
		if len(sharing) > 10 {
			continue // a contact that a crowd may hold says nothing
		}
		for _, a := range sharing {
			for _, b := range sharing {
				require.Equal(t,
					forms[a].Label == forms[b].Label,
					r.reviewed[a] == r.reviewed[b],
					"%s: %v and %v",
					contact,
					forms[a],
					forms[b],
				)
			}
		}
	}
}

func TestTheReviewerSettlesVetoesOneMergeAtATime(t *testing.T) {
	t.Parallel()
	forms, err := labelled.Read(strings.NewReader(`label,name,email,birth_date
		ana,Ana Lima,lima@example.com,01/02/2003
		ana,Ana Lima,lima@example.com,02/01/2003
		ana,Ana Lima,lima@example.com,01/02/2002
		caio,Caio Lima,lima@example.com,01/02/2003`))
	require.NoError(t, err)
	r, err := measure(t.Context(), e2e.Start(t).System, forms)
	require.NoError(t, err)

	require.Equal(t, score{same: 3}, scoreOf(forms, r.automatic))
	require.Len(t, r.queued, 6)
	require.Len(t, onlyTrue(r.queued), 3)
	require.Equal(t, score{same: 3, joined: 3, right: 3}, scoreOf(forms, r.reviewed))
}
