package formfields

import (
	"regexp"
	"slices"
	"strings"

	"cortex/internal/platform/words"
	"cortex/internal/shared/pii"
)

// disownByID goes by an id that says that a field is somebody else's ("email_responsavel", labelled only "E-mail"
// under a heading). A guardian's value is kept as such. Anybody else's would be lost, so that takes another
// field of its kind too: alone, an id proves too little.
func (f form) disownByID() {
	for _, kind := range pii.Kinds {
		filled := f.filled(kind)
		var others form
		for _, e := range filled {
			byID := pii.ReadLabel(e.id)
			switch {
			case e.target != "" || e.label.Student || !slices.Contains(byID.Kinds, kind):
			case byID.Guardian && guardianKinds[kind] != "":
				e.take(guardianKinds[kind])
			case byID.Foreign || byID.Doubtful:
				others = append(others, e)
			}
		}
		if len(others) == len(f.filled(kind)) {
			continue
		}
		for _, e := range others {
			e.refuse(PersonalData)
		}
	}
}

// adoptByID places a field whose label says too little ("Como falamos com você?") by an id that is plain. An id
// outlives the label that it was made for, so the value must fit it, and the label must not ask for something else.
func (f form) adoptByID() {
	hasName := f.has(pii.Name)
	for _, e := range f {
		kind, part := e.kindByID()
		isSecondName := kind == pii.Name && hasName && part <= pii.GivenName
		if kind != "" && !isSecondName {
			e.take(kind)
			e.label.Part = part
		}
	}
}

// kindByID returns what a refused entry's id says that it holds, or "" if the id is not to be believed.
func (e *entry) kindByID() (pii.Kind, pii.Part) {
	isTypedOnce := !e.isChoice() && e.hasOneValue()
	if e.id == "" || !e.isRefusedByLabel() || !isTypedOnce || MentionsSomebodyElse(e.name) {
		return "", pii.Whole
	}

	byID := pii.ReadLabel(e.id)
	isPlain := len(byID.Kinds) == 1 && !byID.Vague
	isStrangers := byID.Foreign && !byID.Guardian
	if !isPlain || isStrangers {
		return "", pii.Whole
	}

	kind := byID.Kinds[0]
	if e.labelRulesOut(kind) || !e.fits(kind) {
		return "", pii.Whole
	}
	if byID.Guardian {
		return guardianKinds[kind], byID.Part
	}
	return kind, byID.Part
}

// labelRulesOut reports whether the label asks for somebody else's value of this kind, or for another kind.
func (e *entry) labelRulesOut(kind pii.Kind) bool {
	if slices.Contains(e.label.Kinds, kind) {
		return e.label.Foreign || e.label.Doubtful
	}
	return e.label.Personal
}

// fits reports whether the entry's value could be one of this kind, however mistyped.
func (e *entry) fits(kind pii.Kind) bool {
	const minDigits = 6
	switch kind {
	case pii.Name, pii.SocialName:
		return !e.label.Thing && e.looksLikeName()
	case pii.Email:
		return strings.Contains(e.values[0], "@") && len(strings.Fields(e.values[0])) <= 2
	case pii.PassportCountry:
		return false
	default:
		return len(words.Digits(e.values[0])) >= minDigits && len(strings.Fields(e.values[0])) <= 5
	}
}

// adoptDeclared places fields by the type of their input. Builders also use
// "tel" for any number, to get the keypad, so under a label with unknown words
// the value must fit, and be the only one of its kind.
func (f form) adoptDeclared() {
	for _, kind := range []pii.Kind{pii.Email, pii.Phone} {
		var doubtful form
		for _, e := range f {
			isOpen := e.unplaced && e.kind == "" && !e.label.Doubtful
			hasValue := len(e.values) > 0 && !tooLong(e.values[0])
			asksForAnotherKind := e.label.Personal && !slices.Contains(e.label.Kinds, kind)
			if e.declared != kind || !isOpen || !hasValue || asksForAnotherKind {
				continue
			}
			switch {
			case !e.label.Vague:
				e.take(kind)
			case slices.Contains(e.label.Kinds, kind) || e.shape() == kind:
				doubtful = append(doubtful, e)
			}
		}
		if !f.has(kind) {
			doubtful.adoptIfLone(kind)
		}
	}
}

