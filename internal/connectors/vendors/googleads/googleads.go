// Package googleads sends conversions to Google Ads, through the Data Manager API. An upload (upload.go) is answered
// with a request id, and what became of it is fetched later (outcome.go). Every call needs a token (oauth.go).
package googleads

import (
	"time"

	"cortex/internal/connectors/ads"
	"cortex/internal/connectors/connector"
	"cortex/internal/facts"
	"cortex/internal/shared/connectorspec"
)

const apiURL = "https://datamanager.googleapis.com"

// The keys of the settings and secrets.
const (
	keyCustomerID      = "customer_id"
	keyManagerID       = "manager_id"
	keyLeadAction      = "lead_action_id"
	keyEnrolmentAction = "enrolment_action_id"
	keyCredentials     = "credentials"
)

// Vendor is listed in package vendors.
var Vendor = connector.Vendor{
	Description: description,
	API: connector.API{
		URL: apiURL,
		Doc: "Where Google Ads' conversions go. Any other address is also asked for tokens, at /token",
	},
	Check: check,
	Conversions: &connector.Conversions{
		// A request takes 2,000, but its outcome only counts the events that failed, and does not say which they were.
		MaxBatch: 1,
		MaxAge:   90 * 24 * time.Hour,
		Needs:    facts.Ads,
		IsSetUp:  func(settings map[string]string, kind ads.Kind) bool { return actionOf(settings, kind) != "" },
		Send:     sendTest,
		Uploads:  &connector.Uploads{Upload: upload, Outcome: fetchOutcome},

		TakesAdjustments: true,
	},
}

var (
	accountID = connectorspec.Matching(`^\d{3}-?\d{3}-?\d{4}$`, "ten digits, such as 123-456-7890")
	actionID  = connectorspec.Matching(`^\d{1,19}$`, "the number after ctId= in the conversion action's address")
)

var description = connectorspec.Description{
	Kind: "google_ads",
	Name: "Google Ads",
	Summary: connectorspec.Text{
		En:   "Lead, purchase and enrolment conversions",
		PtBR: "Conversões de lead, de compra e de matrícula",
	},
	Settings: []connectorspec.Field{
		{
			Key:   keyCustomerID,
			Label: connectorspec.Text{En: "Customer ID", PtBR: "ID do cliente"},
			Hint: connectorspec.Text{
				En:   "That of the account that owns the conversion actions, such as 123-456-7890.",
				PtBR: "O da conta a que pertencem as ações de conversão, como 123-456-7890.",
			},
			Format: accountID,
		},
		{
			Key:   keyManagerID,
			Label: connectorspec.Text{En: "Manager account ID", PtBR: "ID da conta de administrador"},
			Hint: connectorspec.Text{
				En:   "Only if the credentials reach the account through a manager account.",
				PtBR: "Só se as credenciais acessam a conta por meio de uma conta de administrador.",
			},
			Format:     accountID,
			IsOptional: true,
		},
		{
			Key: keyEnrolmentAction,
			Label: connectorspec.Text{
				En:   "Conversion action for enrolments",
				PtBR: "Ação de conversão para matrículas",
			},
			Hint: connectorspec.Text{
				En:   "Open an action that imports from clicks, and copy the number after ctId= in the address.",
				PtBR: "Abra uma ação que importa de cliques e copie o número após ctId= no endereço.",
			},
			Format: actionID,
		},
		{
			Key:   keyLeadAction,
			Label: connectorspec.Text{En: "Conversion action for leads", PtBR: "Ação de conversão para leads"},
			Hint: connectorspec.Text{
				En:   "Another such action. Leave it empty if Google's tag already counts your forms.",
				PtBR: "Outra ação desse tipo. Deixe em branco se a tag do Google já conta os seus formulários.",
			},
			Format:     actionID,
			IsOptional: true,
		},
		ads.InPersonSwitch,
	},
	Secrets: []connectorspec.Field{
		{
			Key:   keyCredentials,
			Label: connectorspec.Text{En: "Credentials", PtBR: "Credenciais"},
			Hint: connectorspec.Text{
				En:   "Paste a service account's whole JSON key, and add its e-mail as a user in Google Ads.",
				PtBR: "Cole toda a chave JSON de uma conta de serviço e dê ao e-mail dela acesso ao Google Ads.",
			},
			Format: connectorspec.Format{
				Accepts:  areCredentials,
				Expected: "the whole JSON file of a service account's key, or of an authorized user",
			},
		},
	},
}
