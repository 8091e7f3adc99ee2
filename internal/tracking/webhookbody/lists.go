package webhookbody

import (
	"cmp"
	"slices"
	"strings"

	"cortex/internal/platform/words"
	"cortex/internal/shared/formfields"
	"cortex/internal/shared/pii"
)

// entry is one answer of a list such as [{"label": "Nome", "value": "Ana"}].
type entry struct {
	label string
	name  string
	id    string
	// input is the sender's word for its type of input.
	input   string
	value   *node
	options *node
}

// The last word of a member's name says what it holds: "string_value", "question_title", "fieldType".
var (
	valueWords  = words.NewSet(`value values val valor valores answer answers response responses resposta respostas`)
	labelWords  = words.NewSet(`label title question headline rotulo titulo pergunta`)
	nameWords   = words.NewSet(`name nome field campo alias`)
	idWords     = words.NewSet(`id key ref chave`)
	typeWords   = words.NewSet(`type tipo`)
	optionWords = words.NewSet(`options choices opcoes`)
	// ofField are the words that may come before those: "column_id" is the field's id, and "object_id" is not.
	ofField = words.NewSet(`field question column item input checkbox campo pergunta da do`)
)

// readEntry reads what an object says of a field. It has no value if it only defines one.
func readEntry(n *node) (e entry) {
	var plainText, tick *node
	for _, m := range n.members {
		word := m.lastWord()
		switch {
		case valueWords[word]:
			if e.value == nil || len(m.words) < len(e.value.words) { // "value" rather than "raw_value"
				e.value = m
			}
		case optionWords[word]:
			e.options = m
		case word == "checked":
			tick = m
		case word == "text":
			plainText = m
		case !isAboutField(m): // It is skipped.
		case !m.isLeaf() && ofField[word]:
			e.describeAs(readEntry(m))
		case labelWords[word]:
			e.label = cmp.Or(e.label, m.text())
		case nameWords[word]:
			e.name = cmp.Or(e.name, m.text())
		case idWords[word]:
			e.id = cmp.Or(e.id, m.text())
		case typeWords[word]:
			e.input = cmp.Or(e.input, m.text())
		}
	}
	if e.value != nil {
		e.label = cmp.Or(e.label, plainText.text())
	} else {
		e.value = plainText
	}
	if e.value == nil && tick != nil {
		e.value = tick
		e.input = "checkbox"
	}
	return e
}

// isAboutField reports whether a member's name has no words before its last but those of [ofField].
func isAboutField(m *node) bool {
	if m.lastWord() == "" {
		return false
	}
	qualifiers := m.words[:len(m.words)-1]
	return !slices.ContainsFunc(qualifiers, func(word string) bool { return !ofField[word] })
}

// describeAs fills in what the entry does not say itself.
func (e *entry) describeAs(other entry) {
	e.label = cmp.Or(e.label, other.label)
	e.name = cmp.Or(e.name, other.name)
	e.id = cmp.Or(e.id, other.id)
	e.input = cmp.Or(e.input, other.input)
	e.options = cmp.Or(e.options, other.options)
}

// field is the entry without its value.
func (e entry) field() formfields.Field {
	if e.label == "" && e.name != "" && e.id != "" {
		return formfields.Field{Name: e.id, Label: e.name} // Beside an id, a name is what the visitor read.
	}
	return formfields.Field{Name: cmp.Or(e.name, e.id), Label: e.label}
}

// asksForPerson reports whether the entry's label or name is plainly that of personal data.
func (e entry) asksForPerson() bool { return isPersonalLabel(e.field().Title()) }

func isPersonalLabel(text string) bool {
	label := pii.ReadLabel(words.Truncate(text, maxKeyLength))
	return len(label.Kinds) > 0 && !label.Vague
}

