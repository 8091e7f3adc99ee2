package ingest

import (
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
)

// writeSet is everything that one tenant's visits write in a transaction. insert.go turns it into statements.
type writeSet struct {
	leads       orderedSet[*lead]
	keys        []visitorKey
	sessions    orderedSet[*session]
	pseudonyms  orderedSet[pseudonym]
	events      []sessionEvent
	submissions []sessionEvent
	// completions are second reports of submissions. Those in moves also give the submission another lead.
	completions []sessionEvent
	moves       []sessionEvent
	// inbox holds the forms that have sealed personal data for identity.
	inbox []sessionEvent
	facts []broker.Fact

	sightings sightingWriter
}

// freshVisit is a visit with at least one event that is not a repeat.
type freshVisit struct {
	// Visit is a copy, since it is changed here and a failed batch is tried again.
	Visit

	// newEvents are in the order in which they occurred.
	newEvents []*Event
	lead      *lead
	// firstLead is that of the submission that the visit's form completes, or nil.
	firstLead *lead
	receipt   *Receipt
}

// sessionEvent is an event and the session that it belongs to.
type sessionEvent struct {
	*Event

	session *session
	channel facts.Channel
}

// milestoneFacts are the types of event that are published, besides forms.
var milestoneFacts = map[string]broker.Type[facts.Milestone]{
	facts.DocReadEvent:  facts.DocRead,
	facts.PurchaseEvent: facts.BrowserPurchase,
}

func (w *writeSet) addVisit(visit *freshVisit) {
	// The browser's banner still remembers a grant that its person has withdrawn. Only a form grants it again.
	if visit.hasForm() {
		visit.lead.Withdrawn = nil
	}
	visit.Consent = visit.Consent.Without(visit.lead.Withdrawn)

	w.addLead(visit)
	for _, event := range visit.newEvents {
		w.addEvent(visit, event)
	}
}

// addLead publishes a new lead, or a change of an existing one's consent.
func (w *writeSet) addLead(visit *freshVisit) {
	lead := visit.lead
	subject := facts.About(lead.ID, visit.newEvents[0].OccurredAt, visit.Consent)
	// Only a page asks for consent. A visit that comes another way may have no answer to give.
	hasAnswer := visit.Channel == facts.Web || visit.Consent != facts.NoConsent
	answeredAt := answeredAt(visit.newEvents)

	isFirstVisitOfBatch := w.leads.add(lead)
	switch {
	case isFirstVisitOfBatch && !lead.wasStored:
		lead.BirthSource = visit.Channel
		lead.PropertyID = visit.PropertyID
		lead.Consent = visit.Consent
		w.facts = append(w.facts, facts.LeadCreated.With(facts.NewLead{
			Subject:         subject,
			BirthSource:     visit.Channel,
			PropertyID:      visit.PropertyID,
			MatchingKeyHash: visit.KeyHash,
			Robot:           visit.Robot,
		}))
	case !hasAnswer:
		visit.Consent = lead.Consent
	case lead.consentIsReplacedBy(visit.Consent, answeredAt):
		subject.PersonID = lead.PersonID
		change := facts.ConsentChange{Subject: subject, Previous: lead.Consent}
		w.facts = append(w.facts, facts.ConsentChanged.With(change))
		lead.Consent = visit.Consent
	}

	if hasAnswer && answeredAt.After(lead.ConsentAt) {
		lead.ConsentAt = answeredAt
	}
	if !visit.Robot {
		lead.Human = true
	}
}

func (w *writeSet) addEvent(visit *freshVisit, event *Event) {
	lead := visit.lead
	lead.FirstSeenAt, lead.LastSeenAt = widen(lead.FirstSeenAt, lead.LastSeenAt, event.OccurredAt)
	row := sessionEvent{Event: event, session: lead.sessionFor(&visit.Visit, event), channel: visit.Channel}
	w.sessions.add(row.session)
	w.sightings.addEvent(visit, event)

	if event.Form != nil {
		w.addForm(visit, row)
		return
	}
	w.events = append(w.events, row)
	if factType, isMilestone := milestoneFacts[event.Type]; isMilestone {
		milestone := row.milestone()
		milestone.PersonID = lead.PersonID
		milestone.Sale = event.Sale
		w.facts = append(w.facts, factType.With(milestone))
	}
}

func (w *writeSet) addForm(visit *freshVisit, row sessionEvent) {
	if row.Form.Sealed != nil {
		w.inbox = append(w.inbox, row)
		// The form may be somebody else's, so the lead's facts name no person until identity has answered.
		visit.lead.PersonID = uuid.Nil
	}
	if row.Form.Completes != uuid.Nil {
		w.addCompletion(visit, row)
		return
	}

	w.events = append(w.events, row)
	w.submissions = append(w.submissions, row)
	visit.lead.HasSubmission = true

	milestone := row.milestone()
	milestone.SubmissionID = row.ID
	milestone.Fields = row.Form.Business
	w.facts = append(w.facts, facts.FormSubmit.With(milestone))
}

// submittedAt trusts an old date from a server, such as an import's, though its event is dated within the partitions.
func (e sessionEvent) submittedAt() time.Time {
	if e.channel != facts.Web && e.ClaimedAt.Unix() > 0 && e.ClaimedAt.Before(e.OccurredAt) {
		return e.ClaimedAt
	}
	return e.OccurredAt
}

func (e sessionEvent) milestone() facts.Milestone {
	return facts.Milestone{
		Subject:    facts.About(e.session.LeadID, e.OccurredAt, e.consent()),
		EventID:    e.ID,
		SessionID:  e.session.ID,
		PropertyID: e.session.PropertyID,
		URL:        e.Page.URL,
		SourceRef:  e.SourceRef,
		Campaign:   e.session.Campaign,
	}
}

// orderedSet keeps each item once, in the order in which they came.
type orderedSet[T comparable] struct {
	items []T
	has   map[T]bool
}

func (s *orderedSet[T]) add(item T) (isNew bool) {
	if s.has[item] {
		return false
	}
	if s.has == nil {
		s.has = map[T]bool{}
	}
	s.has[item] = true
	s.items = append(s.items, item)
	return true
}
