package tracking

import (
	"cmp"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/graph"
	"cortex/internal/tracking/journey"
	"cortex/subgraphs/tracking/model"
)

// presenter turns the rows of one read into the graph's objects, which are then
// siblings: whatever is asked of them next is loaded for all at once.
type presenter struct{ leads, people, sessions, submissions, properties graph.Siblings }

func (p *presenter) lead(l journey.Lead) *model.Lead {
	return &model.Lead{
		Sibling:      p.leads.Add(l.ID),
		SharingState: graph.Enum[model.SharingState](l.SharingState),
		BirthSource:  graph.Enum[model.Channel](l.BirthSource),
		Robot:        l.IsRobot,
		Consent:      presentConsent(l.Consent),
		Person:       p.person(l.PersonID),
		Property:     p.property(l.PropertyID),
		FirstSeenAt:  l.FirstSeenAt,
		LastSeenAt:   l.LastSeenAt,
	}
}

func (p *presenter) person(id uuid.UUID) *model.Person {
	if id == uuid.Nil {
		return nil
	}
	return &model.Person{Sibling: p.people.Add(id)}
}

func (p *presenter) event(e journey.Event) *model.Event {
	return &model.Event{
		ID:         e.ID,
		Type:       e.EventType,
		OccurredAt: e.OccurredAt,
		URL:        graph.Optional(e.URL),
		Referrer:   graph.Optional(e.Referrer),
		SourceRef:  graph.Optional(e.SourceRef),
		Metadata:   e.Metadata,
		Redactions: e.Redactions,
		SessionRef: p.sessions.Add(e.SessionID),
	}
}

func (p *presenter) submission(s journey.Submission) *model.Submission {
	return &model.Submission{
		Sibling:     p.submissions.Add(s.ID),
		SessionRef:  p.sessions.Add(s.SessionID),
		SubmittedAt: s.SubmittedAt,
		Processed:   s.Processed,
		LeadRef:     p.leads.Add(s.LeadID),
		Person:      p.person(s.PersonID),
		Property:    p.property(s.PropertyID),
		URL:         graph.Optional(s.URL),
		SourceRef:   graph.Optional(s.SourceRef),
		Campaign:    presentCampaign(s.Campaign),
		Consent:     presentConsent(s.Consent),
		Fields:      presentPairs(s.BusinessFields),
	}
}

func (p *presenter) session(s journey.Session) *model.Session {
	return &model.Session{
		Sibling:    p.sessions.Add(s.ID),
		LeadRef:    p.leads.Add(s.LeadID),
		VisitID:    cmp.Or(s.VisitID, s.ID),
		StartedAt:  s.StartedAt,
		LastSeenAt: s.LastSeenAt,
		Robot:      s.IsRobot,
		Params:     presentPairs(s.AcquisitionParams),
		Property:   p.property(s.PropertyID),
		Campaign:   presentCampaign(s.Campaign()),
		Consent:    presentConsent(s.Consent()),
	}
}

func (p *presenter) property(id uuid.UUID) *model.DigitalProperty {
	if id == uuid.Nil {
		return nil
	}
	return &model.DigitalProperty{Sibling: p.properties.Add(id)}
}

func presentCampaign(c facts.Campaign) *model.Campaign {
	return &model.Campaign{
		Source:  graph.Optional(c.Source),
		Medium:  graph.Optional(c.Medium),
		Name:    graph.Optional(c.Name),
		Term:    graph.Optional(c.Term),
		Content: graph.Optional(c.Content),
		ID:      graph.Optional(c.ID),
	}
}

func presentAnswer(a journey.Answer) *model.Answer {
	return &model.Answer{Presence: graph.Enum[string](a.Presence), Value: a.Value}
}

func presentConsent(c facts.Consent) *model.Consent {
	return &model.Consent{
		Analytics: graph.Enum[model.ConsentState](c.Analytics),
		Ads:       graph.Enum[model.ConsentState](c.Ads),
		Source:    graph.Optional(c.Source),
	}
}

func presentPairs(pairs map[string]string) []*model.Pair {
	return graph.Pairs(pairs, func(key, value string) *model.Pair { return &model.Pair{Key: key, Value: value} })
}
