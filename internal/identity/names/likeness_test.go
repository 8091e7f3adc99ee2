package names_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/identity/names"
	"cortex/internal/shared/pii"
)

func TestASlipIsToldFromASiblingsName(t *testing.T) {
	t.Parallel()
	for want, pairs := range map[names.Resemblance][][2]pii.Text{
		{Likeness: names.Alike}: {{"Maria Silva", "MARIA DA SILVA SANTOS"}},
		{Likeness: names.Mistyped}: {
			{"Fernanda Lima", "Fernnda Lima"},
			{"Fernanda Lima", "Frenadna Souza Lima"},
			{"Fernanda Lima", "Fer nanda Lima"},
			{"Fernanda Kowalski", "Kowalski Fernanda"},
			{"Maria Eduarda Lima", "Maria Edaurda Lima"},
			{"Thiago Lima", "Tiago Lima"},
			{"Luiz Lima", "Luis Lima"},
			{"Kamila Lima", "Camila Lima"},
		},
		{Likeness: names.Incomplete}: {
			{"", "Ana Lima"},
			{"Ana", "Ana Lima"},
			{"A. Lima", "Ana Lima"},
		},
		{Likeness: names.Incomplete, OnlyWord: "kowalski"}: {{"Kowalski", "Ana Kowalski"}},
		{Likeness: names.OtherSurname}: {
			{"Ana Souza", "Ana Prado"},
			{"Ana Clara Reis", "Ana Clara Melo"},
		},
		{Likeness: names.OtherSurname, OnlyWord: "iolanda"}: {{"Iolanda Souza", "Iolanda Prado"}},
		{Likeness: names.Unlike}: {
			{"Ana Lima", "Bruno Lima"},
			{"Bruno", "Ana Lima"},
			{"Diego Lima", "Diogo Lima"},
			{"Adriano Lima", "Adriana Lima"},
			{"Ivan Lima", "Ivana Lima"},
			{"Dayane Lima", "Rayane Lima"},
			{"Maria Clara Lima", "Maria Eduarda Lima"},
			{"Kelly Dayane Costa", "Kelly Rayane Costa"},
			{"João Pedro", "Pedro João"},
			{"José Silva", "José Silva Filho"},
			{"Eli Lima", "Edi Lima"},
		},
	} {
		for _, pair := range pairs {
			a, b := names.Parse(pair[0]), names.Parse(pair[1])
			require.Equal(t, want, names.Resemble(a, b), "%s / %s", pair[0].Expose(), pair[1].Expose())
			require.Equal(t, want, names.Resemble(b, a), "%s / %s", pair[1].Expose(), pair[0].Expose())
		}
	}
}

func TestPeopleResembleEachOtherByTheirClosestFullestNames(t *testing.T) {
	t.Parallel()
	likeness := func(ours pii.Text, theirs ...pii.Text) names.Likeness {
		return names.Resemble(names.Parse(ours), names.Parse(theirs...)).Likeness
	}
	require.Equal(t, names.Alike, likeness("Ana Lima", "Ana Lima", "Aninha Prado"))
	require.Equal(t, names.Unlike, likeness("Maria Eduarda Silva", "Maria Silva", "Maria Clara Silva"))
	require.Equal(t, names.Incomplete, likeness("Ana Lima"))
}
