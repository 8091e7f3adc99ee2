package ingest

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"cortex/internal/facts"
	"cortex/internal/platform/ids"
	"cortex/internal/shared/campaign"
	"cortex/internal/tracking/scrub"
)

// idleLimit ends a session.
const idleLimit = 30 * time.Minute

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
	// HasForms is true if this transaction has an event about a form for it.
	HasForms bool
}

// sessionFor returns the session that the event belongs to, extended to hold it.
// That is the one in progress when it occurred, unless something has ended it.
func (l *lead) sessionFor(visit *Visit, event *Event) *session {
	at := event.OccurredAt
	next, _ := slices.BinarySearchFunc(l.sessions, at, func(s *session, at time.Time) int {
		if s.StartedAt.After(at) {
			return 1
		}
		return -1
	})
	// Requests overtake each other, so an event may also open the session that follows it.
	for _, s := range l.sessions[max(next-1, 0):min(next+1, len(l.sessions))] {
		if s.admits(visit, event) {
			s.extend(event)
			return s
		}
	}

	started := &session{
		ID:         ids.New(),
		LeadID:     l.ID,
		PropertyID: visit.PropertyID,
		KeyID:      visit.KeyID,
		Robot:      visit.Robot,
		StartedAt:  at,
		LastSeenAt: at,
		Consent:    visit.Consent,
		Campaign:   event.Page.Campaign,
		Params:     map[string]string{},
	}
	// Answering the banner starts a session, but the visitor still came from that campaign.
	if next > 0 && at.Sub(l.sessions[next-1].LastSeenAt) <= idleLimit &&
		!l.sessions[next-1].changesCampaign(visit, event.Page) {
		started.Campaign, started.Params = l.sessions[next-1].Campaign, maps.Clone(l.sessions[next-1].Params)
	}
	started.extend(event)
	l.sessions = slices.Insert(l.sessions, next, started)
	return started
}

func (s *session) admits(visit *Visit, event *Event) bool {
	return event.OccurredAt.Sub(s.LastSeenAt) <= idleLimit && s.StartedAt.Sub(event.OccurredAt) <= idleLimit &&
		s.PropertyID == visit.PropertyID &&
		(s.KeyID == visit.KeyID && s.Robot == visit.Robot || visit.Channel == facts.Webhook) && // which reports on the page's visit
		s.Consent.SameAnswers(visit.Consent) && !s.changesCampaign(visit, event.Page)
}

// changesCampaign is false for a page with no campaign, which is ordinary navigation.
func (s *session) changesCampaign(visit *Visit, page scrub.Page) bool {
	for name, value := range page.Params {
		if campaign.IsClickID(name) && s.Params[name] != value {
			return true
		}
	}
	given, known := page.Campaign, s.Campaign
	if visit.Channel == facts.Webhook { // a form's hidden fields carry only some of the six
		given = facts.Campaign{
			Source: cmp.Or(
				given.Source,
				known.Source,
			),
			Medium: cmp.Or(given.Medium, known.Medium),
			Name:   cmp.Or(given.Name, known.Name),
			Term: cmp.Or(
				given.Term,
				known.Term,
			),
			Content: cmp.Or(given.Content, known.Content),
			ID:      cmp.Or(given.ID, known.ID),
		}
	}
	return given != facts.Campaign{} && given != known
}

func (s *session) extend(event *Event) {
	s.HasForms = s.HasForms || slices.Contains(facts.FormEvents, event.Type)
	s.StartedAt, s.LastSeenAt = widen(s.StartedAt, s.LastSeenAt, event.OccurredAt)
	if len(event.Page.Params) == 0 {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(event.Page.Params)) {
		if _, has := s.Params[name]; !has && len(s.Params) < scrub.MaxParams {
			s.Params[name] = event.Page.Params[name]
		}
	}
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

// queueSessions loads the latest sessions of the leads, which must be locked by
// then. A few are enough: a late event seldom belongs further back, and then it
// starts a session of its own.
func queueSessions(batch *pgx.Batch, cookies []pgID, keys [][]byte, leads map[uuid.UUID]*lead) {
	var s session
	batch.Queue(`
		SELECT s.id, s.lead_id, s.property_id, s.ingest_key_id, s.is_robot, s.started_at, s.last_seen_at,
			s.consent_state, s.consent_ads, s.consent_source,
			s.utm_source, s.utm_medium, s.utm_campaign, s.utm_term, s.utm_content, s.utm_id, s.acquisition_params
		FROM (SELECT DISTINCT id FROM (`+namedLeads+`) named) l,
			LATERAL (SELECT * FROM sessions WHERE lead_id = l.id ORDER BY started_at DESC, id DESC LIMIT 3) s
		ORDER BY s.started_at, s.id`, cookies, keys,
	).Query(eachRow([]any{
		(*pgID)(
			&s.ID,
		),
		(*pgID)(&s.LeadID),
		(*pgID)(&s.PropertyID),
		(*pgID)(&s.KeyID),
		&s.Robot,
		&s.StartedAt,
		&s.LastSeenAt,
		&s.Consent.Analytics,
		&s.Consent.Ads,
		&s.Consent.Source,
		&s.Campaign.Source,
		&s.Campaign.Medium,
		&s.Campaign.Name,
		&s.Campaign.Term,
		&s.Campaign.Content,
		&s.Campaign.ID,
		&s.Params,
	}, func() {
		if owner := leads[s.LeadID]; owner != nil {
			owner.sessions = append(owner.sessions, new(s))
		}
		s.Params = nil // or the next row would be decoded into the same map
	}))
}
