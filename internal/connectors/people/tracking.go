package people

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"

	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/consent"
	"cortex/internal/connectors/people/trackingapi"
	"cortex/internal/facts"
)

// Submission is a form, a message, an order's buyer or an imported row.
type Submission struct {
	// PersonID is zero until the submission has reached tracking, and identity has answered for it.
	PersonID uuid.UUID
	Channel  facts.Channel
	URL      string
	Campaign facts.Campaign
	Fields   map[string]string
}

// Submission reads a submission, which holds no personal data.
func (r *Reader) Submission(ctx context.Context, id uuid.UUID) (Submission, error) {
	answer, err := trackingapi.GetSubmission(ctx, r.tracking, id)
	if err != nil {
		return Submission{}, fmt.Errorf("read the submission: %w", err)
	}
	found := answer.Submission
	if !found.Processed {
		return Submission{}, nil
	}
	return Submission{
		PersonID: found.Person.Id,
		Channel:  facts.Channel(strings.ToLower(string(found.Lead.BirthSource))),
		URL:      found.Url,
		Campaign: found.Campaign,
		Fields:   byKey(found.Fields),
	}, nil
}

// Credit reads what the reports credit a submission to. It is zero for a robot's.
func (r *Reader) Credit(ctx context.Context, submissionID uuid.UUID) (connector.Credit, error) {
	answer, err := trackingapi.GetCredit(ctx, r.tracking, submissionID)
	if err != nil {
		return connector.Credit{}, fmt.Errorf("read the submission's credit: %w", err)
	}
	credit := answer.Submission.Credit
	return connector.Credit{First: touchOf(credit.First), Last: touchOf(credit.Last)}, nil
}

func touchOf(origin trackingapi.Origin) connector.Touch {
	return connector.Touch{
		Channel: strings.ToLower(string(origin.Channel)),
		Campaign: facts.Campaign{
			Source:  origin.Source,
			Medium:  origin.Medium,
			Name:    origin.Campaign,
			Term:    origin.Keyword,
			Content: origin.Ad,
			ID:      origin.CampaignId,
		},
	}
}

// Session is one visit, with the ad parameters that it came with.
type Session struct {
	StartedAt time.Time
	Params    map[string]string
}

// Browser is a lead as it is now.
type Browser struct {
	consent.Browser

	// PersonID is zero if nobody is known to use it.
	PersonID uuid.UUID
	// Sessions are newest first.
	Sessions []Session
}

// Browser reads a lead. One that is gone counts as erased.
func (r *Reader) Browser(ctx context.Context, leadID uuid.UUID) (Browser, error) {
	answer, err := trackingapi.GetBrowser(ctx, r.tracking, leadID)
	if err != nil {
		return Browser{}, fmt.Errorf("read the browser: %w", err)
	}
	lead := answer.Lead
	browser := Browser{
		Browser: consent.Browser{
			IsErased: lead.Id == uuid.Nil,
			IsShared: lead.SharingState != trackingapi.SharingStateSingle,
			Consent:  consentOf(lead.Consent.Analytics, lead.Consent.Ads),
		},
		PersonID: lead.Person.Id,
		Sessions: sessionsOf(lead.Sessions.Nodes),
	}
	for _, submission := range lead.Submissions.Nodes {
		if !submission.Processed {
			browser.HasUnidentifiedForm = true
		}
	}
	return browser, nil
}

// Sessions returns a person's latest sessions, newest first. Tracking gives them none from a shared browser.
func (r *Reader) Sessions(ctx context.Context, personID uuid.UUID) ([]Session, error) {
	keys := []map[string]any{{"__typename": "Person", "id": personID}}
	answer, err := trackingapi.GetSessions(ctx, r.tracking, keys)
	if err != nil {
		return nil, fmt.Errorf("read the sessions: %w", err)
	}
	for _, entity := range answer.People {
		if person, isPerson := entity.(*trackingapi.EntityPerson); isPerson {
			return sessionsOf(person.Sessions.Nodes), nil
		}
	}
	return nil, nil
}

func sessionsOf(nodes []trackingapi.Session) []Session {
	sessions := make([]Session, len(nodes))
	for i, node := range nodes {
		sessions[i] = Session{StartedAt: node.StartedAt, Params: byKey(node.Params)}
	}
	return sessions
}

func byKey(pairs []trackingapi.Pair) map[string]string {
	values := make(map[string]string, len(pairs))
	for _, pair := range pairs {
		values[pair.Key] = pair.Value
	}
	return values
}
