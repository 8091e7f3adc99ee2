package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/tests/bench/labelled"
)

// formsOf returns a form for each label. A label's first digit is its household.
func formsOf(labels string) (forms []labelled.Form) {
	for label := range strings.FieldsSeq(labels) {
		forms = append(forms, labelled.Form{Label: label, Household: int(label[0] - '0')})
	}
	return forms
}

func TestPairsAreCountedByLabelAndByPerson(t *testing.T) {
	t.Parallel()
	forms := formsOf("1a 1a 1a 1b 1b 2a")
	for people, want := range map[string]struct {
		score

		relatives int
	}{
		"p p p q q r": {score{same: 4, joined: 4, right: 4}, 0},
		"p q r s t u": {score{same: 4}, 0},
		"p p q q r s": {score{same: 4, joined: 2, right: 1}, 1},
		"p q r p q s": {score{same: 4, joined: 2}, 1},
		"p p p q q q": {score{same: 4, joined: 6, right: 4}, 0},
		"p p p p p p": {score{same: 4, joined: 15, right: 4}, 1},
	} {
		require.Equal(t, want.score, scoreOf(forms, strings.Fields(people)), people)
		require.Equal(t, want.relatives, mergedRelatives(forms, strings.Fields(people)), people)
	}
}

func TestTheReportGivesEachFigureWithItsCounts(t *testing.T) {
	t.Parallel()
	r := result{
		forms: formsOf("1a 1a 1a 1b 1b"), automatic: strings.Fields("p p q r r"), reviewed: strings.Fields("p p p r r"),
		queued: []candidate{{isTrue: true}, {}, {isRelatives: true}}, households: 1, decided: make([]candidate, 2),
	}
	require.Equal(t, `Forms                       5, from 2 people
Automatic precision         1.000  (2 of 2)
Automatic recall            0.500  (2 of 4)
Queued pairs that are true  0.333  (1 of 3)
Same person: true           0.500  (1 of 2)
Same person: of all true    1.000  (1 of 1)
Relatives                   1 pairs, in 1 households
Decisions by the reviewer   2
Precision after the review  1.000  (4 of 4)
Recall after the review     1.000  (4 of 4)
Pairs of relatives merged   0
`, r.String())
}

func TestOneMistakeIsNeverRoundedAway(t *testing.T) {
	t.Parallel()
	require.Equal(t, "0.999  (9999 of 10000)", share(9999, 10000))
	require.Equal(t, "-      (0 of 0)", share(0, 0))
}
