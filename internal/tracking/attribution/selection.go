package attribution

import (
	"slices"

	"cortex/internal/platform/lists"
)

// Selection picks paths: those that have one of the values of each list that is not empty. An empty text picks the
// paths that lack that part.
type Selection struct {
	Channels                                   []Channel
	Sources, Mediums, Campaigns, Ads, Keywords []string
}

// NarrowsCampaigns reports whether it has a condition on anything above the ad.
func (s Selection) NarrowsCampaigns() bool {
	return len(s.Channels)+len(s.Sources)+len(s.Mediums)+len(s.Campaigns) > 0
}

// IsEmpty reports whether it picks everything.
func (s Selection) IsEmpty() bool { return !s.NarrowsCampaigns() && len(s.Ads)+len(s.Keywords) == 0 }

// ResolveNames puts a name in the place of each alias, so that any spelling picks the same paths.
func (a Aliases) ResolveNames(s Selection) Selection {
	s.Sources = lists.Map(s.Sources, a.source)
	s.Campaigns = lists.Map(s.Campaigns, a.campaign)
	return s
}

// Has reports whether it picks a path.
func (s Selection) Has(path Path) bool {
	return s.HasCampaignOf(path) && allows(s.Ads, path.Ad) && allows(s.Keywords, path.Keyword)
}

// HasCampaignOf is [Selection.Has], whatever the ad and the keyword.
func (s Selection) HasCampaignOf(path Path) bool {
	return (len(s.Channels) == 0 || slices.Contains(s.Channels, path.Channel)) &&
		allows(s.Sources, path.Source) &&
		allows(s.Mediums, path.Medium) &&
		allows(s.Campaigns, path.Campaign)
}

func allows(wanted []string, text string) bool {
	return len(wanted) == 0 || slices.ContainsFunc(wanted, func(one string) bool { return Fold(one) == Fold(text) })
}
