package matching_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/identity/matching"
	"cortex/internal/shared/pii"
)

// described reads "NAME, CLAIM, CLAIM…", with each claim as [profile] takes it.
func described(text string) matching.Profile {
	parts := strings.Split(text, ", ")
	return profile(pii.Text(parts[0]), parts[1:]...)
}

func TestQueuedPairsAreClassedAndRanked(t *testing.T) {
	t.Parallel()
	const fernanda = "Fernanda Lima, phone:1, cpf:1, birth_date:1"
	likeliestFirst := []struct {
		other string
		want  matching.PairKind
	}{
		{"Fernanda Souza Lima, phone:1, birth_date:1", matching.SamePerson},
		{"Fernanda Lima, phone:2 twin:1", matching.SamePerson},
		{"Fernanda Lima, phone:1, cpf:2", matching.SamePerson}, // One of the two may be her mother's.
		{"Fernnda Lima, phone:1", matching.SamePerson},
		{", phone:1", matching.SamePerson},
		{"Fernanda Prado, phone:1", matching.SamePerson},
		{"Nanda, cpf:1 disputed, birth_date:1", matching.SamePerson},
		{"Fernanda Lima, phone:1, cpf:2, birth_date:2", matching.Relatives}, // She has her mother's name.
		{"Bruno Lima, phone:1, birth_date:1", matching.Relatives},
		{"Bruno Lima, phone:1, cpf:1 disputed", matching.Relatives},
		{"Fernnda Lima, phone:1, birth_date:2", matching.Relatives},
		{"Fernando Lima, phone:1", matching.Relatives},
		{"Bruno Lima, phone:1, cpf:2, birth_date:2", matching.Relatives},
	}
	previous := 100
	for _, c := range likeliestFirst {
		assessment := matching.Assess(described(c.other), described(fernanda))
		require.Equal(t, c.want, assessment.Kind, c.other)
		require.LessOrEqual(t, assessment.Score, previous, c.other)
		previous = assessment.Score
	}
}

func TestAParentsDocumentSaysNothingOfTwoWhoBothGaveIt(t *testing.T) {
	t.Parallel()
	ana, bruno := described("Ana Lima, email:1, cpf:1 disputed"), described("Bruno Lima, email:1, cpf:1 disputed")
	require.Equal(t, []matching.Clue{matching.NamesDiffer, matching.SameContact}, matching.Assess(ana, bruno).Clues)
}

func TestACoupleWhomOnlyTheirTitlesTellApartAreRelatives(t *testing.T) {
	t.Parallel()
	assessment := matching.Assess(described("Sr. Darci Lima, email:1"), described("Sra. Darci Lima, email:1"))
	require.Equal(t, matching.Relatives, assessment.Kind)
}

func TestANearMissIsQueuedAndNeverJoined(t *testing.T) {
	t.Parallel()
	known := described("Iolanda Lima, birth_date:1, phone:1")
	known.ID = first
	matcher := defaultMatcher
	signal := func(sent string) matching.Signal {
		decision := matcher.Decide(described(sent), matching.Repeat{}, []matching.Profile{known})
		require.False(t, decision.Joins, sent)
		return decision.Signal
	}

	require.Equal(t, matching.NearMiss, signal("Iolnda Lima, birth_date:1"))
	require.Equal(t, matching.SharedContact, signal("Iolnda Lima, birth_date:1, phone:1"))
	require.Equal(t, matching.NoSignal, signal("Iolnda Lima, birth_date:2"))
	require.Equal(t, matching.NoSignal, signal("Bruno Lima, birth_date:1"))
	require.Equal(t, matching.NoSignal, signal("Iolanda Prado, birth_date:1"))

	matcher.RareWords = map[string]bool{"iolanda": true}
	require.Equal(t, matching.NearMiss, signal("Iolanda Prado, birth_date:1"))

	known.Names = append(known.Names, "Landa Reis")
	require.Equal(t, matching.NearMiss, signal("Iolanda Lima, birth_date:1"), "her other name must not hide this one")

	matcher.Weights = matching.Defaults()
	matcher.Weights[matching.SameNameAndBirth] = 0
	require.Equal(t, matching.NoSignal, signal("Iolnda Lima, birth_date:1"))
}
