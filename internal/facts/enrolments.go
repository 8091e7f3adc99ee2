package facts

import (
	"crypto/sha256"
	"strings"
	"time"

	"github.com/google/uuid"
)

// The facts about enrolments. Sources report to identity, and identity tells everybody the result.
var (
	// EnrolmentsChanged holds all of a person's enrolments. A consumer keeps the highest version.
	EnrolmentsChanged = define[PersonEnrolments]("identity.person.enrolments_changed")

	// EnrolmentRequested is an operator's or a service account's command to enrol somebody.
	EnrolmentRequested = define[EnrolmentRequest]("institutional.enrolment.requested")
	// CancellationRequested is their command to cancel an enrolment.
	CancellationRequested = define[CancellationRequest]("institutional.enrolment_cancellation.requested")

	// OutsideEnrolmentRecorded is an outside service's report that somebody has enrolled.
	OutsideEnrolmentRecorded = define[OutsideEnrolment]("service.enrolment.recorded")
	// OutsideEnrolmentCancelled is its report of a cancellation, whichever sources reported the enrolment.
	OutsideEnrolmentCancelled = define[OutsideEnrolment]("service.enrolment.cancelled")

	// CardEnrolmentChanged says that a card has entered or left the lanes that are mapped to [EnrolledState].
	CardEnrolmentChanged = define[CardEnrolment]("tracking.card_enrolment.changed")
	// CardEnrolmentsListed is the same for many cards, after a change of the CRM map or an upgrade.
	CardEnrolmentsListed = aboutNobody[CardEnrolments]("tracking.card_enrolments.listed")
	// OrderReplayed gives identity an order that only tracking had stored in full. Tracking's migration publishes it.
	OrderReplayed = define[ReplayedOrder]("tracking.order.replayed")
)

// Reais is the currency of prices, and the only one that counts as revenue.
const Reais = "BRL"

// EnrolmentSource is a way in which Cortex learns of an enrolment or a cancellation.
type EnrolmentSource string

// The sources.
const (
	// FromOrder is a checkout's or an outside service's order, or its refund.
	FromOrder EnrolmentSource = "order"
	// FromCRM is a card in a lane that is mapped to [EnrolledState].
	FromCRM EnrolmentSource = "crm"
	// FromOperator is a command, which a service account may also send.
	FromOperator    EnrolmentSource = "operator"
	FromSpreadsheet EnrolmentSource = "spreadsheet"
	FromService     EnrolmentSource = "service"
)

// PersonEnrolments is the whole state of a person's enrolments, oldest first. An absorbed person has none.
type PersonEnrolments struct {
	PersonID   uuid.UUID   `json:"person_id"`
	Version    int64       `json:"version"`
	Enrolments []Enrolment `json:"enrolments"`
}

// Subjects implements [Personal].
func (p PersonEnrolments) Subjects() []uuid.UUID { return []uuid.UUID{p.PersonID} }

// Enrolment is what one or more sources have reported.
type Enrolment struct {
	// ID is that of its first report, so it changes if an earlier one arrives or is merged in.
	ID uuid.UUID `json:"id"`
	// SubmissionID is the submission whose campaign gets the credit.
	SubmissionID uuid.UUID `json:"submission_id"`
	EnrolledAt   time.Time `json:"enrolled_at"`
	Product      string    `json:"product,omitempty"`
	// Cents are hundredths of the currency. Currency is empty if no source gave an amount.
	Cents      int64     `json:"cents,omitempty"`
	Currency   string    `json:"currency,omitempty"`
	ExternalID string    `json:"external_id,omitempty"`
	DiscountID uuid.UUID `json:"discount_id,omitzero"`
	// CancelledAt and CancelledBy are left out while it stands.
	CancelledAt time.Time       `json:"cancelled_at,omitzero"`
	CancelledBy EnrolmentSource `json:"cancelled_by,omitempty"`
	// Reports are in the order in which their sources made them.
	Reports []EnrolmentReport `json:"reports"`
}

// Stands reports whether the enrolment has not been cancelled.
func (e Enrolment) Stands() bool { return e.CancelledBy == "" }

