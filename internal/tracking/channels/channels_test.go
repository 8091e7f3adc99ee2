package channels

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/internal/shared/campaign"
)

func TestAnAdFormKeepsItsIDsThoughTheyLookLikePhones(t *testing.T) {
	const phoneLike = "11987654321"
	contact := facts.Contact{
		Campaign: facts.Campaign{Source: "google", Medium: "cpc", Name: phoneLike, ID: phoneLike, Content: phoneLike},
		Params: map[string]string{
			campaign.MetaLeadID: phoneLike, campaign.GoogleLeadID: phoneLike, campaign.AdFormID: phoneLike,
			campaign.AdSetID: phoneLike, campaign.AdSet: "Capital 18-24",
			campaign.AdID: phoneLike, campaign.Ad: "Vídeo do campus",
		},
	}

	page := pageOf(contact)

	require.Equal(t, contact.Campaign, page.Campaign)
	require.Equal(t, contact.Params, page.Params)
}
