package spend_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"cortex/internal/tracking/attribution"
	"cortex/internal/tracking/spend"
)

func TestSpendIsMatchedByIDAndThenByNameWithinItsSource(t *testing.T) {
	t.Parallel()
	aliases := attribution.NewAliases(nil, map[string]string{"[LEADS] Bolsas 27": "bolsas"})
	matcher := spend.NewMatcher([]attribution.Origin{
		{Source: "ig", Medium: "social", Campaign: "vestibular"},
		{Source: "fb", Medium: "cpc", Campaign: "Vestibular", Ad: "video-a"},
		{Source: "fb", Medium: "cpc", Campaign: "Vestibular", Ad: "9001"},
		{Source: "fb", Medium: "cpc", Campaign: "ead", CampaignID: "120001", Ad: "video-a"},
		{Source: "fb", Medium: "cpc", Campaign: "bolsas", Ad: "carrossel"},
		{Source: "fb", Medium: "cpc", Campaign: "pos-graduacao"},
		{Source: "fb", Medium: "cpc", Campaign: "dia-d"},
		{Source: "fb", Medium: "cpc", Campaign: "dia_d"},
		{Source: "google", Medium: "cpc", Campaign: "214567"},
		{Source: "radio", Medium: "offline"},
		{Source: "tiktok", Medium: "social"},
	}, aliases)

	for want, item := range map[string]spend.Item{
		"id paid_social meta/ead/":                 {Source: "meta", CampaignID: "120001", CampaignName: "Vestibular"},
		"id paid_search google/214567/":            {Source: "google", CampaignID: "214567", CampaignName: "Marca"},
		"name paid_social meta/Vestibular/":        {Source: "meta", CampaignID: "5", CampaignName: "VESTIBULAR"},
		"name paid_social meta/Vestibular/video-a": {Source: "meta", CampaignName: "vestibular", AdName: "Vídeo A"},
		"name paid_social meta/Vestibular/9001":    {Source: "meta", CampaignName: "vestibular", AdID: "9001"},
		"name paid_social meta/Vestibular/new":     {Source: "meta", CampaignName: "vestibular", AdName: "new"},
		"name paid_social meta/bolsas/":            {Source: "meta", CampaignName: "[leads] bolsas 27"},
		"name paid_social meta/pos-graduacao/":     {Source: "meta", CampaignName: "Pós Graduação"},
		"name paid_social meta/dia_d/":             {Source: "meta", CampaignName: "Dia_D"},
		"ad paid_social meta/bolsas/carrossel":     {Source: "meta", AdName: "Carrossel"},
		" paid_social meta/Dia D/":                 {Source: "meta", CampaignName: "Dia D"},
		" paid_social meta//video-a":               {Source: "meta", AdName: "video-a"},
		" paid_search google/vestibular/":          {Source: "google", CampaignName: "vestibular"},
		" unclassified radio//":                    {Source: "radio"},
		" paid_social tiktok//":                    {Source: "tiktok"},
	} {
		match := matcher.Match(item)
		path := aliases.Resolve(match.Origin)
		assert.Equal(
			t,
			want,
			fmt.Sprintf("%s %s %s/%s/%s", match.By, path.Channel, path.Source, path.Campaign, path.Ad),
		)
	}
}
