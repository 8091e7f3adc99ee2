package totals

import (
	"context"
	"fmt"

	"cortex/internal/platform/lists"
	"cortex/internal/platform/postgres"
	"cortex/internal/tracking/attribution"
	"cortex/internal/tracking/labels"
)

// CampaignLabel is the label of an origin's source, medium and campaign.
func CampaignLabel(origin attribution.Origin) labels.Label {
	return labels.Campaign(origin.Source, origin.Medium, origin.Campaign)
}

// detailLabel is an origin's label in the cuts of one detail.
type detailLabel struct {
	detail Detail
	label  labels.Label
}

// detailsOf returns the labels of an origin's ad and keyword, in that order. It leaves out what the origin lacks.
func detailsOf(origin attribution.Origin) []detailLabel {
	if origin == origin.UpToCampaign() {
		return nil
	}
	var details []detailLabel
	parent := CampaignLabel(origin)
	if origin.UpToAd() != origin.UpToCampaign() {
		parent = labels.Ad(parent, origin.CampaignID, origin.Ad)
		details = append(details, detailLabel{detail: AdDetail, label: parent})
	}
	if origin.Keyword != "" {
		details = append(details, detailLabel{detail: KeywordDetail, label: labels.Keyword(parent, origin.Keyword)})
	}
	return details
}

// labelsOf returns all of an origin's labels, from the campaign down. Direct traffic needs none.
func labelsOf(origin attribution.Origin) []labels.Label {
	if origin.IsDirect() {
		return nil
	}
	all := []labels.Label{CampaignLabel(origin)}
	for _, level := range detailsOf(origin) {
		all = append(all, level.label)
	}
	return all
}

// OriginOf reads the texts that a label or a cut has for an origin. They may end after the campaign, or after the ad.
func OriginOf(texts []string) attribution.Origin {
	var origin attribution.Origin
	parts := []*string{
		&origin.Source,
		&origin.Medium,
		&origin.Campaign,
		&origin.CampaignID,
		&origin.Ad,
		&origin.Keyword,
	}
	for i, text := range texts {
		*parts[i] = text
	}
	return origin
}

// KnownCampaigns returns each source, medium and campaign that has rows of its own, as it was spelled.
func KnownCampaigns(ctx context.Context, tx *postgres.Tx) ([]attribution.Origin, error) {
	type label struct {
		Parts []string `bun:",array"`
	}
	var known []label
	if err := tx.NewRaw(`SELECT parts FROM report_labels WHERE kind = 'campaign'`).Scan(ctx, &known); err != nil {
		return nil, fmt.Errorf("list the campaigns: %w", err)
	}
	return lists.Map(known, func(l label) attribution.Origin { return OriginOf(l.Parts) }), nil
}

// Campaigns is [KnownCampaigns] as they are shown. Several spellings give the same path several times.
func Campaigns(ctx context.Context, tx *postgres.Tx) ([]attribution.Path, error) {
	aliases, err := LoadAliases(ctx, tx)
	if err != nil {
		return nil, err
	}
	known, err := KnownCampaigns(ctx, tx)
	if err != nil {
		return nil, err
	}
	return lists.Map(known, aliases.Resolve), nil
}
