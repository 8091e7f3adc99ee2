package identifier

import (
	"unicode/utf8"

	"cortex/internal/platform/fault"
	"cortex/internal/shared/pii"
)

// The limits of what an operator types.
const (
	// MaxTypedLength is in characters.
	MaxTypedLength = 255
	maxTypedValues = 30
)

// Typed is a person as an operator describes them. Any value may be blank. It is the graph's input, and
// hides nothing from a log, so turn it into [Typed.Fields] at once.
type Typed struct {
	Name, SocialName, BirthDate                string
	Emails, Phones                             []string
	CPF, RG, Passport, PassportCountry         string
	GuardianName, GuardianEmail, GuardianPhone string
}

// Fields returns the values that are not blank. It refuses more, or longer, than a real person has.
func (t Typed) Fields() ([]pii.Field, error) {
	var fields []pii.Field
	add := func(kind pii.Kind, values ...string) {
		for _, value := range values {
			if visible(value) != "" {
				fields = append(fields, pii.Field{Kind: kind, Value: pii.Text(value)})
			}
		}
	}
	add(pii.Name, t.Name)
	add(pii.SocialName, t.SocialName)
	add(pii.BirthDate, t.BirthDate)
	add(pii.Email, t.Emails...)
	add(pii.Phone, t.Phones...)
	add(pii.CPF, t.CPF)
	add(pii.RG, t.RG)
	add(pii.Passport, t.Passport)
	add(pii.PassportCountry, t.PassportCountry)
	add(pii.GuardianName, t.GuardianName)
	add(pii.GuardianEmail, t.GuardianEmail)
	add(pii.GuardianPhone, t.GuardianPhone)

	if len(fields) > maxTypedValues {
		return nil, fault.LimitExceeded.Errorf("a person may have at most %d values", maxTypedValues)
	}
	for _, field := range fields {
		if utf8.RuneCountInString(field.Value.Expose()) > MaxTypedLength {
			return nil, fault.LimitExceeded.Errorf("%s is longer than %d characters", field.Kind, MaxTypedLength)
		}
	}
	return fields, nil
}

// Flaw is why a value is unfit to use. Neither of its texts holds the value.
type Flaw struct {
	// Code is such as invalid_cpf.
	Code  string
	Cause string
}

var invalidFlaws = map[pii.Kind]Flaw{
	pii.Name:      {Code: "invalid_name", Cause: "a name needs letters"},
	pii.Email:     {Code: "invalid_email", Cause: "write one e-mail address, such as ana@example.com"},
	pii.Phone:     {Code: "invalid_phone", Cause: "write one phone with its area code, or with + and its country code"},
	pii.BirthDate: {Code: "invalid_birth_date", Cause: "write a past date, such as 14/03/2006 or 2006-03-14"},
	pii.CPF:       {Code: "invalid_cpf", Cause: "a CPF has 11 digits, and its last two must agree with the others"},
}

// Flaw reports what is wrong with a value. A form's value is kept whatever it is, but an operator can type theirs
// again.
func (id Identifier) Flaw() (flaw Flaw, isFlawed bool) {
	if id.Placeholder {
		return Flaw{Code: "placeholder_value", Cause: "that value is a placeholder, which identifies nobody"}, true
	}
	if id.Valid {
		return Flaw{}, false
	}
	if flaw, isKnown := invalidFlaws[id.Kind.Base()]; isKnown {
		return flaw, true
	}
	return Flaw{Code: "invalid_document", Cause: "that number does not have the form of its kind of document"}, true
}
