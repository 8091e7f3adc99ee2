// Package metaspend reads what one Meta ad account has spent, by ad and day, from the Insights API (insights.go).
package metaspend

import (
	"context"
	"net/url"
	"strings"

	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/outbound"
	"cortex/internal/connectors/spend"
	"cortex/internal/connectors/vendors/metagraph"
	"cortex/internal/connectors/vendors/metahook"
	"cortex/internal/facts"
	"cortex/internal/shared/connectorspec"
)

// The keys of the settings and secrets.
const (
	keyAccountID = connector.AdAccountKey
	keyRate      = "exchange_rate"
	keyToken     = "access_token"
)

var graph = metagraph.Reader{TokenKey: keyToken, DeniedCode: "no_ads_access"}

// Vendor is listed in package vendors.
var Vendor = connector.Vendor{
	Description: description,
	API:         connector.API{URL: "https://graph.facebook.com", Doc: "Where the spend of Meta's ad accounts is read"},
	Check:       check,
	Spend:       fetch,
}

var description = connectorspec.Description{
	Kind: "meta_spend",
	Name: "Meta Ads Insights",
	Summary: connectorspec.Text{
		En:   "What an ad account spends, for the reports",
		PtBR: "O investimento de uma conta de anúncios, para os relatórios",
	},
	Settings: []connectorspec.Field{
		{
			Key:   keyAccountID,
			Label: connectorspec.Text{En: "Ad account ID", PtBR: "ID da conta de anúncios"},
			Hint: connectorspec.Text{
				En:   "The number beside the account's name in Ads Manager.",
				PtBR: "O número ao lado do nome da conta no Gerenciador de Anúncios.",
			},
			Format: connectorspec.Matching(`^(act_)?\d{1,32}$`, "the ad account's number"),
		},
		{
			Key:   keyRate,
			Label: connectorspec.Text{En: "Exchange rate", PtBR: "Taxa de câmbio"},
			Hint: connectorspec.Text{
				En:   "Only for an account that is not billed in reais: what one unit costs, such as 5,40.",
				PtBR: "Só para uma conta que não é cobrada em reais: quanto custa uma unidade, como 5,40.",
			},
			IsOptional: true,
			Format:     connectorspec.Format{Accepts: isRate, Expected: "a number below 100, with up to four decimals"},
		},
	},
	Secrets: []connectorspec.Field{
		{
			Key:   keyToken,
			Label: connectorspec.Text{En: "Access token", PtBR: "Token de acesso"},
			Hint: connectorspec.Text{
				En:   "That of a system user who can see the account, with ads_read.",
				PtBR: "O de um usuário do sistema que veja a conta, com ads_read.",
			},
		},
		{
			Key:   metahook.AppSecret.Key,
			Label: metahook.AppSecret.Label,
			Hint: connectorspec.Text{
				En:   "Only if your app requires its secret with each call.",
				PtBR: "Só se o seu app exigir a chave secreta em cada chamada.",
			},
			IsOptional: true,
		},
	},
}

func isRate(typed string) bool {
	_, err := spend.ParseRate(typed)
	return err == nil
}

// adAccount is what Meta says of the connector's account.
type adAccount struct {
	facts.Named

	// currency is empty for reais.
	currency string
	rate     spend.Rate
}

func check(ctx context.Context, account connector.Account) (connector.Layout, error) {
	_, err := readAccount(ctx, account)
	return connector.Layout{}, err
}

func readAccount(ctx context.Context, account connector.Account) (adAccount, error) {
	id := strings.TrimPrefix(account.Settings[keyAccountID], "act_")
	object, err := graph.Get(ctx, account, "act_"+id, "", url.Values{"fields": {"name,currency"}})
	if err != nil {
		return adAccount{}, err
	}
	read := adAccount{Named: facts.Named{ID: id, Name: object.Get("name").Str}}
	currency := object.Get("currency").Str
	if currency == spend.Reais {
		return read, nil
	}
	if currency == "" {
		return read, errUnreadable
	}
	read.currency = currency
	read.rate, _ = spend.ParseRate(account.Settings[keyRate]) // It was checked when it was saved.
	if read.rate == 0 {
		return read, &outbound.Error{Code: "needs_rate"}
	}
	return read, nil
}
