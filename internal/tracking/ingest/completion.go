package ingest

import (
	"math"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"cortex/internal/facts"
)

// addCompletion takes a second report of a submission. If that is the page's, and the first was a webhook that
// knew no browser, the submission moves to the page's lead and session, and takes the page's event for its own.
func (w *writeSet) addCompletion(payload *freshPayload, row sessionEvent) {
	w.completions = append(w.completions, row)

	firstWasWebhook := payload.firstLead != nil && payload.firstLead.BirthSource == facts.Webhook
	moves := firstWasWebhook && payload.Channel == facts.Web && payload.firstLead != payload.lead
	if !moves {
		return
	}
	event := *row.Event
	event.ID = event.Form.Completes
	row.Event = &event
	w.events = append(w.events, row)
	w.moves = append(w.moves, row)
	payload.lead.HasSubmission = true
	payload.lead.Human = true // A webhook that came second would have had the same effect.
}

// completeSubmission adds to a submission what a second report of it knew. The first report's fields and campaign
// win. An imported row comes with the answers of both its reports.
const completeSubmission = `
	UPDATE submissions SET
		business_fields = coalesce(@fields::jsonb, '{}') || coalesce(business_fields, '{}'),
		consent         = ` + completedConsent + `,
		campaign        = CASE WHEN campaign = '{}' THEN @campaign::jsonb ELSE campaign END,
		processed       = processed AND @needs_no_answer,
		updated_at      = now()
	WHERE id = @submission_id`

func queueCompletion(batch *pgx.Batch, report sessionEvent) {
	batch.Queue(completeSubmission, pgx.NamedArgs{
		"submission_id":   report.Form.Completes,
		"fields":          report.Form.Business,
		"consent":         report.consent(),
		"campaign":        report.session.Campaign,
		"needs_no_answer": report.Form.Sealed == nil,
	})
}

// moveSubmission gives a submission to the page's lead, and empties the lead that its webhook had made.
// That lead takes the highest version, so that no late answer from identity gives it a person again.
const moveSubmission = `
	WITH moved AS (
		UPDATE submissions SET
			lead_id    = @page_lead_id,
			session_id = @session_id,
			url        = coalesce(nullif(@url, ''), url),
			source_ref = coalesce(nullif(@source_ref, ''), source_ref),
			campaign   = coalesce(nullif(@campaign::jsonb, '{}'), campaign)
		WHERE id = @submission_id
	), cards AS (
		UPDATE crm_cards SET lead_id = @page_lead_id WHERE lead_id = @webhook_lead_id
	), events AS (
		DELETE FROM events WHERE lead_id = @webhook_lead_id
	), sessions AS (
		DELETE FROM sessions WHERE lead_id = @webhook_lead_id
	), identities AS (
		DELETE FROM lead_identities WHERE lead_id = @webhook_lead_id
	)
	UPDATE leads SET
		moved_submission_id = @submission_id,
		has_submission      = false,
		person_id           = NULL,
		identity_version    = @highest_version,
		updated_at          = now()
	WHERE id = @webhook_lead_id`

func queueMove(batch *pgx.Batch, report sessionEvent) {
	batch.Queue(moveSubmission, pgx.NamedArgs{
		"submission_id":   report.Form.Completes,
		"webhook_lead_id": report.Form.FirstLead,
		"page_lead_id":    report.session.LeadID,
		"session_id":      report.session.ID,
		"url":             report.Page.URL,
		"source_ref":      report.SourceRef,
		"campaign":        report.session.Campaign,
		"highest_version": int64(math.MaxInt64),
	})
}

// firstLeadID is the [Form.FirstLead] of the payload's form, or zero.
func (v *Payload) firstLeadID() uuid.UUID {
	if form := v.form(); form != nil {
		return form.FirstLead
	}
	return uuid.Nil
}
