// Package pairing decides whether a page's report of a form and a webhook's are the same form, when they share
// no id. It works on keyed hashes of the values, so tracking keeps none of the values themselves.
//
// [Of] makes a report's fingerprint, and [Traits.Agreement] compares two. Package ingest finds the candidates.
package pairing

import (
	"encoding/binary"
	"slices"
	"time"

	"cortex/internal/facts"
	"cortex/internal/shared/formfields"
)

// Window is how far apart the two reports may arrive. Some builders send their webhooks from a scheduled job.
const Window = 30 * time.Minute

// maxContacts bounds the rows and the locks that one form costs.
const maxContacts = 4

// Fingerprint is what a report is compared by.
type Fingerprint struct {
	// Contacts are the hashes of its e-mails, phones and CPF. Two reports are compared only if they share one.
	Contacts []int64
	Traits   Traits
}

// Traits are all that a report says.
type Traits []trait

// trait is one value. Its topic is a kind of personal data, a business key or the page.
type trait struct {
	Topic uint32 `json:"t"`
	Value uint32 `json:"v"`
	// IsShortened marks a shorter spelling that the other report may have: "Ana" for "Ana Lima".
	IsShortened bool     `json:"s,omitempty"`
	Notation    notation `json:"n,omitempty"`
}

// notation is how a value is written. Values are compared only within one notation, because one report
// may have an option's text where the other has its code or a mere "on". The lower tells more.
type notation uint8

const (
	asText notation = iota
	asTick
	asCode
)

// Form is one report of a form.
type Form struct {
	formfields.Sorted

	// Wordings are the other ways in which its business values may be worded, by key. See [Wordings].
	Wordings map[string][]string
}

// Of returns the fingerprint of a form that was sent from a page, which may be unknown.
// The hash must be keyed, and differ for each property.
func Of(form Form, page string, channel facts.Channel, hash func(string) []byte) Fingerprint {
	b := fingerprintBuilder{hash: hash}
	for _, field := range form.Personal {
		value, shortened, isContact := spellPersonal(field.Kind, field.Value.Expose())
		b.addTrait(string(field.Kind), asText, value, shortened)
		if isContact && value != "" {
			b.addContact(value)
		}
	}
	for key, given := range form.Business {
		for _, wording := range append([]string{given}, form.Wordings[key]...) {
			written, value, shortened := spellBusiness(wording)
			b.addTrait("field "+key, written, value, shortened)
		}
	}
	if path, isKnown := spellPage(page, channel); isKnown {
		b.addTrait("page", asText, path, nil)
	}
	return b.Fingerprint
}

type fingerprintBuilder struct {
	Fingerprint

	hash func(string) []byte
}

func (b *fingerprintBuilder) shortHash(text string) uint32 {
	return binary.BigEndian.Uint32(b.hash(text))
}

func (b *fingerprintBuilder) addTrait(topic string, written notation, value string, shortened []string) {
	id := b.shortHash("topic " + topic)
	b.Traits = append(b.Traits, trait{Topic: id, Value: b.shortHash(topic + "=" + value), Notation: written})
	for _, spelling := range shortened {
		b.Traits = append(b.Traits, trait{Topic: id, Value: b.shortHash(topic + "=" + spelling), IsShortened: true})
	}
}

func (b *fingerprintBuilder) addContact(value string) {
	if len(b.Contacts) == maxContacts {
		return
	}
	contact := int64(binary.BigEndian.Uint64(b.hash("contact " + value))) //nolint:gosec // Any 64 bits will do.
	if !slices.Contains(b.Contacts, contact) {
		b.Contacts = append(b.Contacts, contact)
	}
}

// Agreement counts the topics on which two reports agree. It is zero if they disagree on any that both know.
// Each topic is judged in the most telling notation that both reports have for it.
func (t Traits) Agreement(other Traits) int {
	type verdict struct {
		notation notation
		agrees   bool
	}
	verdicts := map[uint32]verdict{}
	for _, a := range t {
		for _, b := range other {
			if a.Topic != b.Topic || a.Notation != b.Notation {
				continue
			}
			isSame := a.Value == b.Value && (!a.IsShortened || !b.IsShortened)
			earlier, isJudged := verdicts[a.Topic]
			tellsMore := !isJudged || a.Notation < earlier.notation
			if tellsMore || (a.Notation == earlier.notation && isSame) {
				verdicts[a.Topic] = verdict{notation: a.Notation, agrees: isSame}
			}
		}
	}
	for _, v := range verdicts {
		if !v.agrees {
			return 0
		}
	}
	return len(verdicts)
}
