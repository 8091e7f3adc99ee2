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
	Param      Value
	Pseudonym  string
	Field      Value
	Stage      string
	Period     Period
	Robots     bool
}

// Value is a condition on a parameter or a business field.
type Value struct {
	Key      string
	Presence Presence
	Equals   *string
}

func (f Filter) leads(q query) query {
	q = q.Where("lead.moved_submission_id IS NULL")
	if !f.Robots {
		q = q.Where("NOT lead.is_robot OR lead.has_submission")
	}
	q = q.Apply(f.Period.leads)
	if f.PropertyID != uuid.Nil || f.Campaign != (facts.Campaign{}) || f.Period != (Period{}) || f.onSessionAlone() {
		q = q.Where("EXISTS (?)", from(q, "sessions").Where("session.lead_id = lead.id").Apply(f.visit))
	}
	if f.Field.Key != "" {
		return q.Where("EXISTS (?)", from(q, "submissions").Where("submission.lead_id = lead.id").Apply(f.form))
	}
	if f.Stage != "" { // a lead may have a card and no submission
		q = q.Where(
			"EXISTS (SELECT FROM crm_cards card WHERE card.lead_id = lead.id AND "+currentStage+" = ?)",
			f.Stage,
		)
	}
	return q
}

func (f Filter) sessions(q query) query {
	if !f.Robots {
		q = q.Where("NOT session.is_robot OR EXISTS (SELECT FROM submissions WHERE lead_id = session.lead_id)")
	}
	if !f.Period.From.IsZero() {
		q = q.Where("session.lead_id IN (SELECT id FROM leads WHERE last_seen_at >= ?)", f.Period.From)
	}
	if f.Field.Key != "" || f.Stage != "" {
		q = q.Where("EXISTS (?)", from(q, "submissions").
			Where("submission.lead_id = session.lead_id AND submission.session_id = session.id").Apply(f.form))
	}
	return f.visit(q)
}

// submissions uses a submission's own copy of what it can, since its session may have expired.
func (f Filter) submissions(q query) query {
	if f.PropertyID != uuid.Nil {
		q = q.Where("submission.property_id = ?", f.PropertyID)
	}
	if f.Campaign != (facts.Campaign{}) {
		q = q.Where("submission.campaign @> ?", f.Campaign)
	}
	if f.onSessionAlone() {
		rest := Filter{Param: f.Param, Pseudonym: f.Pseudonym}
		q = q.Where("EXISTS (?)", from(q, "sessions").Where("session.id = submission.session_id").Apply(rest.visit))
	}
	return q.Apply(f.Period.overlaps("submission.submitted_at", "submission.submitted_at"), f.form)
}

func (f Filter) onSessionAlone() bool { return f.Param.Key != "" || f.Pseudonym != "" }

// visit is the conditions on a session.
func (f Filter) visit(q query) query {
	if f.PropertyID != uuid.Nil {
		q = q.Where("session.property_id = ?", f.PropertyID)
	}
	c := f.Campaign
	for _, utm := range [][2]string{{"source", c.Source}, {"medium", c.Medium}, {"campaign", c.Name}, {"term", c.Term}, {"content", c.Content}, {"id", c.ID}} {
		if utm[1] != "" {
			q = q.Where("? = ?", bun.Ident("session.utm_"+utm[0]), utm[1])
		}
	}
	if f.Pseudonym != "" {
		q = q.Where(
			"session.consent_state = ? AND session.lead_id = (SELECT lead_id FROM pseudonyms WHERE pseudonym = ?)",
			facts.Granted,
			f.Pseudonym,
		)
	}
	return q.Apply(f.Period.overlaps("session.started_at", "session.last_seen_at"), Params.where(f.Param))
}

// form is the conditions on a submission.
func (f Filter) form(q query) query {
	if f.Stage != "" {
		q = q.Where(
			"EXISTS (SELECT FROM crm_cards card WHERE card.submission_id = submission.id AND "+currentStage+" = ?)",
			f.Stage,
		)
	}
	return q.Apply(Fields.where(f.Field))
}

// from starts a subquery on a table, under the singular name that the conditions use.
func from(q query, table string) query {
	return q.NewSelect().TableExpr("? AS ?", bun.Ident(table), bun.Ident(table[:len(table)-1]))
}
