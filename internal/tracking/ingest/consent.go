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

// consentAfter returns a lead's consent once its browser has given an answer. Requests overtake each other, so only
// the latest answer can grant. A denial counts whenever it was given.
func (l *lead) consentAfter(answer facts.Consent, answeredAt time.Time) facts.Consent {
	isLatest := !answeredAt.Before(l.ConsentAt)
	if isLatest {
		return answer
	}
	result := l.Consent.Without(answer.DeniedParts())
	result.Source = answer.Source
	return result
}

// applyWithdrawal returns a payload's consent without the parts that an operator has withdrawn for the lead's person.
// The browser's banner still remembers the old grant, so only a form from that browser ends the withdrawal.
func (l *lead) applyWithdrawal(answer facts.Consent, hasForm bool) facts.Consent {
	if hasForm {
		l.Withdrawn = nil
	}
	return answer.Without(l.Withdrawn)
}

// answeredAt dates a payload's consent at its last event, by the browser's own clock if that is plausible.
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
