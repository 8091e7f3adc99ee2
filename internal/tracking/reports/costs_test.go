package reports

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"cortex/internal/tracking/attribution"
)

func TestAnAdHasNoReturnIfItsPeopleMayHaveComeWithNoAd(t *testing.T) {
	t.Parallel()
	of := func(campaign, ad string, counts Counts) cell {
		return cell{origin: attribution.Origin{Source: "google", Campaign: campaign, Ad: ad}, Counts: counts}
	}
	cells := []cell{
		of("vest", "in no link", Counts{Spend: 100}),
		of("vest", "in a link", Counts{Spend: 100}),
		of("ead", "brought nobody", Counts{Spend: 100}),
		of("vest", "In a link", Counts{Visits: 1}),
		of("vest", "", Counts{Enrolments: 1}),
	}

	markUntaggedAds(cells, attribution.Aliases{})

	var question Question
	question.Within.Ads = []string{"any"}
	assert.Nil(t, question.CostsOf(cells[0].Counts).Return)
	assert.NotNil(t, question.CostsOf(cells[1].Counts).Return)
	assert.NotNil(t, question.CostsOf(cells[2].Counts).Return)
}
