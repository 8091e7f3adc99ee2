package facts

import (
	"time"

	"github.com/google/uuid"

	"cortex/internal/platform/broker"
)

// What an outside service may publish, on its own exchange, besides [OrderApproved] and [OrderRefunded].
var (
	// PresenceRecorded says that a person has passed through the service.
	PresenceRecorded = define[Presence]("service.presence.recorded")
	// ReferenceLinked gives the id by which an outside system knows a person.
	ReferenceLinked = define[Reference]("service.reference.linked")
	// ConfigurationRequested asks for the current version of all the configuration that the service subscribes to.
	ConfigurationRequested = aboutNobody[ConfigurationRequest]("service.configuration.requested")
	// OutsideErasureReported says that a service which holds personal data has obeyed a [PersonErased].
	OutsideErasureReported = aboutNobody[OutsideErasureReport]("service.erasure.reported")
)

// ServicesExchange brings institutional's messages to one outside service, and to no other subscriber.
var ServicesExchange = broker.Exchange{Name: "institutional-services", Kind: broker.Addressed, Writer: Institutional}

// The queues in which Cortex takes outside services' facts.
var (
	OutsidePeopleQueue = broker.Queue{
		Name:   "identity-services__person-facts",
		Reader: Identity,
		FromOutside: []string{
			string(OrderApproved),
			string(OrderRefunded),
			string(OutsideEnrolmentRecorded),
			string(OutsideEnrolmentCancelled),
			string(PresenceRecorded),
			string(ReferenceLinked),
		},
	}
	OutsideReportsQueue = broker.Queue{
		Name:        "institutional-services__erasure-reports",
		Reader:      Institutional,
		FromOutside: []string{string(OutsideErasureReported)},
	}
	OutsideRequestsQueue = broker.Queue{
		Name:        "institutional-services__configuration-requests",
		Reader:      Institutional,
		FromOutside: []string{string(ConfigurationRequested)},
	}
)

// Presence says where a person has been, and nothing of what they did there.
type Presence struct {
	PersonID uuid.UUID `json:"person_id"`
	// At is when they were there. The default is the event's time.
	At time.Time `json:"at,omitzero"`
}

// Subjects implements [Personal].
func (p Presence) Subjects() []uuid.UUID { return []uuid.UUID{p.PersonID} }

// Reference is a person's id in an outside system.
type Reference struct {
	PersonID uuid.UUID `json:"person_id"`
	// System is the outside system's short name. The default is the service's own.
	System string `json:"system,omitempty"`
	// ExternalID is stored in clear, so it must not be a contact or a document.
	ExternalID string `json:"external_id"`
}

// Subjects implements [Personal].
func (r Reference) Subjects() []uuid.UUID { return []uuid.UUID{r.PersonID} }

// ConfigurationRequest has no members. It is for the event's tenant, or for every tenant if the event names none.
type ConfigurationRequest struct{}

// OutsideErasureReport is what an outside service did about one batch of an erasure.
type OutsideErasureReport struct {
	ErasureID uuid.UUID `json:"erasure_id"`
	BatchID   uuid.UUID `json:"batch_id"`
	// Rows counts what was deleted, by the name of the place that held it. The receipt shows it.
	Rows map[string]int64 `json:"rows,omitempty"`
}
