package matching_test

import (
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/identity/matching"
	"cortex/internal/shared/pii"
)

// named is somebody with the household's e-mail. The names are separated by commas, and a star marks a social name.
func named(id uuid.UUID, list string, claims ...string) matching.Profile {
	p := profile("", append(claims, "email:family")...)
	p.ID = id
	for name := range strings.SplitSeq(list, ", ") {
		name, isSocial := strings.CutPrefix(name, "*")
		p.Names = append(p.Names, pii.Text(name))
		if isSocial {
			p.SocialNames = append(p.SocialNames, pii.Text(name))
		}
	}
	return p
}

func TestEitherNameMatchesAndASiblingsDoesNot(t *testing.T) {
	t.Parallel()
	const roberta = "Roberto Alves, *Roberta Alves"
	for _, c := range []struct {
		why, a, b string
		same      bool
	}{
		{"the civil name alone", roberta, "Roberto Alves", true},
		{"the social name in the ordinary field", roberta, "Roberta Alves", true},
		{"the social name alone", roberta, "*Roberta Alves", true},
		{"a longer form of either", roberta, "Roberta Dias Alves", true},
		{"the given name of either", roberta, "Roberta", true},
		{"after forms with each", roberta + ", Roberta Alves, Roberta Dias Alves", "Roberto Alves", true},
		{"the fields the other way round", roberta, "Roberta Alves, *Roberto Alves", true},
		{"a second social name", roberta, "Roberto Alves, *Beta", true},
		{"one of two social names", roberta + ", *Beta", "Roberta Alves", true},
		{"one word with her surname", "Roberto Dias Alves, *Roberta", "Roberta Alves", true},
		{"both names, stored before they were told apart", roberta, "Roberto Alves, Roberta Alves", true},

		{"a brother", roberta, "Renato Alves", false},
		{"her father", roberta, "Roberto Alves Filho", false},
		{"a brother with a social name", roberta, "Renato Alves, *Renata Alves", false},
		{"a civil name that nothing ties to the social one", "*Roberta Alves", "Roberto Alves", false},
		{"two names, neither a social one", "Roberto Alves, Roberta Alves", "Roberto Alves", false},
		{"the mother's name in the field for both children", "Ana Lima, *Marta Lima", "Bruno Lima, *Marta Lima", false},
		{"a short form that fits a sister", "Maria Eduarda Prado, *Maria Prado", "Maria Clara Prado", false},
		{"one word that starts a sister's name", "João Prado, *Maria", "Maria Clara Prado", false},
		{"a surname for a social name", "Ana Lima, *Lima", "Bruno Lima", false},
		{"part of her name, and any social name", "Ana Lima", "Ana, *Boba Alegre", false},
		{"an initial, and any social name", "Ana", "A, *Boba Alegre", false},
		{"an initial for a social name", "Ana Lima", "Boba Lima, *A", false},
	} {
		for _, order := range [][2]string{{c.a, c.b}, {c.b, c.a}} {
			known := []matching.Profile{named(first, order[0])}
			decision := defaultMatcher.Decide(named(uuid.Nil, order[1]), matching.Repeat{}, known)
			require.Equal(t, c.same, decision.Joins, "%s: %q, then %q", c.why, order[0], order[1])
		}
	}
}

func TestEachNameOfAHouseholdFindsItsOwnPerson(t *testing.T) {
	t.Parallel()
	household := []matching.Profile{named(first, "Roberto Alves, *Roberta Alves"), named(second, "Renato Alves")}
	for name, want := range map[string]uuid.UUID{
		"Roberto Alves": first, "Roberta Alves": first, "*Roberta Alves": first, "Renato Alves": second,
		"R. Alves": uuid.Nil, "*Alves": uuid.Nil, "Roberta": uuid.Nil, "Renato Alves, *Roberta Alves": second,
	} {
		decision := defaultMatcher.Decide(named(uuid.Nil, name), matching.Repeat{}, household)
		require.Equal(t, want != uuid.Nil, decision.Joins, name)
		if decision.Joins {
			require.Equal(t, want, decision.Person, name)
		}
	}
}

func TestHerDocumentIsNotDisputedUnderEitherName(t *testing.T) {
	t.Parallel()
	known := []matching.Profile{named(first, "Roberto Alves, *Roberta Alves", "cpf:1")}
	for _, name := range []pii.Text{"Roberto Alves", "Roberta Alves"} {
		decision := defaultMatcher.Decide(profile(name, "cpf:1"), matching.Repeat{}, known)
		require.True(t, decision.Joins)
		require.Empty(t, decision.Disputed)
	}
}

func TestASocialNameDoesNotMergeTwoPeopleWhoAreInReview(t *testing.T) {
	t.Parallel()
	ana, bruno := named(first, "Ana Lima, *Bruno Lima"), named(second, "Bruno Lima")
	ana.InReview, bruno.InReview = []uuid.UUID{second}, []uuid.UUID{first}

	choice := defaultMatcher.Choose(ana, []matching.Profile{bruno})

	require.Zero(t, choice.Match)
	require.Len(t, choice.ToReview, 1)
}

func TestAGuardiansContactsJoinAndQueueNobodyInAHousehold(t *testing.T) {
	t.Parallel()
	guardian := []string{"guardian_email:carla", "guardian_phone:carla", "guardian_name:carla"}
	theo := profile("Theo Maia", guardian...)
	theo.ID = first
	for _, name := range []pii.Text{"Theo Maia", "Lia Maia", ""} {
		sent := profile(name, guardian...)
		decision := defaultMatcher.Decide(sent, matching.Repeat{Person: first}, []matching.Profile{theo})

		require.False(t, decision.Joins, name.Expose())
		require.Equal(t, matching.NoSignal, decision.Signal, name.Expose())
		require.Empty(t, sent.SharedContacts([]matching.Profile{theo}), name.Expose())
	}
}
