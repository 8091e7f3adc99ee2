package webhookbody

import (
	"regexp"
	"slices"
	"strings"

	"cortex/internal/shared/formfields"
)

type pair struct{ name, value string }

// pairs are a form in the order it was sent. Brackets in a name say where it nests.
type pairs []pair

// byName is [pairs.fields] in order of name.
func (p pairs) byName() []formfields.Field {
	fields := p.fields()
	slices.SortFunc(fields, func(a, b formfields.Field) int { return strings.Compare(a.Name, b.Name) })
	return fields
}

var listItem = regexp.MustCompile(`^(.+)\[(\d*)\]$`)

// fields gathers the values of each name. PHP numbers a list from zero
// (curso[0], curso[1]); other numbers are the ids of separate fields.
func (p pairs) fields() []formfields.Field {
	var fields []formfields.Field
	positions := map[string]int{}
	isList := map[string]bool{}
	for _, sent := range p {
		name := sent.name
		if match := listItem.FindStringSubmatch(name); match != nil && !isWrapperName(match[1]) {
			list, number := match[1], match[2]
			if number == "" || number == "0" || isList[list] {
				isList[list] = true
				name = list
			}
		}
		i, seen := positions[name]
		if !seen {
			i = len(fields)
			positions[name] = i
			fields = append(fields, formfields.Field{Name: name})
		}
		fields[i].Values = append(fields[i].Values, sent.value)
	}
	return fields
}
