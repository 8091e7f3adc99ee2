package connector

import (
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/shared/pii"
)

// Submission is what a CRM is told of a form, a message, an order's buyer or an imported row.
type Submission struct {
	// Reference is the delivery's id, which is the same on every attempt. The CRM gives it back with its card.
	Reference uuid.UUID
	At        time.Time
	// IsTest marks a message that is about nobody. The fields below are then empty.
	IsTest bool

	Channel facts.Channel
	URL     string
	Fields  map[string]string
	// Campaign is the one that has the credit: see [Credit.Campaign].
	Campaign facts.Campaign
	Credit   Credit

	// Pseudonym is what this CRM, and no other destination, knows the person by.
	Pseudonym string
	// Known has this submission's own Reference too.
	Known Known
	// PersonURL opens the person's page for an operator who is signed in. It holds only the Reference.
	PersonURL string
	Person    PersonData
	Guardian  Guardian
	Consent   facts.Consent

	State facts.LeadState
	// Pipeline and Lane say where the card belongs. Each is nil if the tenant's map has none for it.
	Pipeline *facts.Pipeline
	Lane     *facts.Lane
}

// Credit is where a person first and last came from, up to a submission, as the reports have it.
type Credit struct {
	First Touch `json:"first"`
	Last  Touch `json:"last"`
}

// Touch is a campaign, under the names that the reports give it.
type Touch struct {
	facts.Campaign

	// Channel is such as "paid_search" or "direct".
	Channel string `json:"channel"`
}

// Campaign returns the last touch. A submission's own UTMs are that touch, and keep their spelling, since a CRM's rules
// may depend on it.
func (c Credit) Campaign(own facts.Campaign) facts.Campaign {
	if own.Source != "" || own.Medium != "" || own.Name != "" || c.Last.Campaign == (facts.Campaign{}) {
		return own
	}
	return c.Last.Campaign
}

// PersonData is the data that is surely the person's. The best value of each list is first.
type PersonData struct {
	Name      pii.Text
	Emails    []pii.Text
	Phones    []pii.Text
	CPF       pii.Text
	BirthDate pii.Text
	// WhatsAppID and WhatsAppUsername reach somebody who hides their phone.
	WhatsAppID, WhatsAppUsername pii.Text
	// Outdated has the values that a CRM should no longer show: contacts that have passed to somebody else, and the
	// names other than Name. They are for recognising what the CRM has, and must never be sent.
	Outdated []pii.Text
	// IsSocialName is set if Name is a social name, which must replace any other.
	IsSocialName bool
}

// Guardian is how to reach whoever is responsible for the person. Its lists are empty if nobody is known.
type Guardian struct {
	Names  []pii.Text
	Emails []pii.Text
	Phones []pii.Text
}
