package ingest

import (
	"math"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"cortex/internal/facts"
)

// addCompletion takes a second report of a submission. If that is the page's, and the first was a webhook that
// knew no browser, the submission moves to the page's browser and visit, with the page's event for its own.
func (r *rows) addCompletion(a *arrival, row placed) {
	r.completions = append(r.completions, row)
	wasWebhooks := a.firstLead != nil && a.firstLead.BirthSource == facts.Webhook
	if a.Channel != facts.Web || !wasWebhooks || a.firstLead == a.lead {
		return
	}
	event := *row.Event
	event.ID = event.Form.Completes
	row.Event = &event
	r.events, r.moves = append(r.events, row), append(r.moves, row)
	a.lead.HasSubmission = true
	a.lead.Human = true // as when the webhook comes second
}

// queueCompletion adds to a submission what a second report of it knew.
// An imported row comes with the answers of both its reports.
func queueCompletion(batch *pgx.Batch, form placed) {
	batch.Queue(`
		UPDATE submissions SET
			business_fields = coalesce($2::jsonb, '{}') || coalesce(business_fields, '{}'),
			consent         = `+completedConsent+`,
			campaign        = CASE WHEN campaign = '{}' THEN $4::jsonb ELSE campaign END,
			processed       = processed AND $5,
			updated_at      = now()
		WHERE id = $1`,
		pgID(form.Form.Completes), form.Form.Business, form.consent(), form.session.Campaign, form.Form.Sealed == nil)
}

// queueMove gives a submission to the page's browser, and empties the lead that its webhook had made.
// That lead takes the highest version, so that no late answer from identity gives it a person again.
func queueMove(batch *pgx.Batch, form placed) {
	batch.Queue(`
		WITH moved AS (
			UPDATE submissions SET lead_id = @browser, session_id = @session,
				url        = coalesce(nullif(@url, ''), url),
				source_ref = coalesce(nullif(@form, ''), source_ref),
				campaign   = coalesce(nullif(@campaign::jsonb, '{}'), campaign)
			WHERE id = @submission
		), cards AS (
			UPDATE crm_cards SET lead_id = @browser WHERE lead_id = @emptied
		), events AS (
			DELETE FROM events WHERE lead_id = @emptied
		), sessions AS (
			DELETE FROM sessions WHERE lead_id = @emptied
		), identities AS (
			DELETE FROM lead_identities WHERE lead_id = @emptied
		)
		UPDATE leads
		SET moved_submission_id = @submission, has_submission = false, person_id = NULL,
			identity_version = @highest, updated_at = now()
		WHERE id = @emptied`,
		pgx.NamedArgs{
			"submission": form.Form.Completes, "emptied": form.Form.FirstLead, "highest": int64(math.MaxInt64),
			"browser": form.session.LeadID, "session": form.session.ID,
			"url": form.Page.URL, "form": form.SourceRef, "campaign": form.session.Campaign,
		})
}

// firstLeadID is the [Form.FirstLead] of the visit's form, or zero.
func (v *Visit) firstLeadID() uuid.UUID {
	if len(v.Events) != 1 || v.Events[0].Form == nil {
		return uuid.Nil
	}
	return v.Events[0].Form.FirstLead
}
