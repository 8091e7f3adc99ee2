// Package model holds the types of tracking's subgraph. Those written here are
// the ones with fields that load on demand.
package model

import (
	"encoding/json"
	"time"

	"github.com/google/uuid"

	"cortex/internal/platform/graph"
	"cortex/internal/platform/page"
	"cortex/internal/tracking/journey"
)

// Lead is a browser.
type Lead struct {
	graph.Sibling

	SharingState SharingState
	BirthSource  Channel
	Robot        bool
	Consent      *Consent
	Person       *Person
	Property     *DigitalProperty
	FirstSeenAt  time.Time
	LastSeenAt   time.Time
}

// Person is tracking's part of a person.
type Person struct{ graph.Sibling }

// Event is one thing that a browser did.
type Event struct {
	ID         uuid.UUID
	Type       string
	OccurredAt time.Time
	URL        *string
	Referrer   *string
	SourceRef  *string
	Metadata   json.RawMessage
	Redactions int
	SessionRef graph.Sibling
}

// Session is a visit.
type Session struct {
	graph.Sibling

	VisitID    uuid.UUID
	StartedAt  time.Time
	LastSeenAt time.Time
	LeadRef    graph.Sibling
	Property   *DigitalProperty
	Robot      bool
	Campaign   *Campaign
	Params     []*Pair
	Consent    *Consent
}

// Submission is a form that was sent.
type Submission struct {
	graph.Sibling

	SessionRef  graph.Sibling
	SubmittedAt time.Time
	Processed   bool
	LeadRef     graph.Sibling
	Person      *Person
	Property    *DigitalProperty
	URL         *string
	SourceRef   *string
	Campaign    *Campaign
	Consent     *Consent
	Fields      []*Pair
}

// The connections.
type (
	LeadConnection       page.Page[*Lead]
	EventConnection      page.Page[*Event]
	SessionConnection    page.Page[*Session]
	SubmissionConnection page.Page[*Submission]
)

// PersonConnection is a page of people. They are counted only if that is asked for.
type PersonConnection struct {
	Nodes       []*Person
	Submissions []*Submission
	PageInfo    page.Info
	Count       func() (journey.Count, error)
}

// TotalCount is how many people are on all the pages.
func (c *PersonConnection) TotalCount() (int, error) {
	count, err := c.Count()
	return count.People, err
}

// TotalCountIsExact is false if the count stopped at its limit.
func (c *PersonConnection) TotalCountIsExact() (bool, error) {
	count, err := c.Count()
	return count.IsExact, err
}

// FilterChoices has only fields that load on demand.
type FilterChoices struct{}

// DigitalProperty is tracking's part of a property.
type DigitalProperty struct{ graph.Sibling }

// Tracking's part of what is asked about a person, by their id.
type (
	ErasurePreview struct{ graph.Sibling }
	SubjectAccess  struct{ graph.Sibling }
)
