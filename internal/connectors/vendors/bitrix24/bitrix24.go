// Package bitrix24 speaks to a Bitrix24 portal through an incoming webhook. It makes contacts, deals and leads
// (send.go), keeps them up to date (update.go), and polls their stages (poll.go).
//
// The portal has no idempotency key. So each item that Cortex makes has its submission's reference for an originId,
// and a person's items are looked up by their references before anything is made (find.go).
package bitrix24

import (
	"context"
	"net/url"
	"regexp"

	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/inbound"
	"cortex/internal/platform/fault"
	"cortex/internal/shared/connectorspec"
)

const kind = "bitrix24"

// The keys of the settings and secrets.
const (
	keyURL        = "url"
	keyFields     = "fields"
	keyTakeCards  = "take_cards"
	keyRate       = "calls_per_second"
	keyEventToken = "application_token"
)

// maxBatch lets the four lookups of each submission, and three more, fit in two calls.
const maxBatch = 24

// Vendor is listed in package vendors.
var Vendor = connector.Vendor{
	Description: description,
	Check:       check,
	Receive:     receive,
	Poll:        poll,
	CRM: &connector.CRM{
		MaxBatch:    maxBatch,
		IsSerial:    true,
		SharesCards: true,
		Send:        send,
		Update:      update,
		CardURL:     cardURL,
	},
}

// webhookAddress may end with a method, as the address does that the portal's request builder shows.
var webhookAddress = regexp.MustCompile(`^(https?://[\w.:-]{1,255}/rest/\d{1,20}/\w{6,100})(/[\w.]{0,100})?$`)

// shownAddress is what the panel sends back when an operator has left the address alone.
var shownAddress = regexp.MustCompile(`^(https?://[\w.:-]{1,255})/…$`)

func isAddress(text string) bool {
	return webhookAddress.MatchString(text) || shownAddress.MatchString(text)
}

var description = connectorspec.Description{
	Kind: kind,
	Name: "Bitrix24",
	Summary: connectorspec.Text{
		En:   "Contacts and deals out, stages back",
		PtBR: "Envia contatos e negócios, recebe as etapas",
	},
	Settings: []connectorspec.Field{
		{
			Key:   keyURL,
			Label: connectorspec.Text{En: "Incoming webhook", PtBR: "Webhook de entrada"},
			Hint: connectorspec.Text{
				En: "In Bitrix24's Developer resources, make an incoming webhook with the CRM permission, and paste " +
					"its address. Only its host is shown again.",
				PtBR: "Em Recursos para desenvolvedores do Bitrix24, crie um webhook de entrada com a permissão CRM " +
					"e cole o endereço dele. Só o domínio volta a ser exibido.",
			},
			Format: connectorspec.Format{
				Accepts:  isAddress,
				Expected: "the address of an incoming webhook, such as https://college.bitrix24.com.br/rest/1/CODE/",
			},
			IsAddress: true,
		},
		connectorspec.NewFieldMap(keyFields,
			connectorspec.Text{En: "The portal's fields", PtBR: "Campos do portal"},
			connectorspec.Text{
				En:   "Choose the business field that fills each. All of them are also written in the card's comment.",
				PtBR: "Escolha o campo de negócio que preenche cada um. Todos também vão no comentário do cartão.",
			},
		),
		connectorspec.NewSwitch(keyTakeCards,
			connectorspec.Text{En: "Take in cards made in Bitrix24", PtBR: "Receber cartões criados no Bitrix24"},
			connectorspec.Text{
				En:   "Each becomes a lead, with no consent, when it is made or next moves.",
				PtBR: "Cada um vira um lead, sem consentimento, quando é criado ou muda de etapa.",
			},
		),
		{
			Key:   keyRate,
			Label: connectorspec.Text{En: "Calls a second", PtBR: "Chamadas por segundo"},
			Hint: connectorspec.Text{
				En:   "Blank is 2, which every plan allows. Enterprise allows 5.",
				PtBR: "Em branco vale 2, que todo plano permite. O Enterprise permite 5.",
			},
			IsOptional: true,
			Format:     connectorspec.Matching(`^[1-9]\d?$`, "a whole number from 1 to 99"),
		},
	},
	Secrets: []connectorspec.Field{{
		Key:   keyEventToken,
		Label: connectorspec.Text{En: "Application token", PtBR: "Token do aplicativo"},
		Hint: connectorspec.Text{
			En:   "That of an outgoing webhook, if you make one so that moves show sooner.",
			PtBR: "O de um webhook de saída, se você criar um para que as mudanças de etapa apareçam antes.",
		},
		IsOptional: true,
	}},
	WebhookHelp: connectorspec.Text{
		En: "Cortex looks for moves every minute. To see them sooner, give this address to an outgoing webhook for " +
			"updated deals and leads, and enter its application token in the connector.",
		PtBR: "O Cortex procura mudanças de etapa a cada minuto. Para vê-las antes, informe este endereço em um " +
			"webhook de saída de negócios e leads atualizados, e o token do aplicativo dele no conector.",
	},
}

// receive only wakes the poll. An event has nothing but an id, and one that fails is never sent again.
func receive(_ context.Context, account connector.Account, request inbound.Request) ([]inbound.Notice, error) {
	form, _ := url.ParseQuery(string(request.Body)) // What cannot be read has no token.
	if !inbound.MatchesSecret(form.Get("auth[application_token]"), account.Secrets[keyEventToken]) {
		return nil, fault.Unauthenticated.Errorf("auth[application_token] is not the connector's application token")
	}
	return []inbound.Notice{{Kind: inbound.Changed}}, nil
}

func cardURL(settings map[string]string, card string) string {
	origin := shownAddress.FindStringSubmatch(settings[keyURL])
	of, id, isCard := parseCard(card)
	if origin == nil || !isCard {
		return ""
	}
	return origin[1] + "/crm/" + of.name + "/details/" + id + "/"
}
