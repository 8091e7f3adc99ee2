package sightings

import (
	"cmp"
	"regexp"
	"strings"

	"cortex/internal/platform/words"
	"cortex/internal/shared/formfields"
	"cortex/internal/shared/pii"
)

const maxCauseName = 100

// Cause is why something was refused: a code, and the name of the field, type or origin.
type Cause struct {
	Code, Name string
	// FieldKey is what to catalogue or map in order to end it, if anything is.
	FieldKey string
}

var notInNames = regexp.MustCompile(`[^\pL\pN_.,:/?!()\[\]-]+`)

// NewCause takes a name as a client sent it, and keeps nothing personal of it.
func NewCause(code, name string) Cause { return Cause{Code: code, Name: showable(name)} }

func showable(name string) string {
	name, _ = pii.Redact(name)
	return strings.TrimSpace(words.Truncate(notInNames.ReplaceAllString(name, " "), maxCauseName))
}

// IsSettled reports whether the cause needs no more attention: an operator has since catalogued, mapped or ignored its field.
func (c Cause) IsSettled(rules formfields.Rules) bool {
	field := cmp.Or(c.FieldKey, c.Name)
	switch c.Code {
	case formfields.UncataloguedKey:
		return rules.Covers(field)
	case formfields.PersonalData, formfields.SecretField, formfields.HiddenField:
		return rules.MapsToBuiltIn(field)
	default:
		return false
	}
}

// Cause returns what a sighting of a [Refusal] stands for.
func (s Sighting) Cause() Cause {
	code, name, _ := strings.Cut(s.Name, " ")
	return Cause{Code: code, Name: name, FieldKey: s.FieldKey}
}
