package journey

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"

	"cortex/internal/platform/postgres"
)

// The install check polls for unsent forms, so it reads only this much.
const (
	unsentVisits         = 100
	unsentEventsPerVisit = 200
	maxUnsentForms       = 10
)

// UnsentForm is a form in which visitors have filled in a contact, and which none of them was seen to send.
// Either they all gave up, or its page sends it in a way that the SDK cannot see.
type UnsentForm struct {
	Page, SourceRef string
	Visits          int
	LastFilledAt    time.Time
}

// selectUnsentForms returns rows of [UnsentForm] for the property owner.id.
//
// A form counts as sent if its browser sent any form afterwards, since a page that reports a form by other means may
// use another name. It also does if the browser sent this one earlier in the visit, since a form that is sent with
// Enter reports its last field after its submission.
const selectUnsentForms = `
	SELECT split_part(e.url, '\?', 1) AS page, e.source_ref,
		count(DISTINCT s.id) AS visits,
		max(e.occurred_at) AS last_filled_at
	FROM (` + latestSessions + `) s, LATERAL (
		SELECT event_type, occurred_at, url, source_ref, metadata->'form_fields' AS fields
		FROM events
		WHERE lead_id = s.lead_id AND session_id = s.id AND occurred_at >= s.started_at
		ORDER BY occurred_at DESC
		LIMIT ?max_events
	) e
	WHERE e.event_type = 'form_progress'
		AND 'filled' IN (e.fields->'email'->>'state', e.fields->'phone'->>'state', e.fields->'cpf'->>'state')
	GROUP BY page, e.source_ref
	HAVING NOT bool_or(EXISTS (
		SELECT FROM submissions sent
		WHERE sent.lead_id = s.lead_id AND sent.submitted_at >= s.started_at
			AND (sent.submitted_at >= e.occurred_at OR (sent.url, sent.source_ref) = (e.url, e.source_ref))
	))
	ORDER BY last_filled_at DESC
	LIMIT ?max_forms`

// UnsentForms returns those of each property's latest visits, the last filled first.
func (r Reader) UnsentForms(ctx context.Context, properties []uuid.UUID) (map[uuid.UUID][]UnsentForm, error) {
	args := postgres.Args{"max_sessions": unsentVisits, "max_events": unsentEventsPerVisit, "max_forms": maxUnsentForms}
	forms, err := postgres.PerOwner[UnsentForm](ctx, r.DB, r.Tenant, properties, selectUnsentForms, args)
	if err != nil {
		return nil, fmt.Errorf("find unsent forms: %w", err)
	}
	return forms, nil
}
