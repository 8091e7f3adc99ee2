package facts

import (
	"time"

	"github.com/google/uuid"
)

// EnrolmentRowImported carries a row of a spreadsheet of enrolments, on [ContactsExchange] alone. Only identity can
// say whom it is about.
var EnrolmentRowImported = aboutNobody[EnrolmentRow]("connectors.enrolment_row.imported")

// ExternalIDKind marks the student's outside id among the sealed fields of an [EnrolmentRow].
const ExternalIDKind = "external_id"

// EnrolmentRow says that somebody has enrolled, or that their enrolment is cancelled.
type EnrolmentRow struct {
	ImportID uuid.UUID `json:"import_id"`
	// Number is the one that a spreadsheet shows beside the row.
	Number    int       `json:"row"`
	ActorID   uuid.UUID `json:"actor_user_id"`
	ActorName string    `json:"actor_name"`
	// Noon is that of the row's date, in the tenant's zone. It is zero if the row has no date.
	Noon    time.Time `json:"noon,omitzero"`
	Product string    `json:"product,omitempty"`
	// Cents are of reais, and are nil if the row has no amount.
	Cents       *int64 `json:"cents,omitempty"`
	IsCancelled bool   `json:"cancelled,omitempty"`
	// Sealed has the person's values and outside id. It is sealed for the import.
	Sealed Sealed `json:"sealed"`
}
