package ingest

import (
	"cmp"

	"cortex/internal/facts"
	"cortex/internal/shared/formfields"
)

// formSource is the source of a consent that a form's own field has answered.
const formSource = "form"

// consent is what the event came with. A form's own answers go before those of its browser's banner. They are
// its sender's alone, so they change nothing for the browser, and do not end its visit.
func (p placed) consent() facts.Consent {
	banner := p.session.Consent
	if p.Form == nil || p.Form.Consent == (formfields.Consent{}) {
		return banner
	}
	return facts.Consent{
		Analytics: cmp.Or(facts.ConsentState(p.Form.Consent.Analytics), banner.Analytics),
		Ads:       cmp.Or(facts.ConsentState(p.Form.Consent.Ads), banner.Ads),
		Source:    formSource,
	}
}

// completedConsent is, in SQL, a submission's consent once a second report has given $3. Each part is the
// second report's if that has an answer, unless only the first had it from the form's own field.
const completedConsent = `CASE
	WHEN consent->>'source' = 'form' AND $3::jsonb->>'source' IS DISTINCT FROM 'form' THEN $3::jsonb || answered(consent)
	ELSE consent || answered($3::jsonb) END`
