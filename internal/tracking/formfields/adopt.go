package formfields

import (
	"slices"
	"strings"

	"cortex/internal/platform/pii"
)

// disownByAlias refuses a field whose id says that it is somebody else's
// ("email_responsavel", labelled only "E-mail" under a heading), provided that
// the form has another of its kind: alone, an id proves too little.
func (f form) disownByAlias() {
	for _, kind := range pii.Kinds {
		filled := f.filled(kind)
		others := slices.DeleteFunc(slices.Clone(filled), func(e *entry) bool {
			alias := pii.ReadLabel(e.alias)
			return e.target != "" || !alias.Foreign && !alias.Doubtful || !slices.Contains(alias.Kinds, kind)
		})
		if len(others) == len(filled) {
			continue
		}
		for _, e := range others {
			e.kind, e.refusal = "", PersonalData
		}
	}
}

// adoptDeclared places fields by the type of their input. Builders also use
// "tel" for any number, to get the keypad, so under a label with unknown words
// the value must fit, and be the only one of its kind.
func (f form) adoptDeclared() {
	for _, kind := range []pii.Kind{pii.Email, pii.Phone} {
		var doubtful form
		for _, e := range f {
			switch {
			case !e.unplaced || e.label.Doubtful || e.declared != kind || len(e.values) == 0 || tooLong(e.values[0]):
			case e.label.Personal && !slices.Contains(e.label.Kinds, kind):
			case !e.label.Vague:
				e.kind, e.refusal = kind, ""
			case slices.Contains(e.label.Kinds, kind) || e.shape() == kind:
				doubtful = append(doubtful, e)
			}
		}
		if len(f.filled(kind)) == 0 {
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
		if len(f.filled(kind)) > 0 {
			continue
		}
		for _, e := range byShape[kind] {
			if slices.Contains(e.label.Kinds, kind) {
				e.kind, e.refusal = kind, ""
			}
		}
	}
	if !slices.ContainsFunc(f, func(e *entry) bool { return e.kind == pii.Email }) {
		byShape[pii.Email].adoptIfLone(pii.Email)
	}
	if !slices.ContainsFunc(f, (*entry).identifies) {
		byShape[pii.Phone].adoptIfLone(pii.Phone)
		byShape[pii.CPF].adoptIfLone(pii.CPF)
	}
}

// adoptDoubtful takes a contact that may be somebody else's when the form has no
// other of its kind. It never takes a document, which alone would join two people.
func (f form) adoptDoubtful() {
	for _, kind := range []pii.Kind{pii.Email, pii.Phone} {
		if len(f.filled(kind)) > 0 {
			continue
		}
		needed := kind == pii.Email || !slices.ContainsFunc(f, (*entry).identifies)
		f.where(func(e *entry) bool {
			if !e.open() || !e.label.Doubtful {
				return false
			}
			named, declared := slices.Contains(e.label.Kinds, kind), e.declared == kind
			return named && declared || e.shape() == kind && (named || declared || needed)
		}).adoptIfLone(kind)
	}
}

// open reports whether the entry has one value, and still no place for it.
func (e *entry) open() bool {
	return e.unplaced && e.kind == "" && len(e.values) == 1 && !tooLong(e.values[0])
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
		e.kind, e.refusal = kind, ""
	}
}

func (e *entry) identifies() bool {
	return len(e.values) > 0 && slices.Contains([]pii.Kind{pii.Email, pii.Phone, pii.CPF, pii.SSN, pii.Passport}, e.kind)
}
