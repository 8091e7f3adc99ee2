// Package whatsapp takes the senders of messages from the webhook of Meta's WhatsApp Cloud API. It never keeps what
// they wrote.
package whatsapp

import (
	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/vendors/metahook"
	"cortex/internal/shared/connectorspec"
)

const keyNumberIDs = "phone_number_ids"

// Vendor is listed in package vendors.
var Vendor = connector.Vendor{
	Description: description,
	Receive:     receive,
	Challenge:   metahook.Challenge,
}

var description = connectorspec.Description{
	Kind: "whatsapp",
	Name: "WhatsApp",
	Summary: connectorspec.Text{
		En:   "People who write to your number",
		PtBR: "Quem escreve para o seu número",
	},
	Settings: []connectorspec.Field{
		{
			Key:   keyNumberIDs,
			Label: connectorspec.Text{En: "Phone number IDs", PtBR: "IDs dos números de telefone"},
			Hint: connectorspec.Text{
				En: "To take only some of the app's numbers, list their IDs with commas. " +
					"They are in the app's WhatsApp setup, and are not the phones themselves.",
				PtBR: "Para receber só de alguns números do app, liste os IDs deles com vírgulas. " +
					"Eles estão na configuração do WhatsApp no app, e não são os próprios telefones.",
			},
			IsOptional: true,
			Format: connectorspec.Matching(
				`^\d{1,20}(, *\d{1,20}){0,49}$`, "up to 50 phone number IDs, separated by commas"),
		},
	},
	Secrets: []connectorspec.Field{metahook.AppSecret, metahook.VerifyToken},
	WebhookHelp: connectorspec.Text{
		En: "In your Meta app's dashboard, enter this address and your verify token, and subscribe to messages.",
		PtBR: "No painel do seu app da Meta, informe este endereço e o seu token de verificação, " +
			"e assine o campo messages.",
	},
}
