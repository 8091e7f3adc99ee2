package demo

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"cortex/internal/platform/civil"
	"cortex/internal/platform/money"
)

// awareness is paid for but links to no page, so its spend matches no campaign.
var awareness = origin{source: "facebook", campaign: "Alcance institucional", ad: "marca", dailySpend: 9_00}

// recordSpend covers the days that have leads. Meta's and Google's come in their report files, and TikTok's by hand.
func (s *sample) recordSpend(ctx context.Context) error {
	today := s.dayOf(s.now)
	for _, period := range []struct {
		first civil.Day
		days  int
	}{{today.Add(-59), 60}, {today.Add(-394), 30}} {
		meta := [][]string{{"Day", "Campaign name", "Ad name", "Amount spent (BRL)"}}
		google := [][]string{{"Day", "Campaign", "Ad name", "Cost", "Currency code"}}
		for n := range period.days {
			date := string(period.first.Add(n))
			for _, ad := range adsOf("facebook", "ig") {
				meta = append(meta, []string{date, ad.campaign, ad.ad, s.vary(ad.dailySpend).String()})
			}
			for _, ad := range adsOf("google") {
				google = append(google, []string{date, ad.campaign, ad.ad, s.vary(ad.dailySpend).String(), "BRL"})
			}
		}
		if err := s.operator.upload(ctx, "/imports/spend", fmt.Sprintf("meta-%s.csv", period.first), meta); err != nil {
			return err
		}
		err := s.operator.upload(ctx, "/imports/spend", fmt.Sprintf("google-ads-%s.csv", period.first), google)
		if err != nil {
			return err
		}
		for _, ad := range adsOf("tiktok") {
			if err := s.recordSpendByHand(ctx, ad, period.first, period.days); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *sample) recordSpendByHand(ctx context.Context, ad origin, first civil.Day, days int) error {
	input := object{
		"source":   ad.source,
		"campaign": ad.campaign,
		"from":     first,
		"to":       first.Add(days - 1),
		"amount":   s.vary(ad.dailySpend * money.Decimal(days)),
	}
	const record = `mutation($input: SpendInput!) { recordSpend(input: $input) }`
	return s.operator.query(ctx, record, object{"input": input}, nil)
}

// adsOf returns each ad of some sources once, with the spend of all its keywords.
func adsOf(sources ...string) (ads []origin) {
	for _, o := range append(slices.Clone(origins), awareness) {
		if !slices.Contains(sources, strings.ToLower(o.source)) {
			continue
		}
		known := slices.IndexFunc(ads, func(ad origin) bool { return ad.campaign == o.campaign && ad.ad == o.ad })
		if known < 0 {
			ads = append(ads, o)
			continue
		}
		ads[known].dailySpend += o.dailySpend
	}
	return ads
}

// vary returns 70% to 130% of an amount, at the tenant's size.
func (s *sample) vary(amount money.Decimal) money.Decimal {
	return amount * money.Decimal(700+s.random.IntN(601)) / money.Decimal(1000*s.shrink)
}
