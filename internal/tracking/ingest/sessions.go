package ingest

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/words"
	"cortex/internal/shared/campaign"
	"cortex/internal/tracking/scrub"
)

// idleLimit is the longest pause within a session.
const idleLimit = 30 * time.Minute

// session is a run of one lead's events with one property, one campaign and one consent.
type session struct {
	ID         uuid.UUID
	LeadID     uuid.UUID
	PropertyID uuid.UUID
	KeyID      uuid.UUID
	Robot      bool
	StartedAt  time.Time
	LastSeenAt time.Time
	Consent    facts.Consent
	Campaign   facts.Campaign
	Params     map[string]string
	// VisitID is the session's own id, or that of the one whose visit it continues under another consent.
	VisitID uuid.UUID
	// Referrer is the host of the first other site that one of its pages was opened from.
	Referrer string
	// HasForms is true if this transaction has an event about a form for it.
	HasForms bool
	// HasNewReferrer is true if this transaction has given it its referrer.
	HasNewReferrer bool
}

// mayBeVisit is false for a robot's session, and for one that came with no key, such as an imported row's.
func (s *session) mayBeVisit() bool { return !s.Robot && s.KeyID != uuid.Nil }

// sessionFor returns the session that the event belongs to, extended to hold it.
// That is the one in progress when it occurred, unless something has ended it.
func (l *lead) sessionFor(payload *Payload, event *Event) *session {
	next := sort.Search(len(l.sessions), func(i int) bool { return l.sessions[i].StartedAt.After(event.OccurredAt) })
	var previous, following *session
	if next > 0 {
		previous = l.sessions[next-1]
	}
	if next < len(l.sessions) {
		following = l.sessions[next]
	}

	var chosen *session
	switch {
	case previous != nil && previous.admits(payload, event):
		chosen = previous
	case following != nil && following.admits(payload, event):
		chosen = following // Requests overtake each other, so an event may arrive after those that followed it.
	default:
		chosen = l.newSession(payload, event, previous)
		chosen.VisitID = cmp.Or(previous.visitFor(payload, event), following.visitFor(payload, event), chosen.ID)
		l.sessions = slices.Insert(l.sessions, next, chosen)
	}
	chosen.extend(event)
	return chosen
}

// newSession starts a session with the event's campaign. The previous session is nil if there is none.
func (l *lead) newSession(payload *Payload, event *Event, previous *session) *session {
	started := &session{
		ID:         ids.New(),
		LeadID:     l.ID,
		PropertyID: payload.PropertyID,
		KeyID:      payload.KeyID,
		Robot:      payload.Robot,
		StartedAt:  event.OccurredAt,
		LastSeenAt: event.OccurredAt,
		Consent:    payload.Consent,
		Campaign:   event.Page.Campaign,
		Params:     map[string]string{},
	}
	// Answering the banner starts a session, but the visitor still came from the previous one's campaign.
	if previous != nil && previous.isActiveAt(event.OccurredAt) && !previous.changesCampaign(payload, event.Page) {
		started.Campaign = previous.Campaign
		started.Params = maps.Clone(previous.Params)
		started.Referrer = previous.Referrer
	}
	return started
}

// admits reports whether the event continues the session.
func (s *session) admits(payload *Payload, event *Event) bool {
	return s.Consent.SameAnswers(payload.Consent) && s.isSameVisit(payload, event)
}

// visitFor returns the id of the session's visit if the event belongs to that, or else zero. The session may be nil.
func (s *session) visitFor(payload *Payload, event *Event) uuid.UUID {
	if s == nil || !s.isSameVisit(payload, event) {
		return uuid.Nil
	}
	return s.VisitID
}

// isSameVisit reports whether the event would continue the session, but for its consent.
func (s *session) isSameVisit(payload *Payload, event *Event) bool {
	// A webhook has a key of its own, but reports on the page's session.
	isSameSender := (s.KeyID == payload.KeyID && s.Robot == payload.Robot) || payload.Channel == facts.Webhook
	return isSameSender &&
		s.isActiveAt(event.OccurredAt) &&
		s.PropertyID == payload.PropertyID &&
		!s.changesCampaign(payload, event.Page)
}

// isActiveAt reports whether an instant is within [idleLimit] of the session.
func (s *session) isActiveAt(at time.Time) bool {
	return at.Sub(s.LastSeenAt) <= idleLimit && s.StartedAt.Sub(at) <= idleLimit
}

// changesCampaign reports whether the page has another ad click or another campaign than the session.
// A page with neither is ordinary navigation.
func (s *session) changesCampaign(payload *Payload, page scrub.Page) bool {
	for name, value := range page.Params {
		if campaign.IsClickID(name) && s.Params[name] != value {
			return true
		}
	}
	given := page.Campaign
	if payload.Channel == facts.Webhook {
		// A form's hidden fields carry only some of the six UTMs, so the missing ones are no change.
		given = fillCampaign(given, s.Campaign)
	}
	return given != (facts.Campaign{}) && given != s.Campaign
}

// fillCampaign takes each part that is missing from the defaults.
func fillCampaign(given, defaults facts.Campaign) facts.Campaign {
	return facts.Campaign{
		Source:  cmp.Or(given.Source, defaults.Source),
		Medium:  cmp.Or(given.Medium, defaults.Medium),
		Name:    cmp.Or(given.Name, defaults.Name),
		Term:    cmp.Or(given.Term, defaults.Term),
		Content: cmp.Or(given.Content, defaults.Content),
		ID:      cmp.Or(given.ID, defaults.ID),
	}
}

// extend adds an event to the session. Each parameter keeps its first value.
func (s *session) extend(event *Event) {
	if slices.Contains(facts.FormEvents, event.Type) {
		s.HasForms = true
	}
	s.StartedAt, s.LastSeenAt = widen(s.StartedAt, s.LastSeenAt, event.OccurredAt)
	if s.Referrer == "" && hostOf(event.Referrer) != hostOf(event.Page.URL) {
		s.Referrer = words.Truncate(hostOf(event.Referrer), scrub.MaxUTMLength)
		s.HasNewReferrer = s.Referrer != ""
	}
	if len(event.Page.Params) == 0 {
		return // Most events have none, and sorting would allocate.
	}
	for _, name := range slices.Sorted(maps.Keys(event.Page.Params)) {
		_, has := s.Params[name]
		if !has && len(s.Params) < scrub.MaxParams {
			s.Params[name] = event.Page.Params[name]
		}
	}
}

// hostOf takes an address that has been scrubbed, or "".
func hostOf(address string) string {
	_, rest, _ := strings.Cut(address, "://")
	host, _, _ := strings.Cut(rest, "/")
	return host
}

// widen stretches a period, which may be empty, to hold an instant.
func widen(first, last, at time.Time) (newFirst, newLast time.Time) {
	if first.IsZero() || at.Before(first) {
		first = at
	}
	if at.After(last) {
		last = at
	}
	return first, last
}
