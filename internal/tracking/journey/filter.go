package journey

import (
	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
)

// Filter narrows a list. Its zero conditions are not applied.
type Filter struct {
	PropertyID uuid.UUID
	Campaign   facts.Campaign
	// Param is a condition on a session's parameters.
	Param Value
	// Pseudonym is the id by which an analytics tool knows a browser.
	Pseudonym string
	// Field is a condition on a submission's business fields.
	Field Value
	// Fields are more of them, each with alternatives.
	Fields []FieldValues
	// Person holds for the person of a lead or a submission.
	Person PersonConditions
	// Stage is where a card stands, in its CRM's own words.
	Stage  string
	Period Period
	// Credit is nil for no condition. It applies only to submissions.
	Credit *Credit
	// Robots includes the leads that are robots. Those that have sent a form are always included.
	Robots bool
}

// Value is a condition on a parameter or a business field. It is not applied if the key is empty.
type Value struct {
	Key      string
	Presence Presence
	// Equals, if set, is the value that must be present.
	Equals *string
}

// leads narrows a list of leads to those that have a session, and a submission, that pass the filter.
func (f Filter) leads(q query) query {
	q = q.Where("lead.moved_submission_id IS NULL")
	if !f.Robots {
		q = q.Where("NOT lead.is_robot OR lead.has_submission")
	}
	q = q.Apply(f.Period.leadsSeen, f.Person.holdFor("lead.person_id"))

	if f.hasSessionConditions() {
		ownSessions := subquery(q, sessionsTable).Where("session.lead_id = lead.id")
		q = q.Where("EXISTS (?)", ownSessions.Apply(f.sessionConditions))
	}
	switch {
	case f.hasFieldConditions():
		ownSubmissions := subquery(q, submissionsTable).Where("submission.lead_id = lead.id")
		return q.Where("EXISTS (?)", ownSubmissions.Apply(f.formConditions))
	case f.Stage != "":
		return q.Where(hasCardAtStage("card.lead_id = lead.id"), f.Stage) // A lead may have a card and no submission.
	default:
		return q
	}
}

// sessions narrows a list of sessions.
func (f Filter) sessions(q query) query {
	if !f.Robots {
		q = q.Where("NOT session.is_robot OR EXISTS (SELECT FROM submissions WHERE lead_id = session.lead_id)")
	}
	if !f.Period.From.IsZero() {
		q = q.Where("session.lead_id IN (SELECT id FROM leads WHERE last_seen_at >= ?)", f.Period.From)
	}
	q = q.Apply(f.Person.holdFor("(SELECT person_id FROM leads WHERE id = session.lead_id)"))
	if f.hasFieldConditions() || f.Stage != "" {
		ownSubmissions := subquery(q, submissionsTable).
			Where("submission.lead_id = session.lead_id AND submission.session_id = session.id")
		q = q.Where("EXISTS (?)", ownSubmissions.Apply(f.formConditions))
	}
	return f.sessionConditions(q)
}

// submissions narrows a list of submissions. It uses a submission's own copy of the property and the campaign, since
// its session may have expired.
func (f Filter) submissions(q query) query {
	if f.PropertyID != uuid.Nil {
		q = q.Where("submission.property_id = ?", f.PropertyID)
	}
	if f.Campaign != (facts.Campaign{}) {
		q = q.Where("submission.campaign @> ?", f.Campaign)
	}
	if f.needsSessionRow() {
		rest := Filter{Param: f.Param, Pseudonym: f.Pseudonym}
		ownSession := subquery(q, sessionsTable).Where("session.id = submission.session_id")
		q = q.Where("EXISTS (?)", ownSession.Apply(rest.sessionConditions))
	}
	q = q.Apply(f.Person.holdFor("submission.person_id"), f.Credit.submissions)
	return q.Apply(f.Period.contains("submission.submitted_at"), f.formConditions)
}

// needsSessionRow reports whether the filter has a condition that a submission keeps no copy of.
func (f Filter) needsSessionRow() bool { return f.Param.Key != "" || f.Pseudonym != "" }

func (f Filter) hasSessionConditions() bool {
	return f.PropertyID != uuid.Nil || f.Campaign != (facts.Campaign{}) || f.Period != (Period{}) || f.needsSessionRow()
}

func (f Filter) sessionConditions(q query) query {
	if f.PropertyID != uuid.Nil {
		q = q.Where("session.property_id = ?", f.PropertyID)
	}
	q = q.Apply(
		equalsIfSet("session.utm_source", f.Campaign.Source),
		equalsIfSet("session.utm_medium", f.Campaign.Medium),
		equalsIfSet("session.utm_campaign", f.Campaign.Name),
		equalsIfSet("session.utm_term", f.Campaign.Term),
		equalsIfSet("session.utm_content", f.Campaign.Content),
		equalsIfSet("session.utm_id", f.Campaign.ID),
	)
	if f.Pseudonym != "" {
		q = q.Where("session.consent_state = ?", facts.Granted)
		q = q.Where("session.lead_id = (SELECT lead_id FROM pseudonyms WHERE pseudonym = ?)", f.Pseudonym)
	}
	return q.Apply(f.Period.overlaps("session.started_at", "session.last_seen_at"), SessionParams.where(f.Param))
}

// formConditions are those on a submission's card and business fields.
func (f Filter) formConditions(q query) query {
	if f.Stage != "" {
		q = q.Where(hasCardAtStage("card.submission_id = submission.id"), f.Stage)
	}
	for _, field := range f.Fields {
		q = q.Apply(field.condition)
	}
	return q.Apply(BusinessFields.where(f.Field))
}

// hasCardAtStage returns a condition whose one parameter is the stage.
func hasCardAtStage(isOwnCard string) string {
	return `EXISTS (SELECT FROM crm_cards card WHERE ` + isOwnCard + ` AND ` + isAtStage + `)`
}

// isAtStage is a condition on a card, whose one parameter is the stage.
const isAtStage = `card.stage_mark = mark('crm_cards', 'stage', ?)`

func equalsIfSet(column bun.Ident, value string) clause {
	return func(q query) query {
		if value == "" {
			return q
		}
		return q.Where("? = ?", column, value)
	}
}
