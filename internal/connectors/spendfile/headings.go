package spendfile

import (
	"regexp"
	"slices"
	"strings"

	"cortex/internal/connectors/spend"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/words"
)

// column is what a column holds.
type column int

// The columns. An ad set is read only to tell its rows from a total.
const (
	amount column = iota
	currency
	day
	week
	month
	firstDay
	lastDay
	accountID
	accountName
	campaignID
	campaignName
	adSet
	adID
	adName
	columnCount
)

// spellings are the headings of a column in each language, in lower case and with only their letters.
var spellings = [columnCount]struct{ english, portuguese string }{
	amount:   {`amountspent cost spend spent`, `valorusado valorgasto montantegasto custo gasto investimento`},
	currency: {`currency currencycode`, `moeda codigodamoeda`},
	day:      {`day date`, `dia data`},
	week:     {`week`, `semana`},
	month:    {`month`, `mes`},
	firstDay: {`reportingstarts`, `iniciodosrelatorios iniciodorelatorio`},
	lastDay: {
		`reportingends`,
		`terminodosrelatorios encerramentodosrelatorios fimdosrelatorios terminodorelatorio fimdorelatorio`,
	},
	accountID:    {`accountid adaccountid customerid`, `identificacaodaconta iddaconta iddocliente codigodocliente`},
	accountName:  {`accountname adaccountname account`, `nomedaconta conta`},
	campaignID:   {`campaignid`, `identificacaodacampanha iddacampanha codigodacampanha`},
	campaignName: {`campaignname campaign`, `nomedacampanha campanha`},
	adSet:        {`adsetname adgroup`, `nomedoconjuntodeanuncios grupodeanuncios`},
	adID:         {`adid`, `identificacaodoanuncio iddoanuncio codigodoanuncio`},
	adName:       {`adname`, `nomedoanuncio`},
}

type heading struct {
	column       column
	isPortuguese bool
}

var headings = func() map[string]heading {
	all := map[string]heading{}
	for i, spelling := range spellings {
		for key := range words.NewSet(spelling.english) {
			all[key] = heading{column: column(i)}
		}
		for key := range words.NewSet(spelling.portuguese) {
			all[key] = heading{column: column(i), isPortuguese: true}
		}
	}
	return all
}()

// inCurrency matches the end of a heading such as "Amount spent (USD)".
var inCurrency = regexp.MustCompile(`(?i)[ _(]+(r\$|us\$|[a-z]{3})[ )]*$`)

// parseHeading returns the heading's key, and the currency that the heading of an amount may end with.
func parseHeading(written string) (key, currency string) {
	if parts := inCurrency.FindStringSubmatch(written); parts != nil {
		key = words.Squeeze(strings.TrimSuffix(written, parts[0]))
		if known, isKnown := headings[key]; isKnown && known.column == amount && isCurrency(parts[1]) {
			return key, currencyCode(parts[1])
		}
	}
	return words.Squeeze(written), ""
}

func isHeading(written string) bool {
	key, _ := parseHeading(written)
	_, isKnown := headings[key]
	return isKnown
}

// layout says where each column is, counted from 0, or -1.
type layout struct {
	positions [columnCount]int
	// source is empty if the headings are neither Meta's nor Google's.
	source       string
	currency     string
	isPortuguese bool
}

func (l layout) has(c column) bool { return l.positions[c] >= 0 }

func findLayout(written []string) (layout, error) {
	var (
		found layout
		keys  [columnCount]string
	)
	for i := range found.positions {
		found.positions[i] = -1
	}
	for position, cell := range written {
		key, currency := parseHeading(cell)
		known, isKnown := headings[key]
		if !isKnown {
			continue
		}
		if known.column == amount && found.has(amount) {
			return found, fault.BadInput.Because("spend_two_amounts",
				"the file has two columns of spend, %q and %q: remove one", written[found.positions[amount]], cell)
		}
		if found.has(known.column) {
			continue
		}
		found.positions[known.column] = position
		keys[known.column] = key
		if known.column == amount {
			found.currency = currency
			found.isPortuguese = known.isPortuguese
		}
	}
	if !found.has(amount) {
		return found, errNoAmounts
	}
	// Without one, nothing would tell Meta's total from the rows that it adds up.
	if !slices.ContainsFunc(slices.Concat(identities...), found.has) {
		return found, fault.BadInput.Because("spend_no_names",
			"the file does not say what its rows are: it needs a column for the campaign, the ad or the day")
	}
	found.source = sourceOf(keys)
	return found, nil
}

var (
	metaAmounts     = words.NewSet(`amountspent valorusado valorgasto montantegasto`)
	googleAmounts   = words.NewSet(`cost custo`)
	googleCampaigns = words.NewSet(`campaign campanha`)
)

// sourceOf needs Google's name for the campaign too, since other platforms also report a "Cost".
func sourceOf(keys [columnCount]string) string {
	switch {
	case metaAmounts[keys[amount]]:
		return spend.Meta
	case googleAmounts[keys[amount]] && googleCampaigns[keys[campaignName]]:
		return spend.Google
	default:
		return ""
	}
}
