package webhookbody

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
	// options caches [optionsByID].
	options map[*node]map[string]string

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

// read keeps whatever values a node holds, as answers or as members of the envelope.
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
	if at.field.Name == "" {
		r.readMembers(n, at)
		return
	}
	if fields := asOneAnswer(n, at.field); fields != nil {
		r.keep(n, at, fields...)
		return
	}
	if len(n.values) > 0 { // A node may have both values and members: curso=Direito&curso[outro]=Letras.
		own := at.field
		own.Values = n.values
		r.keep(n, at, own)
	}
	r.readMembers(n, at)
}

// asOneAnswer returns the field with a node's values, or a field for each part of a name or a phone. It returns nil if
// the node holds several answers.
func asOneAnswer(n *node, field formfields.Field) []formfields.Field {
	if parts := partsOf(field, n); parts != nil {
		return parts
	}
	values, isPlain := plainValues(n)
	if !isPlain || isContext(n) {
		return nil
	}
	field.Values = values
	if n.byKey["full"] != nil && n.hasContact() { // It is Jotform's phone, whose name may be cut short.
		field.Type = cmp.Or(field.Type, "tel")
	}
	return []formfields.Field{field}
}

func (r *formReader) readMembers(n *node, at position) {
	isNumbered := numbersItsAnswers(n)
	isRecord := r.wrappers[n] && isContactRecord(n)
	besideAnswers := n.hasOwnContact() || isNumbered || isRecord || len(r.containers) == 0
	eventsName := nameOfEvent(n)
	for _, m := range n.members {
		inner := at
		inner.besideAnswers = besideAnswers
		lacksNumber := isNumbered && !numbered.MatchString(m.key)
		if m == eventsName || isSendersOwn(m) || lacksNumber {
			inner.inEnvelope = true
		}
		inner.field = formfields.Field{Name: nestedName(at.field.Name, m.key), Group: at.field.Group}
		if at.field.Label != "" {
			inner.field.Label = nestedName(at.field.Label, m.key)
		}
		defined := r.definitions[m.key]
		if defined.label != "" {
			inner.field.Label = words.Truncate(defined.label, maxKeyLength)
		}
		var isRead bool
		inner.field, isRead = withInputType(inner.field, defined.input)
		if isRead {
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
	return strings.HasPrefix(m.key, "__") ||
		(m.key == "id" && isPerson(m.parent)) ||
		slices.Contains(envelopeReferrers, m.key) ||
		slices.Contains(envelopeIDs, m.name())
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
		optionID := e.id[strings.LastIndex(e.id, "_")+1:]
		if _, isOption := options[optionID]; isOption && isBoolean(e.value) {
			continue
		}
		e.describeAs(r.definitions[cmp.Or(e.id, e.name)])
		options = r.optionsOf(e)

		field, isRead := withInputType(e.field(), e.input)
		if !isRead {
			continue
		}
		field.Name = words.Truncate(cmp.Or(field.Name, field.Label), maxKeyLength)
		field.Label = words.Truncate(field.Label, maxKeyLength)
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
