package facts

import (
	"time"

	"github.com/google/uuid"
)

// The connectors' configuration.
const (
	ConnectorConfig Config[Connector] = "connector"
	PipelineConfig  Config[Pipeline]  = "pipeline"
)

// ConnectorKind is the outside system that a connector speaks to, such as hotmart.
type ConnectorKind string

// IsCheckout reports whether the vendor reports purchases. Tracking, which cannot see the table of vendors, then stops
// trusting the purchases that pages report. The connectors take no order from a kind that is missing here.
func (k ConnectorKind) IsCheckout() bool { return k == "hotmart" || k == "kiwify" || k == "ticto" }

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

// ClientSecret names the sealed secret with which a destination signs in, to read what it delivers.
const ClientSecret = "client_secret"

// LeadState is where a lead stands, in words that do not depend on the CRM.
type LeadState string

// The states. Cortex gives NewState and EnrolledState by itself, and only a CRM's stage can mean the rest.
const (
	NewState         LeadState = "new"
	ContactedState   LeadState = "contacted"
	QualifiedState   LeadState = "qualified"
	NegotiatingState LeadState = "negotiating"
	EnrolledState    LeadState = "enrolled"
	LostState        LeadState = "lost"
)

// Pipeline is a CRM's row of lanes.
type Pipeline struct {
	Name       string `json:"name"`
	ExternalID string `json:"external_id"`
	// A pipeline with a field takes the submissions that have that value in it. One without takes the rest.
	FieldKey   string `json:"field_key"`
	FieldValue string `json:"field_value"`
	// TranslatesOnly marks a pipeline that takes no submissions, and only names the stages that the CRM reports.
	TranslatesOnly bool   `json:"translates_only,omitempty"`
	Lanes          []Lane `json:"lanes"`
	// Namespace is that of the cards of the CRM that the pipeline was imported from. It is empty for one made by hand.
	Namespace string `json:"namespace,omitempty"`
}

// PipelinesFound says which pipelines a CRM has now.
var PipelinesFound = aboutNobody[FoundPipelines]("connectors.pipelines.found")

// FoundPipelines are in the CRM's own words. The first is where submissions should go.
type FoundPipelines struct {
	ConnectorID uuid.UUID  `json:"connector_id"`
	Pipelines   []Pipeline `json:"pipelines"`
}

// Lane is one stage of a pipeline. The first lane of a state is where a card in that state goes.
type Lane struct {
	Name       string    `json:"name"`
	ExternalID string    `json:"external_id"`
	State      LeadState `json:"state"`
}
