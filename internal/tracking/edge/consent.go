package edge

import (
	"strings"

	"cortex/internal/facts"
	"cortex/internal/shared/pii"
)

// readConsent reads the visitor's answers to the page's banner. Whatever is not a clear answer counts as absent.
func readConsent(body object) facts.Consent {
	given := body.child("consent")
	consent := facts.Consent{
		Analytics: readConsentState(given, "analytics"),
		Ads:       readConsentState(given, "ads"),
	}
	consent.Source, _ = pii.Redact(given.text("source", maxLabel))
	given.refuseRest()
	return consent
}

func readConsentState(consent object, part string) facts.ConsentState {
	state := facts.ConsentState(strings.ToLower(consent.text(part, maxLabel)))
	switch state {
	case facts.Granted, facts.Denied, facts.Absent:
		return state
	case "", "pending":
		return facts.Absent
	default:
		consent.refuse(part, invalid)
		return facts.Absent
	}
}