// entriesOf returns the answers of a list of labels and values, or nil if the node is something else.
// The list may also be an object that has the answers under their ids.
func entriesOf(list *node) []entry {
	if list.isLeaf() || isPersonalLabel(list.key) { // "phones": [{"label": "work", "value": …}]
		return nil
	}
	var entries []entry
	for _, item := range list.members {
		e := readEntry(item)
		if e.id == "" && !list.isList() {
			e.id = item.key
		}
		if isAnswer(item, e) {
			entries = append(entries, e)
		} else if item.hasContact() || (item.isLeaf() && item.text() != "") {
			return entriesByShape(list)
		}
	}
	// A list of chosen options has labels and values too, but no personal data, and it is named for its question.
	isAboutPerson := list.hasContact() || slices.ContainsFunc(entries, entry.asksForPerson)
	if len(entries) > 0 && (isAboutPerson || namesAnswers(list) || isContext(list)) {
		return entries
	}
	return entriesByShape(list)
}

// isAnswer tells an answer from a person or an event that happens to have a member named like a value.
func isAnswer(item *node, e entry) bool {
	holdsOtherContact := func(m *node) bool {
		return m != e.value && m.hasContact() && !slices.Equal(m.contacts, e.value.contacts)
	}
	if e.value == nil || e.field().Title() == "" || slices.ContainsFunc(item.members, holdsOtherContact) {
		return false
	}
	if e.value.isLeaf() || isListOfBareValues(e.value) {
		return true
	}
	isSection := strings.HasSuffix(e.value.lastWord(), "s") && (e.value.hasContact() || entriesOf(e.value) != nil)
	return !isSection && e.value.member(formMarkers) == nil
}

// isListOfBareValues reports whether a list has one answer's values, each in an object that names no field:
// "values": [{"value": "Direito", "enum": 7}].
func isListOfBareValues(list *node) bool {
	return list.isList() && valueWords[list.lastWord()] && !slices.ContainsFunc(list.members, func(item *node) bool {
		e := readEntry(item)
		return e.value == nil || !e.value.isLeaf() || e.field().Title() != ""
	})
}

// entriesByShape reads a list whose members have unknown names, or none: [{"q": "E-mail", "a": "…"}] or
// [["E-mail", "…"]]. The row that holds a contact beside its label shows which column is which.
func entriesByShape(list *node) (entries []entry) {
	if !list.isList() {
		return nil
	}
	labelKey, valueKey, found := findColumns(list)
	if !found {
		return nil
	}
	for _, row := range list.members {
		cells := cellsOf(row)
		if label := cells.byKey[labelKey].text(); label != "" {
			entries = append(entries, entry{label: label, value: cmp.Or(cells.byKey[valueKey], &node{})})
		}
	}
	return entries
}

// findColumns returns the keys under which a list's rows have their labels and their values.
func findColumns(list *node) (labelKey, valueKey string, found bool) {
	for _, row := range list.members {
		if len(row.contacts) != 1 {
			continue
		}
		cells := cellsOf(row).members
		label := slices.IndexFunc(cells, func(c *node) bool { return !c.hasContact() && isPersonalLabel(c.text()) })
		value := slices.IndexFunc(cells, (*node).hasContact)
		// A person's record may say "canal": "whatsapp", but it has its contact under a name for one.
		if label >= 0 && value >= 0 && cells[value].isLeaf() && !isPersonalLabel(cells[value].key) {
			return cells[label].key, cells[value].key, true
		}
	}
	return "", "", false
}

// cellsOf gives a pair such as ["Nome", "Ana"] two members, as an object has.
func cellsOf(row *node) *node {
	if len(row.values) != 2 {
		return row
	}
	cells := &node{}
	cells.at("label").values = row.values[:1]
	value := cells.at("value")
	value.values = row.values[1:]
	value.contacts = row.contacts
	return cells
}

var definitionWords = words.NewSet(`schema structure definition definitions`)

// definitions are what a body says of its fields apart from their answers, by each field's id or else its name.
type definitions map[string]entry

// gather finds the definitions under a node. Those are any object inside a schema, and any item without a value in a
// list of fields.
func (d definitions) gather(n *node, inSchema bool) {
	listsFields := n.isList() && (n.name() == "fields" || n.name() == "questions")
	for _, m := range n.members {
		if !m.isLeaf() && (inSchema || listsFields) {
			defined := readEntry(m)
			if inSchema || defined.value == nil {
				defined.label = defined.field().Label
				d[cmp.Or(defined.id, defined.name, m.key)] = defined
			}
		}
		d.gather(m, inSchema || definitionWords[m.lastWord()])
	}
}
