package senders

import (
	"regexp"
	"slices"
	"strings"

	"cortex/internal/shared/formfields"
)

type pair struct{ name, value string }

// pairs are a form in the order it was sent. Brackets in a name say where it nests.
type pairs []pair

func (p pairs) byName() []formfields.Field {
	return slices.SortedFunc(
		slices.Values(p.fields()),
		func(a, b formfields.Field) int { return strings.Compare(a.Name, b.Name) },
	)
}

var listItem = regexp.MustCompile(`^(.+)\[(\d*)\]$`)

// fields gathers the values of each name. PHP numbers a list from zero
// (curso[0], curso[1]); other numbers are the ids of separate fields.
func (p pairs) fields() []formfields.Field {
	var fields []formfields.Field
	index, lists := map[string]int{}, map[string]bool{}
	for _, sent := range p {
		name := sent.name
		if item := listItem.FindStringSubmatch(name); item != nil && !isEnvelope(item[1]) {
			if list := item[1]; item[2] == "" || item[2] == "0" || lists[list] {
				name, lists[list] = list, true
			}
		}
		i, seen := index[name]
		if !seen {
			i, index[name] = len(fields), len(fields)
			fields = append(fields, formfields.Field{Name: name})
		}
		fields[i].Values = append(fields[i].Values, sent.value)
	}
	return fields
}