// adoptContacts saves the lead of a form whose labels say too little. It looks
// only at unplaced fields, so never at one that is somebody else's.
func (f form) adoptContacts() {
	byShape := map[pii.Kind]form{}
	for _, e := range f {
		if e.open() && !e.label.Doubtful {
			kind := e.shape()
			byShape[kind] = append(byShape[kind], e)
		}
	}
	// A vague label that mentions what its value plainly is: "WhatsApp para receber o edital".
	for _, kind := range []pii.Kind{pii.Email, pii.Phone, pii.CPF} {
		if f.has(kind) {
			continue
		}
		for _, e := range byShape[kind] {
			if slices.Contains(e.label.Kinds, kind) {
				e.take(kind)
			}
		}
	}
	if !slices.ContainsFunc(f, func(e *entry) bool { return e.kind == pii.Email && !e.hidden }) {
		byShape[pii.Email].adoptIfLone(pii.Email)
	}
	if !slices.ContainsFunc(f, (*entry).identifies) {
		byShape[pii.Phone].adoptIfLone(pii.Phone)
		byShape[pii.CPF].adoptIfLone(pii.CPF)
	}
	// A label that asks for something else rules out a phone, but a field that has none can only go by its value.
	if !f.has(pii.Phone) {
		byShape[pii.Phone].where((*entry).isUnlabelled).adoptIfLone(pii.Phone)
	}
}

// generatedID matches a name that a builder made up: "3", "input_3", "Field12", or a long random word.
var generatedID = regexp.MustCompile(`(?i)^(?:(?:field|input)_?)?\d+$|^[a-z0-9]{20,}$`)

func (e *entry) isUnlabelled() bool {
	return generatedID.MatchString(e.name) && strings.ContainsAny(e.name, "0123456789")
}

// adoptDoubtful takes a contact that may be somebody else's when the form has no
// other of its kind. It never takes a document, which alone would join two people.
func (f form) adoptDoubtful() {
	for _, kind := range []pii.Kind{pii.Email, pii.Phone} {
		if f.has(kind) {
			continue
		}
		needed := kind == pii.Email || !slices.ContainsFunc(f, (*entry).identifies)
		f.where(func(e *entry) bool {
			if !e.open() || !e.label.Doubtful {
				return false
			}
			named := slices.Contains(e.label.Kinds, kind)
			declared := e.declared == kind
			if e.shape() == kind {
				return named || declared || needed
			}
			return named && declared
		}).adoptIfLone(kind)
	}
}

// open reports whether the entry has one value, and still no place for it.
func (e *entry) open() bool {
	return e.unplaced && e.kind == "" && e.hasOneValue()
}

func (e *entry) hasOneValue() bool { return len(e.values) == 1 && !tooLong(e.values[0]) }

// isRefusedByLabel reports whether nothing but its label keeps the entry from a place.
func (e *entry) isRefusedByLabel() bool {
	return e.target == "" && (e.refusal == UncataloguedKey || e.refusal == PersonalData)
}

// shape is what the entry's one value plainly is. Digits that fit both a phone
// and a CPF are a CPF only if the label mentions one.
func (e *entry) shape() pii.Kind {
	if slices.Contains(e.label.Kinds, pii.CPF) && pii.ValidCPF(e.values[0]) {
		return pii.CPF
	}
	return pii.KindOf(e.values[0])
}

// adoptIfLone takes the entries if they all hold one value: of two, neither is
// known to be the submitter's.
func (f form) adoptIfLone(kind pii.Kind) {
	if f.lone() {
		f.adopt(kind)
	}
}

func (f form) lone() bool {
	return !slices.ContainsFunc(f, func(e *entry) bool { return !strings.EqualFold(e.values[0], f[0].values[0]) })
}

func (f form) adopt(kind pii.Kind) {
	for _, e := range f {
		e.take(kind)
	}
}

func (e *entry) identifies() bool {
	identifiers := []pii.Kind{pii.Email, pii.Phone, pii.CPF, pii.SSN, pii.Passport}
	return len(e.values) > 0 && !e.hidden && !e.isDiallingCode() && slices.Contains(identifiers, e.kind)
}
