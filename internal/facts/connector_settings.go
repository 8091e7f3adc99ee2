package facts

import (
	"time"
)

// The connectors' configuration.
const (
	ConnectorConfig Config[Connector] = "connector"
	PipelineConfig  Config[Pipeline]  = "pipeline"
)

// ConnectorKind is the outside system that a connector speaks to.
type ConnectorKind string

// The kinds.
const (
	WhatsAppKind ConnectorKind = "whatsapp"
	Hotmart      ConnectorKind = "hotmart"
	Kiwify       ConnectorKind = "kiwify"
	Ticto        ConnectorKind = "ticto"
	CRM          ConnectorKind = "crm"
	Meta         ConnectorKind = "meta"
	TikTok       ConnectorKind = "tiktok"
	GA4          ConnectorKind = "ga4"
)

// IsCheckout reports whether its webhook tells of purchases.
func (k ConnectorKind) IsCheckout() bool { return k == Hotmart || k == Kiwify || k == Ticto }

// IsAdPlatform reports whether it is sent conversions.
func (k ConnectorKind) IsAdPlatform() bool { return k == Meta || k == TikTok || k == GA4 }

// IsDestination reports whether it is sent personal data.
func (k ConnectorKind) IsDestination() bool { return k == CRM || k.IsAdPlatform() }

// Connector is a tenant's account in an outside system.
type Connector struct {
	Kind     ConnectorKind     `json:"kind"`
	Name     string            `json:"name"`
	Enabled  bool              `json:"enabled"`
	Settings map[string]string `json:"settings"`
	// Sealed holds each secret by name, encrypted to the connectors' key.
	Sealed       map[string][]byte `json:"sealed"`
	SecretsSetAt time.Time         `json:"secrets_set_at"`
}

// The secrets that Cortex makes itself.
const (
	// ClientSecret is what a destination signs in with, to read what it delivers.
	ClientSecret = "client_secret"
	// SigningSecret signs the webhooks to and from a CRM.
	SigningSecret = "signing_secret"
)

// Address is the name of a CRM's address: as a setting, only its origin, and as a secret, all of it.
const Address = "url"

// LeadState is where a lead stands, in words that do not depend on the CRM.
type LeadState string

// The states that Cortex gives by itself. The schema has the rest, which only a CRM's stage can mean.
const (
	NewState      LeadState = "new"
	EnrolledState LeadState = "enrolled"
)

// Pipeline is a CRM's row of lanes.
type Pipeline struct {
	Name       string `json:"name"`
	ExternalID string `json:"external_id"`
	// A pipeline with a field takes the submissions that have that value in it. One without takes the rest.
	FieldKey   string `json:"field_key"`
	FieldValue string `json:"field_value"`
	Lanes      []Lane `json:"lanes"`
}

// Lane is one stage of a pipeline. The first lane of a state is where a card in that state goes.
type Lane struct {
	Name       string    `json:"name"`
	ExternalID string    `json:"external_id"`
	State      LeadState `json:"state"`
}
