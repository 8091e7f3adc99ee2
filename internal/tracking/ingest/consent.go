package ingest

import (
	"cmp"
	"time"

	"cortex/internal/facts"
	"cortex/internal/shared/formfields"
)

// formSource is the source of a consent that a form's own field has answered.
const formSource = "form"

// maxClockError is how far off a browser's clock may be, and still put its answers in order.
const maxClockError = 24 * time.Hour

// consentIsReplacedBy reports whether a browser's answer becomes its lead's consent. Requests overtake each other,
// so a grant counts only if it is the latest answer. A refusal counts whenever it was given.
func (l *lead) consentIsReplacedBy(answer facts.Consent, answeredAt time.Time) bool {
	if answer.Refuses(l.Consent) {
		return true
	}
	isLatest := !answeredAt.Before(l.ConsentAt)
	return isLatest && !answer.SameAnswers(l.Consent)
}

// answeredAt dates a visit's consent at its last event, by the browser's own clock if that is plausible.
// The corrected times would let a request that was slow on its way pass for a later answer.
func answeredAt(events []*Event) time.Time {
	var latest time.Time
	for _, event := range events {
		at := event.OccurredAt
		if event.ClaimedAt.Sub(at).Abs() < maxClockError {
			at = event.ClaimedAt
		}
		if at.After(latest) {
			latest = at
		}
	}
	return latest
}

// consent is what the event came with. A form's own answers go before those of its browser's banner. They are
// its sender's alone, so they change nothing for the browser, and do not end its session.
func (e sessionEvent) consent() facts.Consent {
	banner := e.session.Consent
	if e.Form == nil || e.Form.Consent == (formfields.Consent{}) {
		return banner
	}
	return facts.Consent{
		Analytics: cmp.Or(facts.ConsentState(e.Form.Consent.Analytics), banner.Analytics),
		Ads:       cmp.Or(facts.ConsentState(e.Form.Consent.Ads), banner.Ads),
		Source:    formSource,
	}
}

// completedConsent is, in SQL, a submission's consent once a second report has given @consent. Each part is the
// second report's if that has an answer, unless only the first had it from the form's own field.
const completedConsent = `
	CASE WHEN consent->>'source' = 'form' AND @consent::jsonb->>'source' IS DISTINCT FROM 'form'
		THEN @consent::jsonb || answered(consent)
		ELSE consent || answered(@consent::jsonb)
	END`
