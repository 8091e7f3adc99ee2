package formfields

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"cortex/internal/platform/words"
	"cortex/internal/shared/pii"
)

// Known reports whether a field is one that the property knows before it has a value: it
// is mapped, catalogued, or wholly made of the vocabulary for personal data. The
// key is where [Sort] would put the field ("phone" for "Seu WhatsApp"), or else
// the label's letters ("cpf_da_mae"). Either way it is spelled from the
// configuration or the vocabulary, so it cannot carry a typed value.
func Known(field Field, rules Rules) (key string, ok bool) {
	field.Values = nil
	e := newEntry(field)
	e.place(rules.Indexed())
	spelled := readLabel(e.name)
	inVocabulary := spelled.Personal && !pii.ReadLabel(e.name).Vague
	switch {
	case e.target == Ignore || e.refusal == SecretField:
		return "", false
	case e.target != "":
		key = string(e.target)
	case e.key != "":
		key = e.key
	case e.kind != "" && (e.label.Part == pii.Whole || !inVocabulary):
		key = string(e.kind)
	case inVocabulary:
		key = words.Key(notLetters.ReplaceAllString(words.Fold(unwrap(e.name)), " "))
	case e.unplaced && (!e.label.Personal || slices.Contains(e.label.Kinds, e.declared)):
		key = string(e.declared)
	}
	return key, key != ""
}

// Covers reports whether an operator has said what becomes of the field with this label, by mapping or cataloguing it.
func (r Rules) Covers(label string) bool {
	r = r.Indexed()
	target := Target(r.Map[r.mapped.find(label)])
	if target == "" {
		return r.BusinessKeys[r.catalogued.find(label)]
	}
	return target.IsBuiltIn() || r.BusinessKeys[string(target)]
}

// MapsToBuiltIn reports whether the field with this label is mapped, and not to a business key.
func (r Rules) MapsToBuiltIn(label string) bool {
	return Target(r.Map[r.Indexed().mapped.find(label)]).IsBuiltIn()
}

var notLetters = regexp.MustCompile(`[^a-z]+`)

// wantedKey returns the business key that would give the entry a place, for [Refusal.Key].
// It is "" if the field's name holds personal data.
func (e *entry) wantedKey() string {
	if e.target != "" && e.refusal == UncataloguedKey {
		return string(e.target)
	}
	key := cmp.Or(words.Key(unwrap(e.name)), words.Key(e.name))
	// The key is read too, as it may reveal a number that odd separators hid.
	if _, found := pii.Redact(e.name + " | " + strings.ReplaceAll(key, "_", " ")); found > 0 {
		return ""
	}
	return key
}

// spellings finds configured keys whatever their underscores, because letter
// case moves those: "WhatsApp" is whats_app and "WHATSAPP" is whatsapp.
type spellings map[string]string

// indexSpellings indexes each configured key both as it is and without underscores. An exact spelling wins.
func indexSpellings[V any](configured map[string]V) spellings {
	found := spellings{}
	for _, key := range slices.Sorted(maps.Keys(configured)) {
		found[squeeze(key)] = key
	}
	for key := range configured {
		found[key] = key
	}
	return found
}

// wrapper is what form builders put before a field's own name.
var wrapper = regexp.MustCompile(
	`(?i)^(?:(?:form[_-]?)?fields?[\[._-]|your[ _-]|cf_|q\d+_|(?:data|lead|contact|mauticform)\[)`,
)

func unwrap(name string) string { return wrapper.ReplaceAllString(name, "") }

// leaf is the last step of a nested name: "curso" of "vaga[curso]".
func leaf(name string) string {
	return strings.TrimSuffix(name[strings.LastIndex(name, "[")+1:], "]")
}

// asking are the words with which a label asks for something, and which say nothing of what that is.
var asking = words.NewSet(`qual quais e o a os as de do da em seu sua seus suas voce selecione escolha informe um uma
	interesse desejado desejada pretendido pretendida preferido preferida preferencia quer deseja pretende gostaria
	tem fazer cursar estudar select choose your which what is the of interest obrigatorio opcional required optional`)

// topicOf returns what a label asks for: "curso" of "Qual é o seu curso de interesse?".
func topicOf(label string) string {
	return strings.Join(slices.DeleteFunc(words.SplitLabel(label), func(word string) bool { return asking[word] }), " ")
}

// find returns the configured key for a field's name, or "".
func (s spellings) find(name string) string {
	if len(s) == 0 || name == "" {
		return ""
	}
	for _, spelling := range []string{name, unwrap(name)} {
		key := words.Key(spelling)
		if found := cmp.Or(s[key], s[squeeze(key)]); found != "" {
			return found
		}
	}
	return ""
}

func squeeze(key string) string { return strings.ReplaceAll(key, "_", "") }
