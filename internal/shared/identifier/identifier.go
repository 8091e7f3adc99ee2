// Package identifier normalises personal values so that equal ones compare
// equal. It does nothing clever: a wrong merge costs more than a missed one.
//
// Begin with [Parse]. The rules for phones, documents and birth dates each have a file.
package identifier

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"cortex/internal/platform/words"
	"cortex/internal/shared/pii"
)

// Identifier is one personal value, ready to store and compare.
type Identifier struct {
	Kind pii.Kind
	// Value is normalised if it is valid, and otherwise only trimmed.
	Value pii.Text
	// Country is the ISO 3166 alpha-2 code of a document's issuer, if known.
	Country string
	Valid   bool
	// Placeholder marks what people type to get past a required field. It may
	// well be valid, but it identifies nobody.
	Placeholder bool
}

// Parse normalises fields, in their order, leaving out blanks and duplicates.
// A passport's country becomes part of the passport. A field gives one value: see [SplitContacts].
func Parse(fields []pii.Field) []Identifier { return parseOn(time.Now(), fields) }

func parseOn(today time.Time, fields []pii.Field) []Identifier {
	var ids []Identifier
	seen := map[Identifier]bool{}
	issuer := passportCountry(fields)
	for _, field := range valuesOf(fields) {
		typed := field.Value.Expose()
		id := Identifier{Kind: field.Kind, Country: issuers[field.Kind]}
		if field.Kind == pii.Passport {
			id.Country = issuer
		}
		value, valid := normalise(id, typed, today)
		if !valid {
			value = typed
		}
		id.Value = pii.Text(value)
		id.Valid = valid
		id.Placeholder = isPlaceholder(field.Kind.Base(), value)
		if !seen[id] {
			seen[id] = true
			ids = append(ids, id)
		}
	}
	return ids
}

// valuesOf returns the fields that are worth keeping, without what cannot be seen in them.
func valuesOf(fields []pii.Field) []pii.Field {
	var values []pii.Field
	for _, field := range fields {
		field.Value = pii.Text(visible(field.Value.Expose()))
		if field.Value != "" && field.Kind != pii.PassportCountry && !repeatsCivilName(field, fields) {
			values = append(values, field)
		}
	}
	return values
}

// repeatsCivilName reports whether a social name is only the name again, as many type it who have none.
func repeatsCivilName(field pii.Field, fields []pii.Field) bool {
	return field.Kind == pii.SocialName && slices.ContainsFunc(fields, func(other pii.Field) bool {
		return other.Kind == pii.Name && words.Squeeze(other.Value.Expose()) == words.Squeeze(field.Value.Expose())
	})
}

func normalise(id Identifier, typed string, today time.Time) (value string, valid bool) {
	switch id.Kind.Base() {
	case pii.Name:
		return strings.Join(strings.Fields(typed), " "), strings.ContainsFunc(typed, unicode.IsLetter)
	case pii.Email:
		return strings.ToLower(typed), isEmail(typed)
	case pii.Phone:
		return phone(typed)
	case pii.BirthDate:
		return birthDate(typed, today)
	case pii.WhatsAppID:
		return typed, IsWhatsAppID(typed)
	case pii.WhatsAppUsername:
		return whatsAppUsername(typed)
	default:
		return document(id.Kind, id.Country, typed)
	}
}

// visible trims s and drops what cannot be seen, such as the direction marks
// that come with a number copied from a chat.
func visible(s string) string {
	if !words.IsLatin(s) {
		s = norm.NFC.String(strings.Map(visibleRune, s))
	}
	return strings.TrimSpace(s)
}

// visibleRune is a mapping for [strings.Map]. It makes every space a plain one, and drops what cannot be seen.
func visibleRune(r rune) rune {
	switch {
	case unicode.IsSpace(r):
		return ' '
	case unicode.In(r, unicode.Cc, unicode.Cf):
		return -1
	default:
		return r
	}
}
