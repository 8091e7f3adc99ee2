package formfields

import (
	"slices"

	"cortex/internal/platform/words"
)

// Answer is what a form says of one part of consent. It is empty if the form says nothing.
type Answer string

// The answers.
const (
	Granted Answer = "granted"
	Denied  Answer = "denied"
)

// Consent is a form's answers.
type Consent struct{ Analytics, Ads Answer }

// With adds a field's answer to the parts that it is mapped to. Where two fields disagree, the refusal stands.
func (c Consent) With(target Target, answer Answer) Consent {
	if answer == "" {
		return c
	}
	if target != AdsConsent && c.Analytics != Denied {
		c.Analytics = answer
	}
	if target != AnalyticsConsent && c.Ads != Denied {
		c.Ads = answer
	}
	return c
}

var (
	refusing = words.NewSet(`nao n no not false falso 0 off unchecked desmarcado denied declined recuso recusado
		discordo negado nunca don`)
	granting = words.NewSet(`sim s yes y true verdadeiro 1 on x ok checked marcado granted accepted accept agree agreed
		aceito aceita aceite autorizo autorizado concordo consinto concedido`)
)

// ReadAnswer reads what a field that is mapped to consent holds. It is empty for text that is neither a yes nor a no.
// Any word of refusal makes a no, so "Não aceito" is one, and so is a text that is hard to read.
func ReadAnswer(value string) Answer {
	said := words.Split(value)
	switch {
	case len(said) == 0:
		return ""
	case refusing[said[0]], slices.Contains(said, "nao"), slices.Contains(said, "not"):
		return Denied
	case granting[said[0]], slices.ContainsFunc(said, grantsAnywhere):
		return Granted
	}
	return ""
}

// grantsAnywhere reports whether a word means yes wherever it stands, as in "Li e aceito".
// A short one, such as "on" or "x", counts only at the start.
func grantsAnywhere(word string) bool { return granting[word] && len(word) > 4 }

// answer reads an entry that is mapped to consent. A checkbox's value is the page's own text, so only its tick counts.
func (e *entry) answer() Answer {
	if len(e.values) == 0 {
		if e.input == "checkbox" {
			return Denied
		}
		return ""
	}
	// A framework may put a hidden 0 before its checkbox, which then adds a 1.
	last := e.values[len(e.values)-1]
	if e.input == "checkbox" && !refusing[words.Fold(last)] {
		return Granted
	}
	return ReadAnswer(last)
}
