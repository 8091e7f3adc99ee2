package attribution

import (
	"slices"
	"strings"

	"cortex/internal/platform/words"
)

// Channel is a kind of traffic.
type Channel string

// The channels.
const (
	PaidSearch Channel = "paid_search"
	PaidSocial Channel = "paid_social"
	// PaidOther is display, video, and ads anywhere but a search engine or a social network.
	PaidOther     Channel = "paid_other"
	OrganicSearch Channel = "organic_search"
	OrganicSocial Channel = "organic_social"
	Email         Channel = "email"
	Messaging     Channel = "messaging"
	Referral      Channel = "referral"
	// Unclassified is a tagged link that fits no other channel.
	Unclassified Channel = "unclassified"
	Direct       Channel = "direct"
)

// Channels lists them all.
var Channels = []Channel{
	PaidSearch, PaidSocial, PaidOther, OrganicSearch, OrganicSocial, Email, Messaging, Referral, Unclassified, Direct,
}

var channelLabels = map[Channel]string{
	PaidSearch:    "Busca paga",
	PaidSocial:    "Social pago",
	PaidOther:     "Outra mídia paga",
	OrganicSearch: "Busca orgânica",
	OrganicSocial: "Social orgânico",
	Email:         "E-mail",
	Messaging:     "Mensagens",
	Referral:      "Outros sites",
	Unclassified:  "Sem classificação",
	Direct:        "Direto",
}

// Label is the channel's name in Portuguese, for files and CRMs.
func (c Channel) Label() string { return channelLabels[c] }

// The words by which a source or a medium is recognised. Each is one whole word of it, so "paid" finds "paid_social".
var (
	paidWords = words.NewSet(
		`cpc ppc cpm cpv cpa cpl paid paidsocial paidsearch pago paga ads ad retargeting remarketing`,
	)
	displayWords = words.NewSet(`display banner programmatic programatica gdn`)
	organicWords = words.NewSet(`organic organico organica seo`)
	emailWords   = words.NewSet(`email mail emkt newsletter mailchimp gmail outlook`)
	messageWords = words.NewSet(`whatsapp wpp telegram sms message mensagem push`)
	searchWords  = words.NewSet(`google bing yahoo duckduckgo ecosia brave yandex`)
	socialWords  = words.NewSet(`
		social paidsocial meta facebook instagram threads youtube tiktok
		linkedin twitter pinterest reddit kwai linktree`)
	referralWords = words.NewSet(`referral referencia`)
)

// adSources say by themselves that a link is an ad's. They are spelled without separators.
var adSources = words.NewSet(
	`adwords gads googleads bingads fbads facebookads instagramads metaads tiktokads linkedinads`,
)

// metaPlacements are values of Meta's {{placement}}, which only an ad fills in.
var metaPlacements = words.NewSet(`
	facebook_desktop_feed facebook_mobile_feed facebook_mobile_reels facebook_right_column facebook_stories
	facebook_marketplace facebook_instream_video instagram_feed instagram_stories instagram_reels instagram_explore
	messenger_inbox messenger_stories`)

// channelOf takes an origin as it was sent, and the name that the aliases give its source.
func channelOf(origin Origin, sourceName string) Channel {
	if origin.IsDirect() {
		return Direct
	}
	source := slices.Concat(
		words.Split(origin.Source),
		words.Split(defaultSource(origin.Source)),
		words.Split(sourceName),
	)
	medium := words.Split(origin.Medium)
	either := slices.Concat(source, medium)

	isSocial := hasAny(either, socialWords)
	isSearch := hasAny(source, searchWords)
	isPaid := hasAny(medium, paidWords) || adSources[words.Squeeze(origin.Source)] ||
		metaPlacements[Fold(origin.Medium)]

	switch {
	case hasAny(medium, referralWords):
		return Referral
	case isPaid && isSocial:
		return PaidSocial
	case hasAny(medium, displayWords):
		return PaidOther
	case isPaid && isSearch:
		return PaidSearch
	case isPaid:
		return PaidOther
	case hasAny(either, emailWords):
		return Email
	case hasAny(either, messageWords):
		return Messaging
	case isSocial:
		return OrganicSocial
	case isSearch && origin.Campaign != "" && !hasAny(medium, organicWords):
		return PaidSearch // Nobody can tag a search result, so a campaign there is an ad.
	case isSearch, origin.Campaign == "" && hasAny(medium, organicWords):
		return OrganicSearch
	case origin.Medium == "" && origin.Campaign == "" && strings.Contains(origin.Source, "."):
		return Referral // Some sites put their own address in utm_source.
	default:
		return Unclassified
	}
}

func hasAny(text []string, wanted words.Set) bool {
	return slices.ContainsFunc(text, func(word string) bool { return wanted[word] })
}
