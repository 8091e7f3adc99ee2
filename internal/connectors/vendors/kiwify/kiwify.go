// Package kiwify takes purchases and refunds from Kiwify's webhook.
package kiwify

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
	Kind:    "kiwify",
	Name:    "Kiwify",
	Summary: connectorspec.Text{En: "Purchases and refunds", PtBR: "Compras e reembolsos"},
	Secrets: []connectorspec.Field{
		{
			Key:   keyToken,
			Label: connectorspec.Text{En: "Token", PtBR: "Token"},
			Hint: connectorspec.Text{
				En:   "Kiwify shows it when you create a webhook.",
				PtBR: "A Kiwify o mostra quando você cria um webhook.",
			},
		},
	},
	WebhookHelp: connectorspec.Text{
		En:   "Enter this address in a Kiwify webhook, for approved purchases, refunds and chargebacks.",
		PtBR: "Informe este endereço em um webhook da Kiwify, para compras aprovadas, reembolsos e chargebacks.",
	},
}
