package formfields

import (
	"cmp"
	"slices"
	"strings"

	"cortex/internal/platform/pii"
	"cortex/internal/platform/words"
	"cortex/internal/tracking/scrub"
)

// entry is a field on its way to one of three places: kind, key or refusal is set.
type entry struct {
	name, alias string
	values      []string
	label       pii.Label
	declared    pii.Kind
	// target is where the field map sends it.
	target string

	kind    pii.Kind
	key     string
	refusal string
	// unplaced is a refused field that may still turn out to be the contact.
	unplaced bool
}

type form []*entry

func place(fields []Field, rules Rules) form {
	fieldMap, catalogue := rules.mapped, rules.catalogued
	entries := make(form, 0, len(fields))
	for _, field := range fields {
		e := &entry{name: scrub.Text(field.Name), alias: field.Alias, values: clean(field.Values), declared: field.Kind}
		e.label = readLabel(e.name)
		e.target = rules.Map[cmp.Or(fieldMap.find(e.name), fieldMap.find(e.alias))]
		switch target := e.target; {
		case target == Ignore:
			continue
		case slices.Contains(pii.Kinds, pii.Kind(target)):
			e.kind = pii.Kind(target)
		case rules.BusinessKeys[target]:
			e.key = target
		case target != "":
			e.refusal = UncataloguedKey
		default:
			e.placeByName(catalogue, rules)
		}
		e.dropOptIns()
		entries = append(entries, e)
	}
	return entries
}

func (e *entry) placeByName(catalogue spellings, rules Rules) {
	if e.label.Secret {
		e.refusal = SecretField
		return
	}
	if e.kind = e.ownKind(); e.kind != "" {
		return
	}
	key := catalogue.find(e.name)
	// An id outlives the label that it was made for, so it never puts personal data in clear.
	if key == "" && !e.label.Personal && e.declared == "" {
		key = catalogue.find(e.alias)
	}
	if rules.BusinessKeys[key] {
		e.key = key
		return
	}
	e.refusal, e.unplaced = UncataloguedKey, !e.label.Foreign
	if e.label.Personal {
		e.refusal = PersonalData
	}
}

// ownKind is the kind of the submitter's own data that the label asks for, if
// it does. Where it offers a choice ("CPF/CNPJ"), the value decides.
func (e *entry) ownKind() pii.Kind {
	offered := e.label.Kinds
	if len(offered) == 0 {
		return ""
	}
	// A CNPJ is always something else's.
	if slices.Contains(offered, pii.CNPJ) && len(e.values) > 0 && isCNPJ(e.values[0]) {
		return pii.CNPJ
	}
	if e.label.Foreign || e.label.Vague {
		return ""
	}
	if len(offered) > 1 && len(e.values) > 0 {
		if kind := pii.KindOf(e.values[0]); slices.Contains(offered, kind) {
			return kind
		}
	}
	return offered[0]
}

func isCNPJ(value string) bool {
	return pii.ValidCNPJ(strings.ToUpper(strings.Join(words.Split(value), "")))
}

func clean(values []string) []string {
	var kept []string
	for _, value := range values {
		if value = strings.TrimSpace(scrub.Text(value)); value != "" {
			kept = append(kept, value)
		}
	}
	return kept
}

func (f form) where(keep func(*entry) bool) form {
	return slices.DeleteFunc(slices.Clone(f), func(e *entry) bool { return !keep(e) })
}

// filled returns the entries of a kind that hold a value.
func (f form) filled(kind pii.Kind) form {
	return f.where(func(e *entry) bool { return e.kind == kind && len(e.values) > 0 })
}
