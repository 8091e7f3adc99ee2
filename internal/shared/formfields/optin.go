package formfields

import (
	"slices"
	"strings"

	"cortex/internal/platform/words"
	"cortex/internal/shared/pii"
)

var yesOrNo = words.NewSet(`sim nao s n aceito autorizo concordo quero verdadeiro falso
	yes no y true false on off checked unchecked ok`)

// isYesOrNo reports whether a value is a checkbox's: "on", "1", "Sim, quero receber".
func isYesOrNo(value string) bool {
	if strings.ContainsAny(value, "@0123456789") {
		return value == "0" || value == "1"
	}
	first, _, _ := strings.Cut(words.Fold(value), " ")
	return yesOrNo[strings.TrimRight(first, ",.!")]
}

// dropOptIns takes a checkbox's answers out of a contact field, and refuses the
// field if it holds nothing else. Any other value stays, however mistyped.
func (e *entry) dropOptIns() {
	kind := e.kind
	if e.unplaced {
		kind = e.declared
	}
	contactKinds := []pii.Kind{pii.Email, pii.Phone, pii.GuardianEmail, pii.GuardianPhone}
	// A country code of 1 looks like a ticked box.
	isContact := slices.Contains(contactKinds, kind) && e.label.Part != pii.CountryCode
	if !isContact || !slices.ContainsFunc(e.values, isYesOrNo) {
		return
	}
	contacts := slices.DeleteFunc(slices.Clone(e.values), isYesOrNo)
	if len(contacts) > 0 {
		e.values = contacts
	} else {
		e.refuse(PersonalData)
	}
}
