package mergecandidate_test

import (
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/identity/matching"
	"cortex/internal/identity/mergecandidate"
)

var (
	survivor, third, absorbed = uuid.UUID{1}, uuid.UUID{2}, uuid.UUID{3}
	// older and newer are the ids of candidates.
	older, newer = uuid.UUID{10}, uuid.UUID{11}
)

type (
	candidates = []mergecandidate.Candidate
	ids        = []uuid.UUID
)

func pending(id, one, other uuid.UUID, confidence float64) mergecandidate.Candidate {
	candidate := mergecandidate.Candidate{ID: id, Status: mergecandidate.Pending}
	candidate.PersonA, candidate.PersonB = mergecandidate.Pair(one, other)
	candidate.Signal = string(matching.SharedContact)
	candidate.Confidence = confidence
	return candidate
}

func TestAPairHasOneSpelling(t *testing.T) {
	t.Parallel()
	for _, given := range []ids{{survivor, absorbed}, {absorbed, survivor}} {
		a, b := mergecandidate.Pair(given[0], given[1])
		require.Equal(t, ids{survivor, absorbed}, ids{a, b})
	}
}

func TestAMergeLeavesAtMostOneOpenQuestionForEachOtherPerson(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name      string
		pending   candidates
		keptApart ids
		want      mergecandidate.Changes
	}{
		{
			name:    "the pair's own is merged",
			pending: candidates{pending(older, survivor, absorbed, 0.8)},
			want:    mergecandidate.Changes{Merged: ids{older}},
		},
		{
			name:    "the survivor's stays as it is",
			pending: candidates{pending(older, survivor, third, 0.8)},
		},
		{
			name:    "the absorbed person's passes to the survivor",
			pending: candidates{pending(older, absorbed, third, 0.8)},
			want:    mergecandidate.Changes{Moved: ids{older}},
		},
		{
			name:    "of two with the same person, the stronger stays",
			pending: candidates{pending(older, survivor, third, 0.7), pending(newer, absorbed, third, 0.8)},
			want:    mergecandidate.Changes{Superseded: ids{older}, Moved: ids{newer}},
		},
		{
			name:    "of two equal ones, the older stays",
			pending: candidates{pending(newer, absorbed, third, 0.8), pending(older, survivor, third, 0.8)},
			want:    mergecandidate.Changes{Superseded: ids{newer}},
		},
		{
			name:      "a rejection of either has answered it",
			pending:   candidates{pending(older, absorbed, third, 0.8)},
			keptApart: ids{third},
			want:      mergecandidate.Changes{Superseded: ids{older}},
		},
	} {
		require.Equal(t, c.want, mergecandidate.AfterMerge(c.pending, survivor, absorbed, c.keptApart), c.name)
	}
}

func TestACandidateIsOutdatedOnceItsEvidenceHasGone(t *testing.T) {
	t.Parallel()
	shared := pending(older, survivor, third, 0.8)
	ambiguous := shared
	ambiguous.Signal = string(matching.Ambiguous)

	for _, c := range []struct {
		name      string
		candidate mergecandidate.Candidate
		current   []matching.Evidence
		outdated  ids
	}{
		{"the evidence is still there", shared, []matching.Evidence{{Person: survivor}}, nil},
		{"it now points to somebody else", shared, []matching.Evidence{{Person: absorbed}}, ids{older}},
		{"there is none", shared, nil, ids{older}},
		{"it rests on an ambiguous submission", ambiguous, nil, nil},
	} {
		require.Equal(t, c.outdated, mergecandidate.Outdated(candidates{c.candidate}, third, c.current), c.name)
	}
}

func TestAPairKeepsItsIDAndStrongestSignalAndTakesTheLatestAssessment(t *testing.T) {
	t.Parallel()
	nearMiss := pending(older, survivor, third, 0.7)
	nearMiss.Signal = string(matching.NearMiss)
	phone := pending(newer, survivor, third, 0.7)
	weaker := pending(newer, survivor, third, 0.6)
	weaker.Score = 5

	want := pending(older, survivor, third, 0.7)
	want.Score = 5
	require.Equal(t, candidates{want}, mergecandidate.Combine(candidates{nearMiss, phone, weaker}))
}

func TestAChainOfRelativesIsOneHouseholdUnderItsOldestID(t *testing.T) {
	t.Parallel()
	relatives := func(id, a, b, household byte) mergecandidate.Candidate {
		candidate := pending(uuid.UUID{id}, uuid.UUID{a}, uuid.UUID{b}, 0.8)
		candidate.Kind = matching.Relatives
		candidate.HouseholdID = uuid.UUID{household}
		return candidate
	}
	all := candidates{
		relatives(30, 1, 2, 21),
		relatives(31, 3, 4, 20),
		relatives(32, 5, 6, 21), // Pairs that have since been decided tied it to the first.
		relatives(33, 2, 3, 0),
		relatives(34, 7, 8, 0),
		pending(uuid.UUID{35}, uuid.UUID{1}, uuid.UUID{7}, 0.8),
	}

	households := mergecandidate.GroupHouseholds(all)
	for i, want := range (ids{{20}, {20}, {20}, {20}, {34}, uuid.Nil}) {
		require.Equal(t, want, households.Of(all[i]), i)
	}
}
