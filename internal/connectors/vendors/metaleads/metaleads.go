// Package metaleads takes the leads of one Facebook Page's Lead Ads forms. Meta's webhook only names a lead
// (webhook.go), which is then read from the Graph API (lead.go). The Page's forms are also polled (list.go).
package metaleads

import (
	"time"

	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/vendors/metagraph"
	"cortex/internal/connectors/vendors/metahook"
	"cortex/internal/facts"
	"cortex/internal/shared/connectorspec"
)

// The keys of the settings and secrets.
const (
	keyPageID    = "page_id"
	keyPageToken = "page_token"
)

var graph = metagraph.Reader{TokenKey: keyPageToken, DeniedCode: "no_lead_access"}

// Vendor is listed in package vendors.
var Vendor = connector.Vendor{
	Description: description,
	API:         connector.API{URL: "https://graph.facebook.com", Doc: "Where the leads of Meta Lead Ads are read"},
	Receive:     receive,
	Challenge:   metahook.Challenge,
	Check:       check,
	Poll:        poll,
	// Each poll costs a call for each form, and Meta allows a Page with few leads few calls.
	PollInterval: 10 * time.Minute,
	LeadForms: &connector.LeadForms{
		Channel: facts.MetaForm,
		Fetch:   fetch,
		List:    list,
		KeptFor: 90 * 24 * time.Hour,
	},
}

var description = connectorspec.Description{
	Kind: "meta_leads",
	Name: "Meta Lead Ads",
	Summary: connectorspec.Text{
		En:   "Forms on Facebook and Instagram",
		PtBR: "Formulários no Facebook e no Instagram",
	},
	Settings: []connectorspec.Field{
		{
			Key:   keyPageID,
			Label: connectorspec.Text{En: "Page ID", PtBR: "ID da Página"},
			Hint: connectorspec.Text{
				En:   "The number of the Facebook Page that owns the forms.",
				PtBR: "O número da Página do Facebook que é dona dos formulários.",
			},
			Format: connectorspec.Matching(metagraph.ID.String(), "the Page's number"),
		},
		connectorspec.NewQuestionMap(connector.QuestionMapKey),
	},
	Secrets: []connectorspec.Field{
		{
			Key:   keyPageToken,
			Label: connectorspec.Text{En: "Page access token", PtBR: "Token de acesso da Página"},
			Hint: connectorspec.Text{
				En: "A long-lived one from your app, with leads_retrieval, ads_management, pages_manage_ads, " +
					"pages_show_list and pages_read_engagement.",
				PtBR: "Um de longa duração, do seu app, com leads_retrieval, ads_management, pages_manage_ads, " +
					"pages_show_list e pages_read_engagement.",
			},
		},
		metahook.AppSecret,
		metahook.VerifyToken,
	},
	WebhookHelp: connectorspec.Text{
		En: "In your Meta app's dashboard, under the webhooks of Page, enter this address and your verify token, " +
			"and subscribe to leadgen. Then install the app on the Page.",
		PtBR: "No painel do seu app da Meta, nos webhooks de Page, informe este endereço e o seu token de " +
			"verificação, e assine o campo leadgen. Depois, instale o app na Página.",
	},
}
