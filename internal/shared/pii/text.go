// Package pii holds personal data so that it cannot leak by accident, and
// recognises it by its shape or by the name of its field.
//
// Begin with [Text], which holds a value. [Redact] finds values in free text, and [ReadLabel] reads a field's name.
package pii

import (
	"fmt"
	"slices"
)

// Redacted stands where personal data was removed.
const Redacted = "[redacted]"

// Text is a personal value. It prints, logs and marshals as [Redacted]; only
// [Text.Expose] gives the value, so every use of it can be found. Keep it out of
// map keys and unexported fields, where fmt and encoding/json cannot call its methods.
type Text string

// Expose returns the value in clear.
func (t Text) Expose() string { return string(t) }

// Format hides the value from every fmt verb.
func (Text) Format(f fmt.State, _ rune) { _, _ = fmt.Fprint(f, Redacted) }

// MarshalText hides the value from slog and encoding/json.
func (Text) MarshalText() ([]byte, error) { return []byte(Redacted), nil }

// Kind says what a personal value is.
type Kind string

// The kinds of personal data that Cortex keeps.
const (
	Name            Kind = "name"
	Email           Kind = "email"
	Phone           Kind = "phone"
	BirthDate       Kind = "birth_date"
	CPF             Kind = "cpf"
	CNPJ            Kind = "cnpj"
	RG              Kind = "rg"
	SSN             Kind = "ssn"
	Passport        Kind = "passport"
	PassportCountry Kind = "passport_country"
	// SocialName is the name by which a person is addressed, where that is not their civil name.
	SocialName Kind = "social_name"
	// These are of whoever answers for the person. They never identify anybody.
	GuardianName  Kind = "guardian_name"
	GuardianEmail Kind = "guardian_email"
	GuardianPhone Kind = "guardian_phone"
	// WhatsAppID is the business-scoped user id by which WhatsApp names a sender, who may hide their phone.
	WhatsAppID Kind = "whatsapp_id"
	// WhatsAppUsername is for people to read. Its owner can give it up to somebody else, so it identifies nobody.
	WhatsAppUsername Kind = "whatsapp_username"
)

// Kinds lists those that a form or a file can give.
var Kinds = []Kind{
	Name, Email, Phone, BirthDate, CPF, CNPJ, RG, SSN, Passport, PassportCountry,
	SocialName, GuardianName, GuardianEmail, GuardianPhone,
}

// StoredKinds adds those that only WhatsApp can give.
var StoredKinds = slices.Concat(Kinds, []Kind{WhatsAppID, WhatsAppUsername})

// IsContact reports whether a value of this kind reaches the person themselves, and is evidence of who they are.
func (k Kind) IsContact() bool { return k == Email || k == Phone || k == WhatsAppID }

// Base returns the kind whose format a value of this kind has: a guardian's phone is written as any phone is.
func (k Kind) Base() Kind {
	switch k {
	case SocialName, GuardianName:
		return Name
	case GuardianEmail:
		return Email
	case GuardianPhone:
		return Phone
	default:
		return k
	}
}

// OfGuardian reports whether a value of this kind is a guardian's, and not the person's own.
func (k Kind) OfGuardian() bool { return k == GuardianName || k == GuardianEmail || k == GuardianPhone }

// IsOwnName reports whether a value of this kind is the person's civil or social name.
func (k Kind) IsOwnName() bool { return k == Name || k == SocialName }

// Field is one personal value, as it was typed.
type Field struct {
	Kind  Kind
	Value Text
}
