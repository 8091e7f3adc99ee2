package labels

import (
	"maps"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"
)

func TestWhichLabelsAreRejected(t *testing.T) {
	t.Parallel()
	summer, winter := Campaign("", "", "verao"), Campaign("", "", "inverno")
	law := Value("curso", "Direito")
	full := map[Kind]int{CampaignKind: 1}

	for name, test := range map[string]struct {
		used map[Kind]int
		use  Use
		want Rejected
	}{
		"a new label with room":    {use: Use{Labels: []Label{winter}}, want: Rejected{}},
		"a new label with no room": {used: full, use: Use{Labels: []Label{winter}}, want: Rejected{winter.ID: true}},
		"a known label":            {used: full, use: Use{Labels: []Label{summer}}, want: Rejected{}},
		"another kind":             {used: full, use: Use{Labels: []Label{law}}, want: Rejected{}},
		"an imported label": {
			used: full, use: Use{Labels: []Label{winter}, IsExempt: true}, want: Rejected{},
		},
		"a combination with no room": {
			used: map[Kind]int{CampaignValueKind: combinationFactor},
			use:  Use{Labels: []Label{summer, law, WithValue(summer, law)}},
			want: Rejected{WithValue(summer, law).ID: true},
		},
	} {
		registry := newRegistry(Limits{NewPerDay: 1}, "2027-01-01")
		registry.Admit(Use{Labels: []Label{summer}, IsExempt: true})
		maps.Copy(registry.used, test.used)
		require.Equal(t, test.want, registry.Admit(test.use), name)
	}
}

func TestACombinationOfARejectedLabelIsNeverStored(t *testing.T) {
	t.Parallel()
	registry := newRegistry(Limits{NewPerDay: 1}, "2027-01-01")
	registry.used[FormKind] = 1
	form := Form("inscricao")
	field := FormField(form, "email")

	require.True(t, registry.Admit(Use{Labels: []Label{form, field}, Contributor: uuid.New()}).Has(field))
	require.Empty(t, registry.changed)
}
