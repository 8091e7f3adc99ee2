package edge

import (
	"strings"

	"cortex/internal/facts"
	"cortex/internal/shared/pii"
)

// readConsent takes whatever is not a clear answer as absent.
func readConsent(body object) facts.Consent {
	given := body.child("consent")
	consent := facts.Consent{Analytics: readConsentState(given, "analytics"), Ads: readConsentState(given, "ads")}
	consent.Source, _ = pii.Redact(given.text("source", maxLabel))
	given.refuseRest()
	return consent
}

func readConsentState(consent object, part string) facts.ConsentState {
	switch state := facts.ConsentState(strings.ToLower(consent.text(part, maxLabel))); state {
	case facts.Granted, facts.Denied, facts.Absent:
		return state
	case "", "pending":
	default:
		consent.refuse(part, invalid)
	}
	return facts.Absent
}
