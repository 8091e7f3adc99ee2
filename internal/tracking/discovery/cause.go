package discovery

import (
	"cmp"
	"regexp"
	"strings"

	"cortex/internal/platform/words"
	"cortex/internal/shared/formfields"
	"cortex/internal/shared/pii"
)

const maxCauseName = 100

// Cause is why something was refused.
type Cause struct {
	Code string
	// Name is that of the field, the type of event or the origin.
	Name string
	// FieldKey is what an operator must catalogue or map in order to end the refusals, if anything is.
	FieldKey string
}

var notInNames = regexp.MustCompile(`[^\pL\pN_.,:/?!()\[\]-]+`)

// NewCause takes a name as a client sent it, and keeps nothing personal of it.
func NewCause(code, name string) Cause { return Cause{Code: code, Name: sanitizeName(name)} }

// sanitizeName makes a client's text fit to store and to show to an operator.
func sanitizeName(name string) string {
	name, _ = pii.Redact(name)
	name = notInNames.ReplaceAllString(name, " ")
	return strings.TrimSpace(words.Truncate(name, maxCauseName))
}

// IsResolved reports whether an operator has since catalogued, mapped or ignored the cause's field.
func (c Cause) IsResolved(rules formfields.Rules) bool {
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
