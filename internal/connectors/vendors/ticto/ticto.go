// Package ticto takes purchases and refunds from Ticto's webhook, version 2.0.
package ticto

import (
	"cortex/internal/connectors/connector"
	"cortex/internal/shared/connectorspec"
)

const keyToken = "token"

// Vendor is listed in package vendors.
var Vendor = connector.Vendor{
	Description: description,
	Receive:     receive,
}

var description = connectorspec.Description{
	Kind:    "ticto",
	Name:    "Ticto",
	Summary: connectorspec.Text{En: "Purchases and refunds", PtBR: "Compras e reembolsos"},
	Secrets: []connectorspec.Field{
		{
			Key:   keyToken,
			Label: connectorspec.Text{En: "Token", PtBR: "Token"},
			Hint: connectorspec.Text{
				En:   "Ticto shows it with your webhook's settings.",
				PtBR: "A Ticto o mostra nas configurações do seu webhook.",
			},
		},
	},
	WebhookHelp: connectorspec.Text{
		En:   "Enter this address in a Ticto webhook of version 2.0, as JSON.",
		PtBR: "Informe este endereço em um webhook da Ticto na versão 2.0, em JSON.",
	},
}
