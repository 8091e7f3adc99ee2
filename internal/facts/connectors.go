package facts

import (
	"cmp"
	"time"

	"github.com/google/uuid"

	"cortex/internal/platform/broker"
)

// The facts of whatever speaks to the outside for Cortex.
var (
	// ContactReceived says that somebody got in touch other than through a page. It goes on [ContactsExchange] alone.
	ContactReceived = define[Contact]("connectors.contact.received")
	// ContactImported is the same for a row of a file. It has a queue of its own, so that live contacts never wait
	// behind it.
	ContactImported = define[Contact]("connectors.contact.imported")
	// CardCreated says that a lead has a card in a CRM.
	CardCreated = define[Card]("crm.card.created")
	// CardMoved says what stage a card is in after any edit, which need not be a new one.
	CardMoved = define[Move]("crm.card.moved")
	// OrderApproved says that somebody has paid for a course, and so is enrolled.
	OrderApproved = define[Order]("order.purchase.approved")
	// OrderRefunded says that the money went back, which cancels the order's enrolment.
	OrderRefunded = define[Order]("order.purchase.refunded")
)

// Confirmed says that a service has applied one of the facts above. The connectors
// keep each in their inbox, and send it again, until all of its readers have said so.
func Confirmed(reader string) broker.Type[Confirmation] {
	return aboutNobody[Confirmation](reader + ".fact.confirmed")
}

// Confirmation is the answer of a reader that has nothing else to say: it has applied a fact.
type Confirmation struct {
	FactID uuid.UUID `json:"fact_id"`
}

// Contact is somebody who arrived other than through a page. It becomes a lead and a submission.
type Contact struct {
	// SubmissionID is minted by the publisher, and is the same when it publishes again.
	SubmissionID uuid.UUID `json:"submission_id"`
	// ReportID tells apart the reports of a submission that may have several, such as a row that is
	// imported under two mappings. Whichever comes first makes the submission, and the others add to it.
	ReportID uuid.UUID `json:"report_id,omitzero"`
	// ImportID is the import that a row is from, or the backfill that found an ad platform's old lead. They take
	// turns, so a small one does not wait behind a large one.
	ImportID uuid.UUID `json:"import_id,omitzero"`
	Channel  Channel   `json:"channel"`
	// KeyHash is a keyed hash of who it is on that channel, such as a phone. Equal hashes are one lead.
	KeyHash    []byte            `json:"key_hash,omitempty"`
	OccurredAt time.Time         `json:"occurred_at"`
	SourceRef  string            `json:"source_ref,omitempty"`
	Consent    Consent           `json:"consent"`
	Fields     map[string]string `json:"fields,omitempty"`
	Campaign   Campaign          `json:"campaign,omitzero"`
	Params     map[string]string `json:"params,omitempty"`
	// Sealed is sealed for the submission. It is empty for an ad platform's form that had no personal data.
	Sealed Sealed `json:"sealed"`
}

// Subjects implements [Personal].
func (c Contact) Subjects() []uuid.UUID { return []uuid.UUID{c.SubmissionID} }

// CardRef names a card in an outside system.
type CardRef struct {
	// System is the CRM's short name, for people to read.
	System string `json:"system"`
	// Namespace says whose card numbers these are. Each connector has its own, which never
	// changes. A publisher that leaves it out has its system for a namespace.
	Namespace string `json:"namespace,omitempty"`
	// Card is the CRM's id for the card.
	Card string `json:"card"`
}

// NamespaceOrSystem is what, with its number, identifies the card.
func (c CardRef) NamespaceOrSystem() string { return cmp.Or(c.Namespace, c.System) }

// Tombstone is the id that stands for the card once it has been erased.
func (c CardRef) Tombstone() uuid.UUID {
	return uuid.NewSHA1(uuid.NameSpaceURL, []byte(c.NamespaceOrSystem()+"\x00"+c.Card))
}

// Card ties a card to the lead that it was made for, and to the submission if there was one.
type Card struct {
	CardRef

	LeadID       uuid.UUID `json:"lead_id"`
	SubmissionID uuid.UUID `json:"submission_id,omitzero"`
	PersonID     uuid.UUID `json:"person_id,omitzero"`
	// Stage is where the card began, if that is known.
	Stage string `json:"stage,omitempty"`
}

// Subjects implements [Personal].
func (c Card) Subjects() []uuid.UUID {
	return []uuid.UUID{cmp.Or(c.SubmissionID, c.LeadID, c.PersonID), c.Tombstone()}
}

// Move is a card's stage after an edit. Its id and time are from its publisher, since a CRM gives neither.
type Move struct {
	CardRef

	MoveID  uuid.UUID `json:"move_id"`
	MovedAt time.Time `json:"moved_at"`
	// Stage is the CRM's own word.
	Stage string `json:"stage"`
}

// Subjects implements [Personal].
func (m Move) Subjects() []uuid.UUID { return []uuid.UUID{m.Tombstone()} }

// Sale is what was bought.
type Sale struct {
	// OrderID is the seller's own id for the order.
	OrderID string `json:"order_id"`
	Product string `json:"product,omitempty"`
	// Cents are hundredths of the currency, which is an ISO 4217 code.
	Cents    int64  `json:"cents,omitempty"`
	Currency string `json:"currency,omitempty"`
}

// Order names its buyer by the submission that the checkout's data became, or else by their person.
type Order struct {
	Sale

	// System is whose order ids these are. For an outside service, the default is its own name.
	System       string    `json:"system,omitempty"`
	SubmissionID uuid.UUID `json:"submission_id,omitzero"`
	PersonID     uuid.UUID `json:"person_id,omitzero"`
	// At is when it was approved, or refunded. The default is the event's time.
	At time.Time `json:"at,omitzero"`
}

// Subjects implements [Personal].
func (o Order) Subjects() []uuid.UUID { return []uuid.UUID{cmp.Or(o.SubmissionID, o.PersonID)} }
