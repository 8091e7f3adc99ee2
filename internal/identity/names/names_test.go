package names_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"cortex/internal/identity/names"
	"cortex/internal/shared/pii"
)

func TestNamesAreComparedByTheirWords(t *testing.T) {
	t.Parallel()
	for want, pairs := range map[names.Verdict][][2]pii.Text{
		names.Agree: {
			{"MARIA DA SILVA SANTOS", "Maria Silva"},
			{"João D'Ávila", "joao davila"},
			{"José Silva Jr.", "Jose Silva Júnior"},
			{"Ana Lima Souza", "Ana Souza e Lima"},
			{"Silva Santos, Maria", "Maria Silva Santos"},
			{"Maria S. Santos", "Maria Silva Santos"},
			{"Maria E. Lima", "Maria Eduarda Lima"},
			{"Ana S. Silva", "Ana Silva Santos"}, // Seating S. first would take Silva.
			{"Ana Souza Lima", "Ana Sousa Lima"},
			{"Ana Matos", "Ana Mattos"},
			{"Ana Sliva", "Ana Silva"},
			{"Junior Lima", "Júnior Souza Lima"},
			{"SILVA, Maria", "Maria José Silva"},
			{"Kowalski, Maria", "Maria Kowalski"},
			{"Silva Júnior, José", "José Silva, Jr."},
			{"Ana Lima, MBA", "Ana Lima"},
			{"Silva Maria", "Maria Silva"},
			{"da Silva Santos Maria", "Maria Santos"},
			{"Rui Sant Ana", "Rui Santana"},
			{"Okafor Chidi", "Chidi Okafor"},
			{"Chidi Okafor", "Chidi Okafur"},
			{"Ana Lima Kowalski", "Ana Kowalsky"},
		},
		names.Partial: {
			{"", "Ana Lima"},
			{"", ""},
			{"Ana", "Ana"},
			{"Ana", "Ana Lima"},
			{"Lima", "Ana Lima"},
			{"Ana", "A. Lima"},
			{"A. Lima", "Ana Souza Lima"},
			{"E Lima", "Eva Lima"},
		},
		names.Conflict: {
			{"Ana Souza Lima", "Bruno Souza Lima"},
			{"Diego Lima", "Diogo Lima"},
			{"Maria Clara Lima", "Maria Eduarda Lima"},
			{"Maria Clara Lima", "Maria Lara Lima"},
			{"Maria E. Lima", "Maria Clara Lima"},
			{"Maria Clara Lima", "Clara Lima"},
			{"Ana Maria Lima", "Maria Ana Lima"},
			{"José Silva", "José Silva Filho"},
			{"José Silva Neto", "José Silva Filho"},
			{"José Silva N.", "José Silva Neto"},
			{"Ana Paz", "Ana Vaz"},
			{"Ana Souza", "Ana Sosa"},
			{"Ana S. Silva", "Ana Silva Lima"},
			{"Bruno", "Ana Lima"},
			{"Bruno", "Ana B. Lima"},
			{"B. Lima", "Ana Lima"},
			{"A. Souza", "Ana Lima"},

			{"Maria José Silva", "José Maria"},
			{"João Pedro", "Pedro João"},
			{"João Wesley", "Wesley João"},
			{"Kelly Dayane Silva", "Dayane Kelly"},
			{"Silva, Maria José", "José Maria Silva"},
			{"Silva Maria José", "José Silva"},

			{"Ana Lívia Costa", "Ana Olívia Costa"},
			{"Maria Elisa Costa", "Maria Eloísa Costa"},
			{"Kelly Dayane Costa", "Kelly Rayane Costa"},
			{"Costa, Kelly Dayane", "Kelly Rayane Costa"},
			{"Ana Nilva Costa", "Ana Silva Costa"},
			{"Ana Dayane", "Ana Rayane"},
			{"Ana Dayane", "Ana Rayane Costa"},
			{"Kelly Lívia", "Kelly Olívia"},
			{"Ana Sílvia", "Ana Silva"},
		},
	} {
		for _, pair := range pairs {
			require.Equal(t, want, names.Compare(pair[0], pair[1]), "%s / %s", pair[0].Expose(), pair[1].Expose())
			require.Equal(t, want, names.Compare(pair[1], pair[0]), "%s / %s", pair[1].Expose(), pair[0].Expose())
		}
	}
}

func TestEndlessNamesAgreeOnlyWhenEqual(t *testing.T) {
	t.Parallel()
	long := pii.Text("Ana" + strings.Repeat(" Silva", 10_000))
	require.Equal(t, names.Agree, names.Compare(long, long))
	require.Equal(t, names.Conflict, names.Compare(long, long+" Lima"))
}

func TestAConflictIsExcusedOnlyIfBothGoByBothNames(t *testing.T) {
	t.Parallel()
	for want, pairs := range map[names.Verdict][][2][]pii.Text{
		names.Agree: {
			{{"Ana Lima"}, {"Ana Souza Lima", "Ana"}},
			{{"Maria Eduarda Prado", "Duda"}, {"Maria Eduarda Prado", "Duda"}},
		},
		names.Partial: {
			{{"Ana Lima"}, {"Ana"}},
			{{"Ana Lima"}, nil},
		},
		names.Conflict: {
			{{"Ana Lima", "Bruno Lima"}, {"Ana Lima"}},
			{{"Ana Lima", "Marta Lima"}, {"Bruno Lima", "Marta Lima"}},
			{{"Maria Eduarda Silva"}, {"Maria Silva", "Maria Clara Silva"}},
			{{"Maria Eduarda Prado", "Duda"}, {"Maria Clara Prado"}},
			{{"Ana Lima", "Lima", ""}, {"Bruno Lima"}},
		},
	} {
		for i, pair := range pairs {
			require.Equal(t, want, names.CompareAll(pair[0], pair[1]), "%s %d", want, i)
			require.Equal(t, want, names.CompareAll(pair[1], pair[0]), "%s %d", want, i)
		}
	}
}

func TestNamesMayRepeatButEndlessDifferentOnesExcuseNothing(t *testing.T) {
	t.Parallel()
	repeated := slices.Repeat([]pii.Text{"Maria Eduarda Prado", "Duda"}, 1000)
	require.Equal(t, names.Agree, names.CompareAll(repeated, repeated))

	var different []pii.Text
	for i := range 1000 {
		different = append(different, pii.Text(fmt.Sprintf("Ana%d Lima", i)))
	}
	require.Equal(t, names.Conflict, names.CompareAll(different, different))
}

func TestWordsAreFolded(t *testing.T) {
	t.Parallel()
	require.Equal(t, []string{"joao", "davila", "souza", "junior"}, names.Words(" JOÃO D’Ávila e Souza Jr."))
}

func TestCompareIsSymmetricAndNoNameConflictsWithItself(t *testing.T) {
	t.Parallel()
	word := rapid.SampledFrom(
		strings.Fields(`Ana Maria A. M. S. E. e da Silva Sliva Santos Souza Sousa Lima Jr Filho ? , Okafor`),
	)
	name := rapid.Map(
		rapid.SliceOfN(word, 0, 5),
		func(words []string) pii.Text { return pii.Text(strings.Join(words, " ")) },
	)
	for seed := range 5000 {
		a, b := name.Example(2*seed), name.Example(2*seed+1)
		require.Equal(t, names.Compare(a, b), names.Compare(b, a), "%s / %s", a.Expose(), b.Expose())
		require.NotEqual(t, names.Conflict, names.Compare(a, a), a.Expose())
	}
}
