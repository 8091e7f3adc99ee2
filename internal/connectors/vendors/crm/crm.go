// Package crm speaks to any CRM in Standard Webhooks. It sends each submission, and takes the CRM's reports of its
// cards. One secret signs the calls both ways.
package crm

import (
	"crypto/rand"
	"encoding/base64"
	"net/url"
	"strings"

	"cortex/internal/connectors/connector"
	"cortex/internal/shared/connectorspec"
)

// The keys of the settings and secrets.
const (
	keyURL           = "url"
	keySystem        = "system"
	keyCardURL       = "card_url"
	keyUpdates       = "person_updates"
	keySigningSecret = "signing_secret"
)

// Vendor is listed in package vendors.
var Vendor = connector.Vendor{
	Description: description,
	Receive:     receive,
	CRM: &connector.CRM{
		Send:          connector.OneByOne(send),
		Update:        update,
		UpdatesSwitch: keyUpdates,
		CardURL:       cardURL,
	},
}

var description = connectorspec.Description{
	Kind: "crm",
	Name: "CRM",
	Summary: connectorspec.Text{
		En:   "Every submission, as a signed webhook",
		PtBR: "Cada envio, como um webhook assinado",
	},
	Settings: []connectorspec.Field{
		{
			Key:   keyURL,
			Label: connectorspec.Text{En: "Address", PtBR: "Endereço"},
			Hint: connectorspec.Text{
				En:   "The https address at which your CRM takes webhooks. Only its host is shown again.",
				PtBR: "O endereço https em que o seu CRM recebe webhooks. Só o domínio volta a ser exibido.",
			},
			Format:    connectorspec.WebAddress,
			IsAddress: true,
		},
		{
			Key:   keySystem,
			Label: connectorspec.Text{En: "Short name", PtBR: "Nome curto"},
			Hint: connectorspec.Text{
				En:   "Shown beside its cards, such as bitrix. Letters, digits, dashes and underscores.",
				PtBR: "Aparece ao lado dos cartões dele, como bitrix. Letras, dígitos, hifens e sublinhados.",
			},
		},
		{
			Key:   keyCardURL,
			Label: connectorspec.Text{En: "Link to a card", PtBR: "Link de um cartão"},
			Hint: connectorspec.Text{
				En:   "With {card} in place of its id, such as https://crm.example/deals/{card}.",
				PtBR: "Com {card} no lugar do id, como https://crm.example/deals/{card}.",
			},
			IsOptional: true,
			Format: connectorspec.Matching(
				`^https?://[\w.:-]{1,255}/[!-~]{0,500}\{card\}[!-~]{0,500}$`,
				"a web address with {card} in its path or query",
			),
		},
		updatesSwitch(),
	},
	Secrets: []connectorspec.Field{
		{
			Key:   keySigningSecret,
			Label: connectorspec.Text{En: "Signing secret", PtBR: "Segredo de assinatura"},
			Hint: connectorspec.Text{
				En:   "It signs the calls both ways, and starts with whsec_.",
				PtBR: "Assina as chamadas nos dois sentidos, e começa com whsec_.",
			},
			Format: connectorspec.Matching(
				`^whsec_([A-Za-z0-9+/]{4}){8,21}([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$`,
				"whsec_ and then 24 to 64 bytes in base64",
			),
			Generate: newSigningSecret,
			Overlaps: true,
		},
	},
	WebhookHelp: connectorspec.Text{
		En:   "Your CRM reports the cards that it creates and moves to this address, signed with the same secret.",
		PtBR: "O seu CRM informa a este endereço os cartões que cria e move, assinando com o mesmo segredo.",
	},
}

// updatesSwitch is off unless it is given, since a CRM that was written for submissions alone may mistake an update.
func updatesSwitch() connectorspec.Field {
	field := connectorspec.NewSwitch(keyUpdates,
		connectorspec.Text{En: "Send changes to people", PtBR: "Enviar mudanças nas pessoas"},
		connectorspec.Text{
			En:   "Corrections, merges, withdrawals of consent and erasures, each as a type of message.",
			PtBR: "Correções, unificações, revogações de consentimento e eliminações, cada uma com o seu tipo.",
		},
	)
	field.Suggested = connectorspec.On
	return field
}

func cardURL(settings map[string]string, card string) string {
	escaped := strings.ReplaceAll(url.QueryEscape(card), "+", "%20") // It may be in the path or the query.
	return strings.ReplaceAll(settings[keyCardURL], "{card}", escaped)
}

func newSigningSecret() string {
	key := make([]byte, 32)
	rand.Read(key)
	return "whsec_" + base64.StdEncoding.EncodeToString(key)
}
