// Package crm speaks to any CRM in Standard Webhooks. It sends each submission, and takes the CRM's reports of its
// cards. One secret signs the calls both ways.
package crm

import (
	"crypto/rand"
	"encoding/base64"

	"cortex/internal/connectors/connector"
	"cortex/internal/shared/connectorspec"
)

// The keys of the settings and secrets.
const (
	keyURL           = "url"
	keySystem        = "system"
	keySigningSecret = "signing_secret"
)

// Vendor is listed in package vendors.
var Vendor = connector.Vendor{
	Description:    description,
	Receive:        receive,
	SendSubmission: send,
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
		},
	},
	WebhookHelp: connectorspec.Text{
		En:   "Your CRM reports the cards that it creates and moves to this address, signed with the same secret.",
		PtBR: "O seu CRM informa a este endereço os cartões que cria e move, assinando com o mesmo segredo.",
	},
}

func newSigningSecret() string {
	key := make([]byte, 32)
	rand.Read(key)
	return "whsec_" + base64.StdEncoding.EncodeToString(key)
}
