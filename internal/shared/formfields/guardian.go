package formfields

import (
	"slices"

	"cortex/internal/shared/pii"
)

// guardianKinds are what is kept of a guardian, by the kind that it would be of the submitter.
var guardianKinds = map[pii.Kind]pii.Kind{
	pii.Name:  pii.GuardianName,
	pii.Email: pii.GuardianEmail,
	pii.Phone: pii.GuardianPhone,
}

// adoptGuardian takes what is plainly a contact from under a guardian's label, whatever else the label says.
// A name under the bare word "Responsável" is taken only beside such a contact: in a CRM, that is the salesperson.
func (f form) adoptGuardian() {
	left := f.where(func(e *entry) bool {
		return e.label.Guardian && e.isRefusedByLabel() && !e.hidden && !e.isChoice() && e.hasOneValue()
	})
	for _, e := range left {
		if shape := e.shape(); shape == pii.Email || shape == pii.Phone {
			e.take(guardianKinds[shape])
		}
	}

	hasContact := f.has(pii.GuardianEmail) || f.has(pii.GuardianPhone)
	if f.has(pii.GuardianName) || !hasContact {
		return
	}
	for _, e := range left {
		isBareLabel := len(e.label.Kinds) == 0 && !e.label.Vague
		asksName := isBareLabel || slices.Contains(e.label.Kinds, pii.Name)
		if e.kind == "" && asksName && e.looksLikeName() {
			e.take(pii.GuardianName)
		}
	}
}

// adoptChild takes a child's name for the student's, in a form that names a guardian and no student.
// Without it, siblings who share an e-mail look like one person. Of two children, neither is taken.
func (f form) adoptChild() {
	if !f.has(pii.GuardianName) || f.has(pii.Name) || f.has(pii.SocialName) {
		return
	}
	names := f.where(func(e *entry) bool {
		asksName := e.label.Child && !e.label.Vague && slices.Equal(e.label.Kinds, []pii.Kind{pii.Name})
		return asksName && e.isRefusedByLabel() && !e.hidden && !e.isChoice() && e.hasOneValue() && e.looksLikeName()
	})
	if starts := names.where((*entry).startsName); len(starts) > 0 && starts.lone() {
		names.adopt(pii.Name)
	}
}
