// Package pairing decides whether a page's report of a form and a webhook's are the same form, when they share
// no id. It works on keyed hashes of the values, so tracking keeps none of the values themselves.
package pairing

import (
	"context"
	"encoding/binary"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/words"
	"cortex/internal/shared/formfields"
	"cortex/internal/shared/pii"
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
	var f Fingerprint
	short := func(text string) uint32 { return binary.BigEndian.Uint32(hash(text)) }
	add := func(topic string, written notation, value string, shortened ...string) {
		id := short("topic " + topic)
		f.Traits = append(f.Traits, trait{Topic: id, Value: short(topic + "=" + value), Notation: written})
		for _, spelling := range shortened {
			f.Traits = append(f.Traits, trait{Topic: id, Value: short(topic + "=" + spelling), IsShortened: true})
		}
	}

	for _, field := range form.Personal {
		value, shortened, isContact := spellPersonal(field.Kind, field.Value.Expose())
		add(string(field.Kind), asText, value, shortened...)
		if isContact && value != "" && len(f.Contacts) < maxContacts {
			contact := int64(binary.BigEndian.Uint64(hash("contact " + value))) //nolint:gosec // any 64 bits will do
			if !slices.Contains(f.Contacts, contact) {
				f.Contacts = append(f.Contacts, contact)
			}
		}
	}
	for key, given := range form.Business {
		for _, wording := range append([]string{given}, form.Wordings[key]...) {
			written, value, shortened := spellBusiness(wording)
			add("field "+key, written, value, shortened...)
		}
	}
	if address, err := url.Parse(page); err == nil && page != "" {
		path := strings.ToLower(strings.Trim(address.Path, "/"))
		if path != "" || channel == facts.Web { // Some webhooks know only the site.
			add("page", asText, path)
		}
	}
	return f
}

// spellPersonal removes from a value what a builder may have changed.
func spellPersonal(kind pii.Kind, given string) (value string, shortened []string, isContact bool) {
	const (
		localDigits  = 8 // A builder may add the country and area codes.
		maxNameWords = 8
	)
	switch kind {
	case pii.Email, pii.GuardianEmail:
		return strings.ToLower(given), nil, true
	case pii.Phone, pii.GuardianPhone:
		digits := words.Digits(given)
		return digits[max(0, len(digits)-localDigits):], nil, len(digits) >= localDigits
	case pii.CPF:
		return strings.TrimLeft(words.Digits(given), "0"), nil, true
	case pii.Name, pii.SocialName, pii.GuardianName:
		parts := words.Split(given)
		for count := 1; count < min(len(parts), maxNameWords); count++ { // One report may lack the surname's field.
			shortened = append(shortened, inAnyOrder(parts[:count]))
		}
		return inAnyOrder(parts), shortened, false
	case pii.BirthDate:
		return numbersOf(given), nil, false
	default:
		return strings.Join(words.Split(given), ""), nil, false
	}
}

var (
	code         = regexp.MustCompile(`^[^\pL]+$|^[[:xdigit:]-]{32,}$`)
	linkingWords = words.NewSet(`a o e de da do das dos em of and`)
)

// spellBusiness is [spellPersonal] for a business value.
func spellBusiness(given string) (written notation, value string, shortened []string) {
	if code.MatchString(given) {
		return asCode, numbersOf(given), nil
	}
	if answer := formfields.ReadAnswer(given); answer != "" {
		return asTick, string(answer), nil
	}
	parts := words.SplitLabel(given)
	if len(parts) > 1 { // "Turma A" is not "Turma E".
		last := len(parts) - 1
		isLinking := func(word string) bool { return linkingWords[word] }
		parts = append(slices.DeleteFunc(slices.Clone(parts[:last]), isLinking), parts[last])
	}
	const abbreviation = 3
	abbreviated := slices.Clone(parts)
	for i := range min(len(parts), abbreviation) { // "adm", "eng-civil", "eng-mec"
		abbreviated[i] = words.Truncate(parts[i], abbreviation)
		shortened = append(shortened, inAnyOrder(abbreviated))
	}
	return asText, inAnyOrder(parts), shortened
}

func inAnyOrder(parts []string) string { return strings.Join(slices.Sorted(slices.Values(parts)), " ") }

// numbersOf is the same for a date however it is ordered and padded.
func numbersOf(text string) string {
	parts := words.Split(text)
	for i, part := range parts {
		parts[i] = strings.TrimLeft(part, "0")
	}
	return inAnyOrder(parts)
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
			if !isJudged || a.Notation < earlier.notation || a.Notation == earlier.notation && isSame {
				verdicts[a.Topic] = verdict{a.Notation, isSame}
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

// Expire deletes the fingerprints that are too old to be paired. It leaves a margin, so that it
// never waits for a writer. Two runs may overlap safely.
func Expire(ctx context.Context, db *postgres.DB, now time.Time) error {
	return db.Drain(ctx, `
		DELETE FROM unpaired_reports
		WHERE ctid = ANY (ARRAY(SELECT ctid FROM unpaired_reports WHERE created_at < ? LIMIT 20000))`,
		now.Add(-Window-time.Minute))
}
