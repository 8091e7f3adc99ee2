package leadfile

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"cortex/internal/facts"
	"cortex/internal/platform/words"
	"cortex/internal/shared/campaign"
)

// campaignHeadings are what ad platforms and marketing tools call the parts of a campaign, the best first.
// They are folded, and without separators.
var campaignHeadings = map[Target]string{
	UTMSource:   `platform plataforma leadsource origemdolead fontedolead fontedelead`,
	UTMCampaign: `campaignname nomedacampanha campaign campanha`,
	UTMID:       `campaignid iddacampanha`,
	UTMContent:  `adname nomedoanuncio`,
	UTMTerm:     `keyword palavrachave`,
	"gclid":     `googleadclickid googleclickid iddocliquedogoogle iddocliquenoanunciodogoogle`,
	"fbclid":    `facebookclickid iddocliquedofacebook`,
	Traffic: `origemdaprimeiraconversao origemdaconversao originaltrafficsource originalsource fonteoriginaldotrafego
		fonteoriginal origemdaultimaconversao`,
	TrafficDetail1: `originaltrafficsourcedrilldown1 originalsourcedrilldown1 originalsourcedata1
		detalhamentodafonteoriginaldotrafego1 detalhamentodafonteoriginal1`,
	TrafficDetail2: `originaltrafficsourcedrilldown2 originalsourcedrilldown2 originalsourcedata2
		detalhamentodafonteoriginaldotrafego2 detalhamentodafonteoriginal2`,
}

// findCampaignColumns gives each part of a campaign its best column, unless one is named for the parameter itself.
// A heading that the tenant has catalogued stays a business key.
func (f *File) findCampaignColumns() {
	headings := make([]string, len(f.Columns))
	for i, column := range f.Columns {
		headings[i] = words.Squeeze(column.subject)
	}
	for target, list := range campaignHeadings {
		namesParam := func(c Column) bool { return Target(campaign.Param(c.subject)) == target }
		if slices.ContainsFunc(f.Columns, namesParam) {
			continue
		}
		for heading := range strings.FieldsSeq(list) {
			if i := slices.Index(headings, heading); i >= 0 && !f.isCatalogued(f.Columns[i]) {
				f.Columns[i].Target = target
				break
			}
		}
	}
}

// idPrefix is what Meta puts before an id, so that a spreadsheet keeps it as text: "c:1200…".
var idPrefix = regexp.MustCompile(`^[a-z]{1,2}:(\d+)$`)

// channel is a kind of traffic, and what a marketing tool's two details hold for it.
type channel struct {
	// names are folded, and without separators.
	names  words.Set
	medium string
	// detail1 and detail2 are the UTMs that the details fill. A detail without one is not kept.
	detail1, detail2 Target
}

// The details follow HubSpot's table of source drill-downs. Those that are missing
// here, such as the address of a page or the name of an imported file, are not kept.
var channels = []channel{
	{names: words.NewSet(`paidsearch buscapaga pesquisapaga`), medium: "cpc", detail1: UTMCampaign, detail2: UTMTerm},
	{names: words.NewSet(`organicsearch buscaorganica pesquisaorganica`), medium: "organic", detail2: UTMSource},
	{names: words.NewSet(`paidsocial socialpago`), medium: "paid_social", detail1: UTMSource, detail2: UTMCampaign},
	{
		names:   words.NewSet(`organicsocial socialorganico socialmedia social`),
		medium:  "social",
		detail1: UTMSource,
		detail2: UTMCampaign,
	},
	{names: words.NewSet(`emailmarketing marketingporemail email`), medium: "email", detail1: UTMCampaign},
	{names: words.NewSet(`referrals referral referencias referencia`), medium: "referral", detail1: UTMSource},
	{names: words.NewSet(`display`), medium: "display"},
	{
		names:   words.NewSet(`othercampaigns outrascampanhas outraspublicidades outros`),
		detail1: UTMCampaign,
		detail2: UTMSource,
	},
}

// readTraffic returns the campaign of a channel, which may be followed by its source: "Busca Paga | Google".
// Direct, offline and unknown traffic has none.
func readTraffic(traffic, detail1, detail2 string) facts.Campaign {
	name, source, _ := strings.Cut(traffic, "|")
	name = words.Squeeze(name)
	i := slices.IndexFunc(channels, func(known channel) bool { return known.names[name] })
	if i < 0 {
		return facts.Campaign{Source: strings.TrimSpace(source)}
	}
	known := channels[i]

	var result facts.Campaign
	if known.detail1 != "" {
		*known.detail1.fieldOf(&result) = detail1
	}
	if known.detail2 != "" {
		*known.detail2.fieldOf(&result) = detail2
	}
	// A source may bring its own medium: "google / cpc".
	source, medium, _ := strings.Cut(cmp.Or(source, result.Source), " / ")
	result.Source = strings.TrimSpace(source)
	result.Medium = cmp.Or(known.medium, strings.TrimSpace(medium))
	return result
}
