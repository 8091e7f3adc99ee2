package senders

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"cortex/internal/platform/words"
	"cortex/internal/shared/formfields"
)

// formReader walks a body from any sender, and sets its answers apart from its envelope.
type formReader struct {
	layout
	definitions definitions
	options     map[*node]map[string]string

	answers  []formfields.Field
	envelope []member
	// hasEntries says that some answers came with their labels.
	hasEntries bool
}

// position is what a node takes from its parents.
type position struct {
	// field has the name and the label that lead to the node.
	field      formfields.Field
	inEnvelope bool
	// besideAnswers is for a member of the envelope that stands in one object with a contact.
	besideAnswers bool
}

// readForm reads one submission, and returns the sender's id for it if there is one.
func readForm(root *node) (Submission, deliveryID) {
	r := formReader{layout: findLayout(root), definitions: definitions{}, options: map[*node]map[string]string{}}
	r.definitions.gather(root, false)
	r.read(root, position{inEnvelope: r.isEnveloped})

	var s Submission
	markNumberedName(r.answers)
	for _, field := range unwrapAll(r.answers) {
		s.add(renamed(field, generatedPrefix.ReplaceAllString(field.Title(), "")))
	}
	if !r.hasEntries {
		s.dropFlatAdditions(r.answers)
	}
	id := s.readEnvelope(r.envelope, r.layout)
	return s, id
}

// generatedPrefix is what builders put before a field's own name. Elementor's is for a field that has no label.
var generatedPrefix = regexp.MustCompile(
	`(?i)^(?:(?:no label|(?:sem|sin|nenhum|nenhuma) (?:r[oó]tulo|etiqueta|legenda|t[ií]tulo)) |q\d+_|field:)`)

func (r *formReader) read(n *node, at position) {
	switch {
	case r.containers[n]:
		at = position{field: formfields.Field{Group: groupOf(n)}}
	case r.wrappers[n] && !formfields.MentionsSomebodyElse(n.key):
		at.field = formfields.Field{}
	case at.inEnvelope && isPerson(n) && !n.isLeaf() && r.repeats(n):
		return // The record of a contact also remembers older forms, which may be a sibling's.
	case isContext(n):
		at.inEnvelope = true
	}

	if entries := entriesOf(n); entries != nil {
		r.readEntries(entries, at)
		return
	}
	if at.field.Name != "" {
		if parts := partsOf(at.field, n); parts != nil {
			r.keep(n, at, parts...)
			return
		}
		if values, ok := plainValues(n); ok && (n.isLeaf() || !isContext(n)) {
			at.field.Values = values
			if n.byKey["full"] != nil && n.hasContact() { // Jotform's phone, whose name may be cut short
				at.field.Type = cmp.Or(at.field.Type, "tel")
			}
			r.keep(n, at, at.field)
			return
		}
		if at.field.Values = n.values; len(n.values) > 0 { // curso=Direito&curso[outro]=Letras
			r.keep(n, at, at.field)
		}
	}
	r.readMembers(n, at)
}

func (r *formReader) readMembers(n *node, at position) {
	isNumbered, hasOwnContact := numbersItsAnswers(n), n.hasOwnContact()
	isRecord := r.wrappers[n] && isContactRecord(n)
	eventsName := nameOfEvent(n)
	for _, m := range n.members {
		inner := at
		inner.besideAnswers = hasOwnContact || isNumbered || isRecord || len(r.containers) == 0
		if m == eventsName || isSendersOwn(m) || isNumbered && !numbered.MatchString(m.key) {
			inner.inEnvelope = true
		}
		inner.field = formfields.Field{Name: nestedName(at.field.Name, m.key), Group: at.field.Group}
		if at.field.Label != "" {
			inner.field.Label = nestedName(at.field.Label, m.key)
		}
		defined := r.definitions[m.key]
		if defined.label != "" {
			inner.field.Label = nestedName("", defined.label)
		}
		var isRead bool
		if inner.field, isRead = typed(inner.field, defined.input); isRead {
			r.read(m, inner)
		}
	}
}

var wholeNames = words.NewSet(`nome nomecompleto fullname`)

// nameOfEvent returns the "name" of a flat event that has the person's name under another key, or nil.
func nameOfEvent(n *node) *node {
	if n.member(eventMarkers) == nil || n.member(wholeNames) == nil {
		return nil
	}
	return n.byKey["name"]
}

// isSendersOwn reports whether a member is part of the envelope even where it stands among the answers.
func isSendersOwn(m *node) bool {
	return strings.HasPrefix(m.key, "__") || m.key == "id" && isPerson(m.parent) ||
		slices.Contains(envelopeReferrers, m.key) || slices.Contains(envelopeIDs, m.name())
}

func (r *formReader) readEntries(entries []entry, at position) {
	r.hasEntries = r.hasEntries || !at.inEnvelope
	group := at.field.Group
	if title := at.field.Title(); formfields.MentionsSomebodyElse(title) {
		group = title
	}
	var options map[string]string
	for _, e := range entries {
		// Tally follows a question with one more entry for each of its checkboxes, whose id ends with the option's.
		if _, isOption := options[e.id[strings.LastIndex(e.id, "_")+1:]]; isOption && isBoolean(e.value) {
			continue
		}
		e.describeAs(r.definitions[cmp.Or(e.id, e.name)])
		options = r.optionsOf(e)

		field, isRead := typed(e.field(), e.input)
		if !isRead {
			continue
		}
		field.Name, field.Label = nestedName("", cmp.Or(field.Name, field.Label)), nestedName("", field.Label)
		field.Group = group
		for i, value := range e.value.values {
			e.value.values[i] = cmp.Or(options[value], value)
		}
		r.read(e.value, position{field: field, inEnvelope: at.inEnvelope})
	}
}

// optionsOf reads each list of options once, however many answers name it.
func (r *formReader) optionsOf(e entry) map[string]string {
	if _, isRead := r.options[e.options]; !isRead {
		r.options[e.options] = optionsByID(e.options)
	}
	return r.options[e.options]
}

func isBoolean(n *node) bool { return slices.Contains([]string{"true", "false", ""}, n.text()) }

func (r *formReader) keep(n *node, at position, fields ...formfields.Field) {
	if !at.inEnvelope {
		r.answers = append(r.answers, fields...)
		return
	}
	for _, field := range fields {
		if firstValue(field) != "" {
			r.envelope = append(r.envelope, member{Field: field, node: n, besideAnswers: at.besideAnswers})
		}
	}
}

func nestedName(prefix, key string) string { return words.Truncate(nest(prefix, key), maxKeyLength) }

// groupOf returns the key or the section's title above a container that says that its answers are somebody else's.
func groupOf(container *node) string {
	for n := container; n.parent != nil; n = n.parent {
		heading := n.key
		if n.parent.isList() {
			heading = words.Truncate(readEntry(n).field().Title(), maxKeyLength)
		}
		if formfields.MentionsSomebodyElse(heading) {
			return heading
		}
	}
	return ""
}
