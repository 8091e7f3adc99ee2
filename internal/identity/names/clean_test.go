package names_test

import (
	"encoding/hex"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/identity/names"
	"cortex/internal/shared/pii"
)

func TestANameLosesItsTitleAndEmojiAndNothingElse(t *testing.T) {
	t.Parallel()
	for typed, want := range map[pii.Text]string{
		"Dra. Fabiana Luz":       "Fabiana Luz",
		"DRA FABIANA LUZ":        "FABIANA LUZ",
		"Dra.Fabiana Luz":        "Fabiana Luz",
		"Prof.ª Drª Fabiana Luz": "Fabiana Luz",
		"Sr(a). Fabiana Luz":     "Fabiana Luz",
		"Dona Maria":             "Maria",
		"✨Dra. Fabiana🌸Luz 👩🏽⚕️": "Fabiana Luz",
		"Fabiana Luz ❤️🇧🇷":       "Fabiana Luz",
		"Mª Helena Cruz":         "Maria Helena Cruz",
		"Ana M.ª Cruz":           "Ana Maria Cruz",
		"🌸Mª Helena Cruz":        "Maria Helena Cruz",
		"José Silva Fº":          "José Silva Filho",
		"José Silva F°":          "José Silva Filho",

		"Sra. Lima":       "Sra. Lima",
		"Sr. Souza Lima":  "Sr. Souza Lima",
		"Sr. da Silva":    "Sr. da Silva",
		"Dr. Kowalski":    "Dr. Kowalski",
		"Dra.":            "Dra.",
		"Ma Lin":          "Ma Lin",
		"Drauzio D´Ávila": "Drauzio D´Ávila",
		"Ⓐⓝⓐ Lima":        "Ⓐⓝⓐ Lima",
		"Ana Padre":       "Ana Padre",
		"🌸":               "🌸",
	} {
		require.Equal(t, want, names.Clean(typed).Expose(), typed.Expose())
	}
}

func TestATitleOrAnAbbreviationMakesNoConflict(t *testing.T) {
	t.Parallel()
	require.Equal(t, names.Agree, names.Compare("Dra. Fabiana Luz", "Fabiana Luz"))
	require.Equal(t, names.Agree, names.Compare("Mª Helena Cruz", "Maria Helena Cruz"))
	require.Equal(t, names.Conflict, names.Compare("Sr. Lima", "Sra. Lima"))
	require.Equal(t, names.Conflict, names.Compare("José Silva Fº", "José Silva"))
}

func TestTitlesThatCannotBeOnePersonsMakeAConflict(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		ours, theirs []pii.Text
		want         names.Verdict
	}{
		{[]pii.Text{"Sr. Castelo Branco"}, []pii.Text{"Sra. Castelo Branco"}, names.Conflict},
		{[]pii.Text{"Mr. John Smith", "John Smith"}, []pii.Text{"Mrs. John Smith"}, names.Conflict},
		{[]pii.Text{"Dr. Darci Lima"}, []pii.Text{"Dr.ª Darci Lima"}, names.Conflict},
		{[]pii.Text{"Sr. José Maria"}, []pii.Text{"Dona Maria"}, names.Conflict},
		{[]pii.Text{"Sra. Nakamura Lima"}, []pii.Text{"Srta. Nakamura Lima"}, names.Conflict},
		{[]pii.Text{"Dra. Darci Lima"}, []pii.Text{"Srta. Darci Lima"}, names.Agree},
		{[]pii.Text{"Sra. Darci Lima"}, []pii.Text{"Prof.ª Drª Darci Lima"}, names.Agree},
		{[]pii.Text{"Sra. Darci Lima"}, []pii.Text{"Prof. Dra. Darci Lima"}, names.Agree},
		{[]pii.Text{"Sra. Darci Lima"}, []pii.Text{"Sr(a). Darci Lima"}, names.Agree},
		{[]pii.Text{"Sr. Darci Lima"}, []pii.Text{"Sr.(a) Darci Lima"}, names.Agree},
		{[]pii.Text{"Dr. Darci Lima", "Dra. Darci Lima"}, []pii.Text{"Dra. Darci Lima"}, names.Agree},
	} {
		name := c.theirs[0].Expose()
		require.Equal(t, c.want, names.CompareAll(c.ours, c.theirs), name)
		require.Equal(t, c.want, names.CompareAll(c.theirs, c.ours), name)
	}
	require.Equal(t, names.Conflict, names.Compare("Sr. Darci Lima", "Sra. Darci Lima"))
}

func TestANameThatWasHashedAsTypedIsStillRecognised(t *testing.T) {
	t.Parallel()
	hash := func(word string) string { return hex.EncodeToString([]byte(word)) }
	for _, name := range []pii.Text{"Dra. Fabiana Luz", "Mª Helena Cruz"} {
		var hashed names.Hashed
		for _, word := range names.TypedWords(name) {
			hashed = append(hashed, [2]string{hash(word), hash(word[:1])})
		}
		recovered := names.NewDictionary([]pii.Text{name}, hash).Recover(hashed)
		require.Equal(t, names.Agree, names.Compare(name, recovered), recovered.Expose())
	}
}
