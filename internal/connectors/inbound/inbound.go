// Package inbound is what vendors read their webhooks and polls into, and what they share in doing so.
// Begin with [Notice]. The package stores nothing: package notices does that.
package inbound

import (
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/shared/pii"
)

// Kind is what a notice reports.
type Kind string

// The kinds.
const (
	// Message says that somebody wrote on WhatsApp.
	Message Kind = "message"
	// NumberChanged says that a sender has another phone, and so another id. Its Person has the former id first.
	NumberChanged Kind = "number_changed"
	// Approval and Refund are about an order at a checkout.
	Approval Kind = "approval"
	Refund   Kind = "refund"
	// CardCreated and CardMoved are about a card in a CRM. A move shows only once its card has been created.
	CardCreated Kind = "card_created"
	CardMoved   Kind = "card_moved"
	// CardFound is about a card that was not made from a submission. It goes to the person of its Parent, if that is
	// known. Otherwise it becomes a lead if the notice has a Person, and is ignored if not. It may be repeated.
	CardFound Kind = "card_found"
	// AdLead is a form that was filled in on an ad platform.
	AdLead Kind = "ad_lead"
	// AdLeadNamed has only such a lead's id, and the vendor's LeadForms.Fetch reads the rest.
	AdLeadNamed Kind = "ad_lead_named"
	// AdLeadElsewhere says that a lead was of another account than the connector's, which may be set up wrongly.
	AdLeadElsewhere Kind = "ad_lead_elsewhere"
	// Changed says only that the account should be polled now.
	Changed Kind = "changed"
)

// Notice is one thing that happened in an outside system, in words that do not depend on the vendor.
type Notice struct {
	Kind Kind
	// At is by the sender's clock. It is zero if the sender gave no time.
	At     time.Time
	Person []pii.Field
	// Campaign and Params say which ad or link brought the person, where the sender knows.
	Campaign facts.Campaign
	Params   map[string]string
	// Fields are the business fields of a card that was found.
	Fields map[string]string

	// Sale is set for an order. Its OrderID is the same in an approval, its repeats and its refund.
	Sale facts.Sale
	// Card is set for a card.
	Card Card
	// Lead is set for an ad platform's lead.
	Lead Lead
}

// Card is a CRM's report about one of its cards.
type Card struct {
	// ReportID is required of a creation or a move.
	// It is the same each time that the CRM repeats this report, and differs from that of every
	// other report, of any card. If the CRM gives none, make one of the card, the stage and the time of the change.
	ReportID string
	// System is the CRM's short name, for people to read.
	System string
	// ID and Stage are in the CRM's own words.
	ID    string
	Stage string
	// Reference is that of the submission from which a new card was made.
	Reference uuid.UUID
	// Parent is the card that this one continues, as a deal continues a lead.
	Parent string
	// Contact is the CRM's record of the card's person, if it keeps one apart. No card has the same id.
	Contact string
}

// Person returns the values that are not blank, in the order of [pii.StoredKinds].
func Person(values map[pii.Kind]string) []pii.Field {
	var fields []pii.Field
	for _, kind := range pii.StoredKinds {
		if values[kind] != "" {
			fields = append(fields, pii.Field{Kind: kind, Value: pii.Text(values[kind])})
		}
	}
	return fields
}
