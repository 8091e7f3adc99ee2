package senders

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"cortex/internal/platform/formfields"
)

// described is a field sent with its attributes, as in Elementor's advanced
// mode: fields[ID][title], fields[ID][type], fields[ID][value].
type described struct {
	list, id   string
	attributes map[string]string
	values     []string
	sent       pairs
}

type descriptions []*described

var attribute = regexp.MustCompile(`^((?:.*\[)?(fields|meta|answers|field_data)\]?\[([^\]]*)\])\[(\w+)\](?:\[\d*\])*$`)

func splitDescribed(form pairs) (fields descriptions, plain pairs) {
	index := map[string]*described{}
	for _, sent := range form {
		parts := attribute.FindStringSubmatch(sent.name)
		if parts == nil {
			plain = append(plain, sent)
			continue
		}
		field := index[parts[1]]
		if field == nil {
			field = &described{list: parts[2], id: parts[3], attributes: map[string]string{}}
			fields, index[parts[1]] = append(fields, field), field
		}
		if field.sent = append(field.sent, sent); parts[4] == "value" || parts[4] == "values" {
			field.values = append(field.values, sent.value)
		} else {
			field.attributes[parts[4]] = strings.TrimSpace(sent.value)
		}
	}
	// With neither a value nor a type, it was only a group: fields[endereco][cidade].
	fields = slices.DeleteFunc(fields, func(field *described) bool {
		_, typed := field.attributes["type"]
		group := field.values == nil && !typed
		if group {
			plain = append(plain, field.sent...)
		}
		return group
	})
	return fields, plain
}

// readable is what was sent of the fields, passwords and the like apart.
func (d descriptions) readable() pairs {
	var sent pairs
	for _, field := range d {
		if !unread[squeeze(field.attributes["type"])] {
			sent = append(sent, field.sent...)
		}
	}
	return sent
}

func (s *Submission) addDescribed(d *described) {
	id := cmp.Or(d.attributes["name"], d.attributes["id"], d.attributes["key"], d.id)
	field := renamed(formfields.Field{Name: id, Values: d.values}, cmp.Or(d.attributes["title"], d.attributes["label"], id))
	switch {
	case d.list != "meta":
		s.addTyped(field, d.attributes["type"])
	case id == "page_url":
		s.PageURL = cmp.Or(firstValue(field), s.PageURL)
	}
}
