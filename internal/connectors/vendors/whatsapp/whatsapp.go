// Package whatsapp takes the senders of messages from the webhook of Meta's WhatsApp Cloud API. It never keeps what
// they wrote.
package whatsapp

import (
	"cortex/internal/connectors/connector"
	"cortex/internal/shared/connectorspec"
)

// The keys of the settings and secrets.
const (
	keyAppSecret   = "app_secret"
	keyVerifyToken = "verify_token"
)

// Vendor is listed in package vendors.
var Vendor = connector.Vendor{
	Description: description,
	Receive:     receive,
	Challenge:   challenge,
}

var description = connectorspec.Description{
	Kind: "whatsapp",
	Name: "WhatsApp",
	Summary: connectorspec.Text{
		En:   "People who write to your number",
		PtBR: "Quem escreve para o seu número",
	},
	Secrets: []connectorspec.Field{
		{
			Key:   keyAppSecret,
			Label: connectorspec.Text{En: "App secret", PtBR: "Chave secreta do app"},
			Hint: connectorspec.Text{
				En:   "In your Meta app's dashboard, among its basic settings.",
				PtBR: "No painel do seu app da Meta, nas configurações básicas.",
			},
		},
		{
			Key:   keyVerifyToken,
			Label: connectorspec.Text{En: "Verify token", PtBR: "Token de verificação"},
			Hint: connectorspec.Text{
				En:   "Make one up, of 8 characters or more. You enter the same one in the app's dashboard.",
				PtBR: "Invente um, com 8 caracteres ou mais. Você informa o mesmo no painel do app.",
			},
		},
	},
	WebhookHelp: connectorspec.Text{
		En: "In your Meta app's dashboard, enter this address and your verify token, and subscribe to messages.",
		PtBR: "No painel do seu app da Meta, informe este endereço e o seu token de verificação, " +
			"e assine o campo messages.",
	},
}
