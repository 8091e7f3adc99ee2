package identifier

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"cortex/internal/shared/pii"
)

func parseList(kind pii.Kind, typed pii.Text) []Identifier {
	return Parse(SplitContacts([]pii.Field{{Kind: kind, Value: typed}}))
}

// read returns the values of one field, with a "!" before each that is not valid.
func read(kind pii.Kind, typed string) []string {
	var values []string
	for _, id := range parseList(kind, pii.Text(typed)) {
		mark := "!"
		if id.Valid {
			mark = ""
		}
		values = append(values, mark+id.Value.Expose())
	}
	return values
}

func TestAPhoneIsReadThroughACarrierADoubledCodeAndWhatCannotBeSeen(t *testing.T) {
	t.Parallel()
	for _, typed := range []string{
		"(0xx41) 99123-1003", "0XX 41 99123-1003", "0 (xx) 41 991231003", "(xx41) 99123-1003", "+55 (0xx41) 99123-1003",
		"+55 55 41 99123-1003", "555541991231003", "+55 +55 41 99123-1003",
		"41 99123\u200b-1003", "41 991\u00ad23-1003", "41 99123\ufe0f-1003", "41\u316499123-1003",
		"41\u280099123\u034f1003",
	} {
		require.Equal(t, []string{"+5541991231003"}, read(pii.Phone, typed), typed)
		require.Equal(t, []string{"+5541991231003"}, read(pii.GuardianPhone, typed), typed)
	}
	require.Equal(t, []string{"+5555991231003"}, read(pii.Phone, "+55 55 99123-1003"), "55 is also an area code")
	require.Equal(t, []string{"+5555991231003"}, read(pii.Phone, "+55 55 55 99123-1003"))
	require.Equal(t, []string{"+351912345670"}, read(pii.Phone, "+55 +351 912 345 670"))
}

func TestTwoValuesInOneFieldGiveBothWhateverSeparatesThem(t *testing.T) {
	t.Parallel()
	separators := []string{
		" ",
		"\n",
		"\t",
		",",
		", ",
		";",
		"/",
		" / ",
		"//",
		"\\",
		"|",
		" | ",
		"-",
		" - ",
		" – ",
		"&",
		" & ",
		" + ",
		" • ",
		" e ",
		" ou ",
		" OU ",
		" or ",
		" (casa) ",
	}
	for _, separator := range separators {
		for _, c := range []struct {
			kind          pii.Kind
			first, second string
			want          []string
		}{
			{pii.Phone, "(41) 99123-1003", "(41) 3333-4567", []string{"+5541991231003", "+554133334567"}},
			{pii.Phone, "41991231003", "11987651004", []string{"+5541991231003", "+5511987651004"}},
			{pii.Phone, "41 9 9123 1003", "+351 912 345 670", []string{"+5541991231003", "+351912345670"}},
			{pii.Phone, "+55 41 99123-1003", "(0xx41) 3333-4567", []string{"+5541991231003", "+554133334567"}},
			{pii.Email, "Ana@gmail.com", "ana-l@escola.edu.br", []string{"ana@gmail.com", "ana-l@escola.edu.br"}},
			{pii.GuardianEmail, "rosa@uol.com.br", "rui@gmail.com", []string{"rosa@uol.com.br", "rui@gmail.com"}},
		} {
			typed := c.first + separator + c.second
			require.Equal(t, c.want, read(c.kind, typed), typed)
		}
	}
}

func TestAnAddressAndAPhoneInOneFieldKeepTheirOwner(t *testing.T) {
	t.Parallel()
	for _, typed := range []pii.Text{"rosa@gmail.com / (41) 99123-1003", "41 99123-1003 rosa@gmail.com"} {
		require.Equal(t, []Identifier{
			{Kind: pii.GuardianEmail, Value: "rosa@gmail.com", Valid: true},
			{Kind: pii.GuardianPhone, Value: "+5541991231003", Valid: true},
		}, parseList(pii.GuardianEmail, typed))
	}
}

func TestNoContactIsMadeFromPartOfAnother(t *testing.T) {
	t.Parallel()
	for kind, cases := range map[pii.Kind]map[string][]string{
		pii.Email: {
			"ana lima@gmail.com":                nil,
			"ana,lima@gmail.com":                nil,
			"ana;lima@gmail.com":                nil,
			"ana@gmail.com br":                  nil,
			"ana@gmail.com.":                    nil,
			"ana@gmail,com":                     nil,
			"ana@lima@gmail.com":                nil,
			"ana@gmail.combia@gmail.com":        nil,
			"ana lima@gmail.com; bia@gmail.com": {"bia@gmail.com"},
			"ana@gmail,com / bia@gmail.com":     {"bia@gmail.com"},
		},
		pii.Phone: {
			"41 99123-1003 5":               nil,
			"49 41 3333 4567 8":             nil,
			"(41) 99123-1003 / 99123-1004":  {"+5541991231003"},
			"(41) 3333-4567 ramal 22":       {"+554133334567"},
			strings.Repeat("41 99123 ", 99): nil,
		},
	} {
		for typed, valid := range cases {
			require.Equal(t, append(valid, "!"+strings.TrimSpace(typed)), read(kind, typed), typed)
		}
	}
}

func TestEveryValueReadFromAListReadsAsItself(t *testing.T) {
	t.Parallel()
	piece := rapid.SampledFrom([]string{
		"41",
		"99123",
		"1003",
		"3333",
		"+55",
		"55",
		"0xx",
		"(",
		")",
		" ",
		" ",
		"-",
		"/",
		",",
		" e ",
		"ana@gmail.com",
		"@",
		".",
	})
	for seed := range 3000 {
		typed := strings.Join(rapid.SliceOfN(piece, 1, 16).Example(seed), "")
		for _, id := range parseList(pii.Phone, pii.Text(typed)) {
			require.Contains(t, parseList(id.Kind, id.Value), id, typed)
		}
	}
}

func TestASlipInAnAddressIsPointedOutAndNeverMended(t *testing.T) {
	t.Parallel()
	for typed, meant := range map[string]string{
		"ana@gmail.com.": "ana@gmail.com", "ana@gmail,com": "ana@gmail.com", "ana@gmial.com": "ana@gmail.com",
		"ana@gmail.con": "ana@gmail.com", "ana@gmail.com.br": "ana@gmail.com", "ana@gmail": "ana@gmail.com",
		"ana@hotmal.con": "ana@hotmail.com", "ana@escola.con.br": "ana@escola.com.br",
		"ana@uol.combr": "ana@uol.com.br",

		"ana@gmail.com": "", "ana@ymail.com": "", "ana@mail.com": "", "ana@bol.com.br": "", "ana@yahoo.com.ar": "",
		"ana@escola.co": "", "ana@hotmail.com.br": "", "ana": "", "ana lima@gmial.com": "",
	} {
		id := parseOne(t, pii.Email, typed)
		require.Equal(t, typed, id.Value.Expose())
		require.Equal(t, meant, LikelyMeant(id.Value).Expose(), typed)
	}
}

func TestASocialNameThatRepeatsTheNameIsLeftOut(t *testing.T) {
	t.Parallel()
	require.Equal(t, []Identifier{{Kind: pii.Name, Value: "José Lima", Valid: true}},
		Parse([]pii.Field{{Kind: pii.Name, Value: "José Lima"}, {Kind: pii.SocialName, Value: "JOSE  LIMA"}}))
}
