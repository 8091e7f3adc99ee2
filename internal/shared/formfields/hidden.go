package formfields

import (
	"regexp"
	"slices"
	"strings"

	"cortex/internal/platform/words"
	"cortex/internal/shared/pii"
)

// minNationalDigits is the length of the shortest number that is taken for the end of another.
const minNationalDigits = 7

// preferInternational is for phone widgets, which show a national number beside a flag and write the
// whole number into a field of their own. That one takes the place of what was typed.
func (f form) preferInternational() {
	typed := slices.Concat(f.filled(pii.Phone), f.filled(pii.GuardianPhone))
	wholes := f.where(func(e *entry) bool {
		isConfigured := e.key != "" || e.target != ""
		return !isConfigured && e.hasOneValue() && (e.hidden || strings.HasPrefix(e.values[0], "+"))
	})
	// Both lists are cut, so that a form of thousands of phones costs no more than an ordinary one.
	for _, whole := range wholes[:min(len(wholes), MaxRefusals)] {
		digits := words.Digits(whole.values[0])
		for _, e := range typed[:min(len(typed), MaxRefusals)] {
			if e == whole || e.hidden || e.kind == "" || !endsWithNumber(digits, e.values[0]) {
				continue
			}
			if strings.HasPrefix(whole.values[0], "+") {
				e.values[0] = whole.values[0]
			}
			whole.drop()
			break
		}
	}
}

func endsWithNumber(digits, number string) bool {
	national := strings.TrimLeft(words.Digits(number), "0") // without a trunk prefix
	return len(national) >= minNationalDigits && strings.HasSuffix(digits, national)
}

// recipient matches the name of an address that a form is sent to: "email_to", "para".
var recipient = regexp.MustCompile(` (?:to|para|pra) `)

// refuseHidden keeps the institution's own contacts from becoming every visitor's. A hidden value is the visitor's
// only if the form does not also ask for it. A hidden phone is usually where a WhatsApp button leads, so it
// must also be named as the student's, or come with a hidden name, as on the second page of a form.
func (f form) refuseHidden() {
	// These are the kinds that the visible fields ask for, and the personal values that were typed into them.
	asked := map[pii.Kind]bool{}
	typed := map[string]bool{}
	for _, e := range f.where(func(e *entry) bool { return !e.hidden }) {
		asked[e.kind] = true
		asked[e.declared] = true
		if e.kind != "" && len(e.values) > 0 {
			typed[spaced(e.values[0])] = true
		}
	}
	isCarriedOver := !asked[pii.Name] && len(f.filled(pii.Name)) > 0

	for _, e := range f {
		if !e.hidden || e.kind == "" || e.target != "" || len(e.values) == 0 || e.isDiallingCode() {
			continue
		}
		switch {
		case typed[spaced(e.values[0])]:
			e.drop()
		case asked[e.kind], recipient.MatchString(spaced(words.Key(e.name))):
			e.refuse(HiddenField)
		case e.kind == pii.Phone && !e.label.Student && !isCarriedOver:
			e.refuse(HiddenField)
		}
	}
}
