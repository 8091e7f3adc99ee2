// Package hotmart takes purchases and refunds from Hotmart's webhook, version 2.0.0.
package hotmart

import (
	"cortex/internal/connectors/connector"
	"cortex/internal/shared/connectorspec"
)

const keyHottok = "hottok"

// Vendor is listed in package vendors.
var Vendor = connector.Vendor{
	Description: description,
	Receive:     receive,
}

var description = connectorspec.Description{
	Kind:    "hotmart",
	Name:    "Hotmart",
	Summary: connectorspec.Text{En: "Purchases and refunds", PtBR: "Compras e reembolsos"},
	Secrets: []connectorspec.Field{
		{
			Key:   keyHottok,
			Label: connectorspec.Text{En: "Hottok", PtBR: "Hottok"},
			Hint: connectorspec.Text{
				En:   "In Hotmart's webhook tool, under authentication.",
				PtBR: "Na ferramenta de webhook da Hotmart, em autenticação.",
			},
		},
	},
	WebhookHelp: connectorspec.Text{
		En: "Enter this address in a Hotmart webhook of version 2.0.0, for approved, complete, " +
			"refunded and charged-back purchases.",
		PtBR: "Informe este endereço em um webhook da Hotmart na versão 2.0.0, para compras aprovadas, " +
			"completas, reembolsadas e com chargeback.",
	},
}
