package ingest

import (
	"cmp"
	"slices"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/tracking/sightings"
)

// rows is everything that one tenant's arrivals write.
type rows struct {
	leads       set[*lead]
	keys        []visitorKey
	sessions    set[*session]
	pseudonyms  set[pseudonym]
	events      []placed
	submissions []placed
	completions []placed
	moves       []placed
	inbox       []placed
	facts       []broker.Fact

	seen *sightings.Recorder
	now  time.Time
}

// placed is an event that has found its session.
type placed struct {
	*Event

	session *session
	channel facts.Channel
}

type pseudonym struct {
	lead        uuid.UUID
	tool, value string
}

// milestones are the types of event that are published, besides forms.
var milestones = map[string]broker.Type[facts.Milestone]{
	facts.DocReadEvent:  facts.DocRead,
	facts.PurchaseEvent: facts.BrowserPurchase,
}

func (r *rows) add(a *arrival) {
	// The browser's banner still remembers a grant that its person has withdrawn. Only a form grants it again.
	if slices.ContainsFunc(a.fresh, func(e *Event) bool { return e.Form != nil }) {
		a.lead.Withdrawn = nil
	}
	a.Consent = a.Consent.Without(a.lead.Withdrawn)

	r.addLead(a)
	for _, event := range a.fresh {
		a.lead.FirstSeenAt, a.lead.LastSeenAt = widen(a.lead.FirstSeenAt, a.lead.LastSeenAt, event.OccurredAt)
		row := placed{event, a.lead.sessionFor(&a.Visit, event), a.Channel}
		r.sessions.add(row.session)
		r.noteNames(a, row)
		if event.Form != nil && event.Form.Sealed != nil {
			r.inbox = append(r.inbox, row)
			a.lead.PersonID = uuid.Nil // in doubt until identity answers: the form may be somebody else's
		}
		if event.Form != nil && event.Form.Completes != uuid.Nil {
			r.addCompletion(a, row)
			continue
		}
		r.events = append(r.events, row)

		switch {
		case event.Form != nil:
			r.addSubmission(a, row)
		case milestones[event.Type] != "":
			milestone := row.milestone()
			milestone.PersonID, milestone.Sale = a.lead.PersonID, event.Sale
			r.facts = append(r.facts, milestones[event.Type].With(milestone))
		}
	}
}

// addLead records a birth, or a change of consent.
func (r *rows) addLead(a *arrival) {
	lead, subject := a.lead, facts.About(a.lead.ID, a.fresh[0].OccurredAt, a.Consent)
	// Only a page asks. What comes another way without an answer takes the lead's latest.
	asked, answeredAt := a.Channel == facts.Web || a.Consent != facts.NoConsent, a.answeredAt()

	switch isFirst := r.leads.add(lead); {
	case isFirst && !lead.stored:
		lead.BirthSource, lead.PropertyID, lead.Consent = a.Channel, a.PropertyID, a.Consent
		r.facts = append(r.facts, facts.LeadCreated.With(facts.NewLead{
			Subject:         subject,
			BirthSource:     a.Channel,
			PropertyID:      a.PropertyID,
			MatchingKeyHash: a.KeyHash,
			Robot:           a.Robot,
		}))
	case !asked:
		a.Consent = lead.Consent
	case a.Consent.Refuses(lead.Consent), !answeredAt.Before(lead.ConsentAt) && !a.Consent.SameAnswers(lead.Consent):
		subject.PersonID = lead.PersonID
		r.facts = append(
			r.facts,
			facts.ConsentChanged.With(facts.ConsentChange{Subject: subject, Previous: lead.Consent}),
		)
		lead.Consent = a.Consent
	}
	if asked && answeredAt.After(lead.ConsentAt) {
		lead.ConsentAt = answeredAt
	}
	lead.Human = lead.Human || !a.Robot
}

// answeredAt orders a browser's answers by its own clock, which may be up to a day off.
// The corrected times would let a request that was slow on its way pass for a later answer.
func (a *arrival) answeredAt() (latest time.Time) {
	for _, event := range a.fresh {
		at := event.OccurredAt
		if event.ClaimedAt.Sub(at).Abs() < 24*time.Hour {
			at = event.ClaimedAt
		}
		_, latest = widen(at, latest, at)
	}
	return latest
}

func (r *rows) addSubmission(a *arrival, row placed) {
	r.submissions = append(r.submissions, row)
	a.lead.HasSubmission = true
	milestone := row.milestone()
	milestone.SubmissionID, milestone.Fields = row.ID, row.Form.Business
	r.facts = append(r.facts, facts.FormSubmit.With(milestone))
}

// submittedAt believes an old date from a server, such as an import's, though its event is dated within the partitions.
func (p placed) submittedAt() time.Time {
	if p.channel != facts.Web && p.ClaimedAt.Unix() > 0 && p.ClaimedAt.Before(p.OccurredAt) {
		return p.ClaimedAt
	}
	return p.OccurredAt
}

func (p placed) milestone() facts.Milestone {
	return facts.Milestone{
		Subject: facts.About(p.session.LeadID, p.OccurredAt, p.consent()), EventID: p.ID, SessionID: p.session.ID,
		PropertyID: p.session.PropertyID, URL: p.Page.URL, SourceRef: p.SourceRef, Campaign: p.session.Campaign,
	}
}

func (r *rows) noteNames(a *arrival, row placed) {
	from := a.sender(a.lead.ID, row.Page.URL)
	if a.KeyID != uuid.Nil {
		r.seen.KeyUse(from, a.KeyID, r.now)
	}
	for name := range row.Page.Params {
		r.seen.Name(from, sightings.Param, name, row.OccurredAt)
	}
	if row.Form == nil {
		return
	}
	for key := range row.Form.Business {
		r.seen.Name(from, sightings.BusinessKey, key, row.OccurredAt)
	}
	r.noteRefusals(&a.Visit, a.lead.ID, row.Event)
}

// sender says whose erasure must remove a sighting. The lead is zero if the visit stored no event.
func (v *Visit) sender(lead uuid.UUID, page string) sightings.Sender {
	browser := cmp.Or(lead, sightings.KeyContributor(v.KeyHash), v.CookieLead)
	return sightings.Sender{Tenant: v.Tenant, Browser: browser, Page: page}
}

// noteCauses feeds the install check. A sender's retry of an erased form must not bring its page back.
func (r *rows) noteCauses(visit *Visit, receipt *Receipt) {
	if receipt.Erased || receipt.isPaired { // A paired report is noted when it completes its submission.
		return
	}
	for _, cause := range visit.Refusals {
		r.seen.Cause(visit.sender(receipt.LeadID, visit.RefusedOn), visit.PropertyID, cause, r.now)
	}
}

// noteRefusals feeds the discovery queue with the fields that an operator could catalogue or map.
func (r *rows) noteRefusals(visit *Visit, lead uuid.UUID, form *Event) {
	for _, refusal := range form.Form.Refused {
		if refusal.NeedsPlace() {
			r.seen.Refusal(visit.sender(lead, form.Page.URL), visit.PropertyID, refusal, r.now)
		}
	}
}

// set keeps each item once, in the order in which they came.
type set[T comparable] struct {
	items []T
	has   map[T]bool
}

func (s *set[T]) add(item T) (isNew bool) {
	if s.has[item] {
		return false
	}
	if s.has == nil {
		s.has = map[T]bool{}
	}
	s.items, s.has[item] = append(s.items, item), true
	return true
}
