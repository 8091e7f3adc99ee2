package sightings

import (
	"regexp"
	"strings"

	"cortex/internal/platform/formfields"
	"cortex/internal/platform/pii"
	"cortex/internal/platform/words"
)

const maxCauseName = 100

// Cause is why something was refused: a code, and the name of the field, type or origin.
type Cause struct{ Code, Name string }

var notInNames = regexp.MustCompile(`[^\pL\pN_.:/\[\]-]+`)

// NewCause takes a name as a client sent it, and keeps nothing personal of it.
func NewCause(code, name string) Cause {
	name, _ = pii.Redact(name)
	return Cause{code, words.Truncate(notInNames.ReplaceAllString(name, " "), maxCauseName)}
}

// IsSettled reports whether the cause needs no more attention: an operator has since catalogued, mapped or ignored its field.
func (c Cause) IsSettled(rules formfields.Rules) bool {
	switch c.Code {
	case formfields.UncataloguedKey:
		return rules.Covers(c.Name)
	case formfields.PersonalData, formfields.SecretField, formfields.HiddenField:
		return rules.Ignores(c.Name)
	default:
		return false
	}
}

// Cause returns what a sighting of a [Refusal] stands for.
func (s Sighting) Cause() Cause {
	code, name, _ := strings.Cut(s.Name, " ")
	return Cause{code, name}
}
