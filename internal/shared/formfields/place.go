package formfields

import (
	"cmp"
	"slices"
	"strings"

	"cortex/internal/platform/words"
	"cortex/internal/shared/campaign"
	"cortex/internal/shared/pii"
)

// place decides where the entry goes on its own evidence.
func (e *entry) place(rules Rules) {
	e.target = e.mappedTo(rules)
	switch {
	case e.target == Ignore:
	case e.withheld && e.isPlumbing():
	case e.withheld || e.input == "password":
		e.refusal = SecretField
	case e.target == "":
		e.placeByLabel(rules)
	case e.target.IsConsent():
		e.consent = e.target
	case nameParts[e.target] != pii.Whole:
		e.kind = pii.Name
		e.label.Part = nameParts[e.target]
	case e.target.IsPersonal():
		e.kind = pii.Kind(e.target)
	case rules.BusinessKeys[string(e.target)]:
		e.key = string(e.target)
	default:
		e.refusal = UncataloguedKey
	}
	e.dropOptIns()
}

// mappedTo returns the entry's target in the field map, or "". Builders give the same id
// to different fields of different forms, so an id never puts personal data in clear.
func (e *entry) mappedTo(rules Rules) Target {
	byName := rules.Map[rules.mapped.find(e.name)]
	byID := rules.Map[rules.mapped.find(e.id)]
	target := cmp.Or(byName, byID)
	mayLeak := e.asksPersonal() || (byName == "" && e.mayBePersonal())
	if rules.BusinessKeys[target] && mayLeak {
		return ""
	}
	return Target(target)
}

// asksPersonal reports whether the label asks a visitor to type somebody's personal data. Its key may be too short to
// show it.
func (e *entry) asksPersonal() bool { return !e.isChoice() && e.label.Personal }

// mayBePersonal reports whether a visitor may type somebody's personal data into the entry.
func (e *entry) mayBePersonal() bool { return e.asksPersonal() || e.declared != "" }

func (e *entry) placeByLabel(rules Rules) {
	e.param = cmp.Or(campaign.Param(e.name), campaign.Param(leaf(e.name)), campaign.Param(leaf(e.id)))
	isPlumbing := e.isPlumbing()
	if e.label.Secret && !e.isChoice() && e.param == "" {
		if !isPlumbing {
			e.refusal = SecretField
		}
		return
	}
	if e.param == "" && !isPlumbing {
		e.kind = e.labelledKind()
	}
	if e.kind == "" && !e.asksPersonal() {
		e.key = e.cataloguedKey(rules)
	}
	if e.kind != "" || e.key != "" || e.param != "" || isPlumbing {
		return
	}

	e.refusal = UncataloguedKey
	if e.asksPersonal() {
		e.refusal = PersonalData
	}
	e.unplaced = !e.label.Foreign && !e.hidden && !e.isChoice()
}

func (e *entry) cataloguedKey(rules Rules) string {
	key := rules.catalogued.find(e.name)
	// An id outlives the label that it was made for, so it never puts personal data in clear.
	if key == "" && !e.mayBePersonal() {
		key = cmp.Or(rules.catalogued.find(e.id), rules.catalogued.find(topicOf(e.name)))
	}
	if !rules.BusinessKeys[key] {
		return ""
	}
	return key
}

// labelledKind is the kind of personal data that the label plainly asks for, or "".
// Where it offers a choice ("CPF/CNPJ"), the value decides.
func (e *entry) labelledKind() pii.Kind {
	offered := e.label.Kinds
	if len(offered) == 0 || e.isChoice() && !e.canBePicked() {
		return ""
	}
	// A CNPJ is always something else's.
	if slices.Contains(offered, pii.CNPJ) && len(e.values) > 0 && isCNPJ(e.values[0]) {
		return pii.CNPJ
	}
	if e.label.Vague || e.label.Foreign && !e.label.Guardian {
		return ""
	}

	kind := offered[0]
	if len(e.values) > 0 {
		shape := pii.KindOf(e.values[0])
		// An account's "user name" is often its e-mail.
		if slices.Contains(offered, shape) || kind == pii.Name && shape == pii.Email {
			kind = shape
		}
	}
	if e.label.Guardian {
		return guardianKinds[kind]
	}
	return kind
}

// canBePicked reports whether the label asks for something that forms offer in a list. A name or a contact never is.
func (e *entry) canBePicked() bool {
	return e.label.Part >= pii.CountryCode || slices.Contains(e.label.Kinds, pii.PassportCountry)
}

func isCNPJ(value string) bool {
	return pii.ValidCNPJ(strings.ToUpper(words.Squeeze(value)))
}

// take places the entry as personal data of a kind.
func (e *entry) take(kind pii.Kind) {
	e.kind = kind
	e.refusal = ""
}

// refuse leaves the entry out for good.
func (e *entry) refuse(code string) {
	e.kind = ""
	e.refusal = code
	e.unplaced = false
}

// drop leaves out an entry whose value another one holds.
func (e *entry) drop() { e.refuse("") }
