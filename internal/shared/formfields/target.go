package formfields

import (
	"slices"

	"cortex/internal/shared/pii"
)

// Target is where a field map sends a field: a [pii.Kind], one of these constants, or a business key.
type Target string

// The targets that are neither a kind of personal data nor a business key. No business key has a colon.
const (
	// Ignore drops a field without a refusal.
	Ignore Target = "ignore"

	FirstName  Target = "first_name"
	MiddleName Target = "middle_name"
	LastName   Target = "last_name"

	AnalyticsConsent Target = "consent:analytics"
	AdsConsent       Target = "consent:ads"
	BothConsents     Target = "consent:both"
)

var nameParts = map[Target]pii.Part{FirstName: pii.GivenName, MiddleName: pii.MiddleName, LastName: pii.Surname}

// IsPersonal reports whether the target is a kind of personal data, or a part of a name.
func (t Target) IsPersonal() bool {
	_, isPart := nameParts[t]
	return isPart || slices.Contains(pii.Kinds, pii.Kind(t))
}

// IsConsent reports whether the target is one or both parts of consent.
func (t Target) IsConsent() bool {
	return t == AnalyticsConsent || t == AdsConsent || t == BothConsents
}

// IsBuiltIn reports whether the target is anything but a business key.
func (t Target) IsBuiltIn() bool { return t == Ignore || t.IsPersonal() || t.IsConsent() }
