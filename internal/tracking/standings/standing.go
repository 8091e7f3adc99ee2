// Package standings says where each person stands now: their latest values, their CRM stage, whether they are enrolled,
// and what they last answered about consent. [Of] is the rule. [Load] applies it for the graph, and [Refresh] stores
// the result for the lists' filters, so a column and its filter cannot disagree.
package standings

import (
	"maps"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/shared/pipelines"
)

// Standing is where a person stands.
type Standing struct {
	// SubmissionID and SubmittedAt are of the person's latest submission.
	SubmissionID uuid.UUID
	SubmittedAt  time.Time
	// Fields has the latest value of each business field.
	Fields map[string]string
	// Card is the newest. It is zero if the person is in no CRM.
	Card       Card
	IsEnrolled bool
	// Consent is the last answer to each part. It serves lists only: identity decides what may be sent anywhere.
	Consent facts.Consent
}

// Card is where a card stands, in the words of the CRM that has the namespace.
type Card struct {
	Namespace string    `json:"namespace"`
	Stage     string    `json:"stage"`
	CreatedAt time.Time `json:"created_at"`
}

// StageName is what the panel shows: the lane's name, or else the CRM's own word.
func (c Card) StageName(all pipelines.Map) string {
	if c.Stage == "" {
		return ""
	}
	if lane := all.For(c.Namespace).Translate(c.Stage); lane != nil {
		return lane.Name
	}
	return c.Stage
}

// Form is a submission, with what has been heard of it since.
type Form struct {
	ID             uuid.UUID
	SubmittedAt    time.Time
	BusinessFields map[string]string
	Consent        facts.Consent
	// Card is the newest of its cards that have a stage.
	Card Card `bun:"type:jsonb"`
	// RefusedAt is when its sender last refused each part other than in a form.
	RefusedAt map[facts.ConsentPart]time.Time `bun:"type:jsonb"`
	// Enrolments are all of its person's.
	Enrolments []facts.Enrolment
}

// Of takes all of one person's forms, oldest first.
func Of(forms []Form) Standing {
	standing := Standing{Fields: map[string]string{}}
	for _, form := range forms {
		standing.SubmissionID = form.ID
		standing.SubmittedAt = form.SubmittedAt
		maps.Copy(standing.Fields, form.BusinessFields)
		if form.Card.CreatedAt.After(standing.Card.CreatedAt) {
			standing.Card = form.Card
		}
		for _, enrolment := range form.Enrolments {
			standing.IsEnrolled = standing.IsEnrolled || enrolment.Stands()
		}
	}
	standing.Consent = facts.Consent{
		Analytics: lastAnswer(forms, facts.Analytics),
		Ads:       lastAnswer(forms, facts.Ads),
	}
	return standing
}

// lastAnswer is granted only if a form granted it after every refusal. Silence changes nothing.
func lastAnswer(forms []Form, part facts.ConsentPart) facts.ConsentState {
	var grantedAt, refusedAt time.Time
	for _, form := range forms {
		state := form.Consent.Ads
		if part == facts.Analytics {
			state = form.Consent.Analytics
		}
		if state == facts.Granted {
			grantedAt = form.SubmittedAt
		}
		if state == facts.Denied {
			refusedAt = later(refusedAt, form.SubmittedAt)
		}
		refusedAt = later(refusedAt, form.RefusedAt[part])
	}

	switch {
	case grantedAt.After(refusedAt):
		return facts.Granted
	case !refusedAt.IsZero():
		return facts.Denied
	default:
		return facts.Absent
	}
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
