package reports

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/tracking/attribution"
)

func TestACampaignsRowKeepsItsSourcesSpellingUnlessItJoinsSeveralOrTheTenantNamesIt(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		visits     map[string]int
		aliases    map[string]string
		shown, key string
	}{
		"one spelling":         {visits: map[string]int{"facebook": 1}, shown: "facebook", key: "meta"},
		"letter case":          {visits: map[string]int{"facebook": 1, "Facebook": 2}, shown: "Facebook", key: "meta"},
		"several spellings":    {visits: map[string]int{"facebook": 5, "ig": 1}, shown: "meta", key: "meta"},
		"one that was emptied": {visits: map[string]int{"instagram": 1, "fb": 0}, shown: "instagram", key: "meta"},
		"the tenant's alias": {
			visits: map[string]int{"ig": 1}, aliases: map[string]string{"ig": "Insta BR"},
			shown: "Insta BR", key: "insta br",
		},
		"the tenant's alias of a default name": {
			visits: map[string]int{"ig": 1, "fb": 1}, aliases: map[string]string{"meta": "Redes"},
			shown: "Redes", key: "redes",
		},
	} {
		var cells []cell
		for source, visits := range test.visits {
			cells = append(cells, cell{origin: attribution.Origin{Source: source}, Counts: Counts{Visits: visits}})
		}
		question := Question{By: ByCampaign}

		rows, _ := question.rowsOf(cells, attribution.NewAliases(test.aliases, nil))

		require.Len(t, rows, 1, name)
		require.Equal(t, test.shown, rows[0].Source, name)
		require.Equal(t, test.key, rows[0].Key.Source, name)
		require.Equal(t, []string{test.key}, question.NarrowedTo(rows[0]).Within.Sources, name)
	}
}
