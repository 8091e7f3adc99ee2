// Package consent decides what an ad platform may be sent about a person or a browser. It reads nothing: package
// deliveries gives it the consent as it stands at the moment of sending. Begin with [ForPerson].
//
// A CRM is not subject to it. It is sent every submission, together with the person's consent.
package consent

import "cortex/internal/facts"

// Decision says how much of a conversion may be sent, or why none of it may.
type Decision string

// The decisions.
const (
	// Full allows hashed contacts and click ids.
	Full Decision = "full"
	// Pseudonymous allows the event under a pseudonym, with nothing that says who it was.
	Pseudonymous Decision = "pseudonymous"

	NoConsent     Decision = "no_consent"
	Erased        Decision = "erased"
	SharedBrowser Decision = "shared_browser"
	// NotIdentifiedYet is temporary, so the delivery is tried again.
	NotIdentifiedYet Decision = "not_identified_yet"
)

// AllowsSending reports whether anything at all may be sent.
func (d Decision) AllowsSending() bool { return d == Full || d == Pseudonymous }

// Person is what a decision needs to know of a person.
type Person struct {
	IsErased bool
	Consent  facts.Consent
}

// ForPerson decides for a platform that needs one part of consent.
// Whichever part that is, contacts and click ids also need consent to ads.
func ForPerson(person Person, needs facts.ConsentPart) Decision {
	if person.IsErased {
		return Erased
	}
	return byConsent(person.Consent, needs)
}

// ForRevealed decides again on the consent that was read together with a person's data, after [ForPerson] gave
// [Full]. If any of it was withdrawn in between, nothing is sent.
func ForRevealed(person Person, needs facts.ConsentPart) Decision {
	decision := ForPerson(person, needs)
	if decision == Pseudonymous {
		return NoConsent
	}
	return decision
}

// Browser is what a decision needs to know of a browser.
type Browser struct {
	IsErased bool
	// IsShared says that several people have sent forms from it, so that its browsing is nobody's.
	IsShared bool
	// HasUnidentifiedForm says that identity has yet to answer for one of its forms, which may make it shared.
	HasUnidentifiedForm bool
	Consent             facts.Consent
}

// ForBrowser decides for a purchase that a page reported. That is browsing, so the browser itself must consent.
// If the browser has a person, the [Stricter] of this decision and theirs holds.
func ForBrowser(browser Browser, needs facts.ConsentPart) Decision {
	switch {
	case browser.IsErased:
		return Erased
	case browser.IsShared:
		return SharedBrowser
	case browser.HasUnidentifiedForm:
		return NotIdentifiedYet
	default:
		return byConsent(browser.Consent, needs)
	}
}

// Stricter returns the decision that allows less. Of two refusals, it returns the first.
func Stricter(first, second Decision) Decision {
	if !first.AllowsSending() || second == Full {
		return first
	}
	return second
}

func byConsent(given facts.Consent, needs facts.ConsentPart) Decision {
	switch {
	case !given.Grants(needs):
		return NoConsent
	case given.Grants(facts.Ads):
		return Full
	default:
		return Pseudonymous
	}
}