// EnrolmentReport is one source's word for an enrolment.
type EnrolmentReport struct {
	ID     uuid.UUID       `json:"id"`
	Source EnrolmentSource `json:"source"`
	// System is the short name of the checkout, the CRM or the outside system, if there is one.
	System     string    `json:"system,omitempty"`
	ReportedAt time.Time `json:"reported_at"`
	// WithdrawnAt is when a card left its lane.
	WithdrawnAt time.Time `json:"withdrawn_at,omitzero"`
	// IsUndated marks a spreadsheet's row that had no date, whose enrolment may be of any age.
	IsUndated bool `json:"undated,omitempty"`
}

// ReportID returns the id of an [EnrolmentReport], given whatever identifies it to its source. The migration that made
// reports of stored orders computes the same in SQL.
func ReportID(source EnrolmentSource, key ...string) uuid.UUID {
	sum := sha256.Sum256([]byte(string(source) + "\n" + strings.Join(key, "\n")))
	return uuid.UUID(sum[:16])
}

// EnrolmentRequest asks for a person to be enrolled.
type EnrolmentRequest struct {
	Request

	PersonID   uuid.UUID `json:"person_id"`
	EnrolledAt time.Time `json:"enrolled_at"`
	Product    string    `json:"product,omitempty"`
	Cents      int64     `json:"cents,omitempty"`
	Currency   string    `json:"currency,omitempty"`
	DiscountID uuid.UUID `json:"discount_id,omitzero"`
	// System is whose id ExternalID is.
	System string `json:"system,omitempty"`
	// ExternalID is one text. It is sealed, because only identity can tell that it is not the person's document.
	ExternalID *SealedList `json:"external_id,omitempty"`
}

// Subjects implements [Personal].
func (r EnrolmentRequest) Subjects() []uuid.UUID { return []uuid.UUID{r.PersonID} }

// CancellationRequest asks for an enrolment to be cancelled. It need not say which if the person has only one.
type CancellationRequest struct {
	Request

	PersonID    uuid.UUID `json:"person_id"`
	EnrolmentID uuid.UUID `json:"enrolment_id,omitzero"`
}

// Subjects implements [Personal].
func (r CancellationRequest) Subjects() []uuid.UUID { return []uuid.UUID{r.PersonID} }

// OutsideEnrolment is an outside service's report of an enrolment, or of its cancellation.
type OutsideEnrolment struct {
	PersonID uuid.UUID `json:"person_id"`
	// At is when they enrolled, or cancelled. It is required, since it is what tells a repeat from a new report.
	At time.Time `json:"at"`
	// System is whose id ExternalID is. The default is the service's own name.
	System string `json:"system,omitempty"`
	// ExternalID is stored in clear, so it must not be a contact or a document.
	ExternalID string `json:"external_id,omitempty"`
	Product    string `json:"product,omitempty"`
	// Cents are hundredths of the currency, which is an ISO 4217 code.
	Cents    int64  `json:"cents,omitempty"`
	Currency string `json:"currency,omitempty"`
}

// Subjects implements [Personal].
func (o OutsideEnrolment) Subjects() []uuid.UUID { return []uuid.UUID{o.PersonID} }

// CardEnrolment is a card's last stay in the lanes that enrol. Identity keeps the highest version.
type CardEnrolment struct {
	CardRef

	SubmissionID uuid.UUID `json:"submission_id"`
	Version      int       `json:"version"`
	EnteredAt    time.Time `json:"entered_at"`
	// LeftAt is left out while the card is there.
	LeftAt time.Time `json:"left_at,omitzero"`
}

// Subjects implements [Personal].
func (c CardEnrolment) Subjects() []uuid.UUID { return []uuid.UUID{c.SubmissionID} }

// CardEnrolments is one batch of a pass over a tenant's cards. Its reader leaves the erased out.
type CardEnrolments struct {
	Cards []CardEnrolment `json:"cards"`
	// UpgradePart numbers, from 1, the batches of the pass that follows an upgrade. Retention waits for them all.
	UpgradePart int  `json:"upgrade_part,omitempty"`
	IsLast      bool `json:"last"`
}

// ReplayedOrder is an order, or its refund, as tracking stored it.
type ReplayedOrder struct {
	Order

	IsRefund bool `json:"refund"`
}
