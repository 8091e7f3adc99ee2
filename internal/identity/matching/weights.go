package matching

import (
	"fmt"
	"maps"
	"slices"
)

// Weight names one of the matcher's settings.
type Weight string

// The settings. All but the two periods are confidences, from 0 to 1.
const (
	// Threshold is the least confidence that joins two people.
	Threshold Weight = "threshold"
	// Suspicion is the least confidence that queues them for review.
	Suspicion Weight = "suspicion"

	DocumentVerified     Weight = "document_verified"
	DocumentDeclared     Weight = "document_declared"
	DocumentDisputed     Weight = "document_disputed"
	DocumentOtherCountry Weight = "document_other_country"

	ContactVerifiedTwice Weight = "contact_verified_twice"
	// A verified contact keeps its weight for DecayAfterDays, then falls to its declared weight over DecayDays.
	DecayAfterDays Weight = "decay_after_days"
	DecayDays      Weight = "decay_days"

	// Each of these has one weight for names that agree, and a Weak one otherwise.
	PhoneVerifiedOnce     Weight = "phone_verified_once"
	PhoneVerifiedOnceWeak Weight = "phone_verified_once_weak"
	EmailDeclared         Weight = "email"
	EmailWeak             Weight = "email_weak"
	PhoneDeclared         Weight = "phone_declared"
	PhoneDeclaredWeak     Weight = "phone_declared_weak"

	PhoneNinthDigit  Weight = "phone_ninth_digit"
	SameBrowser      Weight = "browser_and_contact"
	SameNameAndBirth Weight = "name_and_birth_date"
)

// Weights holds a value for every [Weight].
type Weights map[Weight]float64

// Defaults returns the weights of a tenant that has changed none.
func Defaults() Weights {
	return Weights{
		Threshold:             0.90,
		Suspicion:             0.70,
		DocumentVerified:      0.99,
		DocumentDeclared:      0.97,
		DocumentDisputed:      0.80,
		DocumentOtherCountry:  0.75,
		ContactVerifiedTwice:  0.95,
		DecayAfterDays:        180,
		DecayDays:             365,
		PhoneVerifiedOnce:     0.92,
		PhoneVerifiedOnceWeak: 0.80,
		EmailDeclared:         0.92,
		EmailWeak:             0.80,
		PhoneDeclared:         0.85,
		PhoneDeclaredWeak:     0.70,
		PhoneNinthDigit:       0.80,
		SameBrowser:           0.95,
		SameNameAndBirth:      0.75,
	}
}

// mayJoin are the only signals whose weight may reach the threshold. Every other signal, including any that is added
// later, can only send a pair to review.
var mayJoin = []Weight{
	DocumentVerified, DocumentDeclared, ContactVerifiedTwice, PhoneVerifiedOnce, EmailDeclared, SameBrowser,
}

// notSignals are the settings that are not the confidence of a signal.
var notSignals = []Weight{Threshold, Suspicion, DecayAfterDays, DecayDays}

// reviewOnly returns the weights that must stay below the threshold, in order of name.
func (w Weights) reviewOnly() []Weight {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(w)), func(weight Weight) bool {
		return slices.Contains(mayJoin, weight) || slices.Contains(notSignals, weight)
	})
}

// Safe returns stored weights as they are applied. They may have been accepted under older rules, so a weight that
// may not join is lowered to just below the threshold, and one that is missing gets its default.
func (w Weights) Safe() Weights {
	safe := Defaults()
	maps.Copy(safe, w)
	threshold := safe[Threshold]
	for _, weight := range safe.reviewOnly() {
		if safe[weight] >= threshold {
			safe[weight] = max(threshold-0.01, threshold/2)
		}
	}
	return safe
}

const maxDecayDays = 36500

// With returns the weights after some changes, or says why they would be unsafe.
func (w Weights) With(changes map[string]float64) (Weights, error) {
	changed := maps.Clone(w)
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		weight := Weight(name)
		value := changes[name]
		limit := 1.0
		if weight == DecayAfterDays || weight == DecayDays {
			limit = maxDecayDays
		}
		if _, known := w[weight]; !known {
			return nil, fmt.Errorf("there is no weight named %q", name)
		}
		if value < 0 || value > limit {
			return nil, fmt.Errorf("%s must be from 0 to %g", name, limit)
		}
		changed[weight] = value
	}

	for _, weight := range changed.reviewOnly() {
		if changed[weight] >= changed[Threshold] {
			return nil, fmt.Errorf("%s must stay below the threshold: alone, it must never join two people", weight)
		}
		// A tenant may do without the queue's namesakes, but not without its shared contacts and documents.
		if changed[weight] == 0 && weight != SameNameAndBirth {
			return nil, fmt.Errorf("%s must stay above 0, or its doubts would never be queued", weight)
		}
	}
	if changed[Suspicion] > changed[Threshold] {
		return nil, fmt.Errorf("%s cannot be above the threshold", Suspicion)
	}
	return changed, nil
}
