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
		headings[i] = squeeze(column.subject)
	}
	for target, list := range campaignHeadings {
		if slices.ContainsFunc(f.Columns, func(c Column) bool { return Target(campaign.Param(c.subject)) == target }) {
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
	names   words.Set
	medium  string
	details [2]Target
}

// The details follow HubSpot's table of source drill-downs. Those that are missing
// here, such as the address of a page or the name of an imported file, are not kept.
var channels = []channel{
	{words.NewSet(`paidsearch buscapaga pesquisapaga`), "cpc", [2]Target{UTMCampaign, UTMTerm}},
	{words.NewSet(`organicsearch buscaorganica pesquisaorganica`), "organic", [2]Target{1: UTMSource}},
	{words.NewSet(`paidsocial socialpago`), "paid_social", [2]Target{UTMSource, UTMCampaign}},
	{words.NewSet(`organicsocial socialorganico socialmedia social`), "social", [2]Target{UTMSource, UTMCampaign}},
	{words.NewSet(`emailmarketing marketingporemail email`), "email", [2]Target{UTMCampaign}},
	{words.NewSet(`referrals referral referencias referencia`), "referral", [2]Target{UTMSource}},
	{words.NewSet(`display`), "display", [2]Target{}},
	{words.NewSet(`othercampaigns outrascampanhas outraspublicidades outros`), "", [2]Target{UTMCampaign, UTMSource}},
}

// readTraffic returns the campaign of a channel, which may be followed by its source: "Busca Paga | Google".
// Direct, offline and unknown traffic has none.
func readTraffic(traffic, detail1, detail2 string) (c facts.Campaign) {
	name, source, _ := strings.Cut(traffic, "|")
	name = squeeze(name)
	i := slices.IndexFunc(channels, func(known channel) bool { return known.names[name] })
	if i < 0 {
		c.Source = strings.TrimSpace(source)
		return c
	}
	for n, detail := range []string{detail1, detail2} {
		if target := channels[i].details[n]; target != "" {
			*target.in(&c) = detail
		}
	}
	source, medium, _ := strings.Cut(cmp.Or(source, c.Source), " / ")
	c.Source = strings.TrimSpace(source)
	c.Medium = cmp.Or(channels[i].medium, strings.TrimSpace(medium))
	return c
}
