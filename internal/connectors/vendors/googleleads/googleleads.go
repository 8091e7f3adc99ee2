// Package googleleads takes the leads of Google Ads' lead forms, which its webhook sends whole.
package googleleads

import (
	"cortex/internal/connectors/connector"
	"cortex/internal/facts"
	"cortex/internal/shared/connectorspec"
)

const keyGoogleKey = "google_key"

// Vendor is listed in package vendors.
var Vendor = connector.Vendor{
	Description:     description,
	Receive:         receive,
	DropsRefusals:   true,
	Acknowledgement: struct{}{},
	LeadForms:       &connector.LeadForms{Channel: facts.GoogleForm},
}

var description = connectorspec.Description{
	Kind: "google_leads",
	Name: "Google Ads Lead Forms",
	Summary: connectorspec.Text{
		En:   "Forms inside your Google ads",
		PtBR: "Formulários dentro dos seus anúncios do Google",
	},
	Settings: []connectorspec.Field{connectorspec.NewQuestionMap(connector.QuestionMapKey)},
	Secrets: []connectorspec.Field{
		{
			Key:   keyGoogleKey,
			Label: connectorspec.Text{En: "Key", PtBR: "Chave"},
			Hint: connectorspec.Text{
				En:   "Make one up, of 8 characters or more. You enter the same one in each lead form.",
				PtBR: "Invente uma, com 8 caracteres ou mais. Você informa a mesma em cada formulário de lead.",
			},
		},
	},
	WebhookHelp: connectorspec.Text{
		En: "In each lead form in Google Ads, under the webhook integration, enter this address and your key. " +
			"Then send test data, and open this connector's install check.",
		PtBR: "Em cada formulário de lead do Google Ads, na integração de webhook, informe este endereço e a sua " +
			"chave. Depois, envie dados de teste e abra a verificação da instalação deste conector.",
	},
}
