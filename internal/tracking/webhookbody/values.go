package webhookbody

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"cortex/internal/platform/words"
	"cortex/internal/shared/formfields"
	"cortex/internal/shared/pii"
)

var (
	optionTexts = words.NewSet(`label text title rotulo texto`)
	optionIDs   = words.NewSet(`id value key ref valor`)
	// wholeValues are the names under which an object has its one value: {"full": "(41) 99123-0002"}.
	wholeValues = words.NewSet(`value values valor full`)
)

// optionsByID returns the text of each of a question's options.
func optionsByID(options *node) map[string]string {
	if options == nil {
		return nil
	}
	texts := map[string]string{}
	for _, option := range options.members {
		if option.isLeaf() { // {"12": "Direito"}
			texts[option.key] = option.text()
			continue
		}
		shown := cmp.Or(option.member(optionTexts), option.byKey["name"], option.byKey["value"]).text()
		for _, m := range option.members {
			if optionIDs[m.name()] && m.text() != "" {
				texts[m.text()] = shown
			}
		}
	}
	return texts
}

// plainValues returns what a node holds if that is one answer: values, or options that come with their texts.
func plainValues(n *node) (values []string, ok bool) {
	switch {
	case n.isLeaf():
		return slices.Clone(n.values), true
	case isListOfBareValues(n):
		for _, item := range n.members {
			values = append(values, readEntry(item).value.values...)
		}
		return values, true
	case len(n.members) == len(dateParts) && dateOf(n) != "":
		return []string{dateOf(n)}, true
	case n.isList():
		values = slices.Clone(n.values)
		for _, item := range n.members {
			more, ok := plainValues(item)
			if !ok {
				return nil, false
			}
			values = append(values, more...)
		}
		return values, true
	case !n.hasContact() && n.member(optionTexts) != nil && n.member(optionIDs) != nil:
		return []string{n.member(optionTexts).text()}, true
	}
	// "curso": {"id": 3, "name": "Direito"}
	name := n.byKey["name"]
	if name != nil && len(n.members) == 2 && n.byKey["id"] != nil && pii.ReadLabel(n.key).Thing {
		return slices.Clone(name.values), true
	}
	whole := n.member(wholeValues)
	if whole == nil || !whole.isLeaf() {
		return nil, false
	}
	isOnlyContact := whole.hasContact() && len(n.contacts) == 1
	if len(n.members) == 1 || isOnlyContact {
		return slices.Clone(whole.values), true
	}
	return nil, false
}

var dateParts = []words.Set{words.NewSet(`day dia`), words.NewSet(`month mes`), words.NewSet(`year ano`)}

// dateOf returns the date that an object has in parts, with the day first, or "" if it lacks one.
func dateOf(n *node) string {
	parts := make([]string, len(dateParts))
	for i, names := range dateParts {
		parts[i] = n.member(names).text()
		if parts[i] == "" || words.Digits(parts[i]) != parts[i] {
			return ""
		}
	}
	return strings.Join(parts, "/")
}

// composites are the objects in which builders send one answer in parts. Each gives HTML's autofill name for its
// members, and is recognised by having two of those.
var composites = []map[string]string{
	{
		"first": "given-name", "firstname": "given-name", "given": "given-name",
		"middle": "additional-name", "middlename": "additional-name",
		"last": "family-name", "lastname": "family-name", "family": "family-name",
		"prefix": "", "suffix": "",
	},
	{
		"country": "tel-country-code", "countrycode": "tel-country-code", "ddi": "tel-country-code",
		"area": "tel-area-code", "areacode": "tel-area-code", "ddd": "tel-area-code",
		"phone": "tel-national", "phonenumber": "tel-national", "number": "tel-national", "numero": "tel-national",
	},
}

const minPhoneDigits = 7

// partsOf returns a field for each part of a name or a phone, or nil if the node is neither.
func partsOf(field formfields.Field, n *node) (parts []formfields.Field) {
	for _, autofills := range composites {
		isOther := func(m *node) bool {
			_, isPart := autofills[m.name()]
			return !isPart || !m.isLeaf()
		}
		if len(n.members) < 2 || slices.ContainsFunc(n.members, isOther) {
			continue
		}
		for _, m := range n.members {
			part := field
			part.Autocomplete = autofills[m.name()]
			part.Values = slices.Clone(m.values)
			if part.Autocomplete == "tel-national" && len(words.Digits(m.text())) < minPhoneDigits {
				return nil // It is the number of a house or a room.
			}
			if part.Autocomplete != "" {
				parts = append(parts, part)
			}
		}
	}
	return parts
}

// subInput is how Gravity Forms numbers the inputs of one field: "1.3", or "input_1_3".
var subInput = regexp.MustCompile(`^(?:(\d+)\.|input_(\d+)[._])(\d+)$`)

// nameInputs are the numbers of a name's inputs, with its prefix and suffix. An address and a set of
// checkboxes have others too.
var nameInputs = map[string]string{"2": "", "3": "given-name", "4": "additional-name", "6": "family-name", "8": ""}

// markNumberedName says which of the unlabelled inputs are a name. It marks only the first
// name of a form, since nothing says whose a second one is.
func markNumberedName(fields []formfields.Field) {
	var order []string
	inputs := map[string]map[string]*formfields.Field{}
	for i := range fields {
		match := subInput.FindStringSubmatch(fields[i].Title())
		if match == nil {
			continue
		}
		id := cmp.Or(match[1], match[2])
		number := match[3]
		if inputs[id] == nil {
			inputs[id] = map[string]*formfields.Field{}
			order = append(order, id)
		}
		inputs[id][number] = &fields[i]
	}
	for _, id := range order {
		if isNumberedName(inputs[id]) {
			for number, field := range inputs[id] {
				field.Autocomplete = nameInputs[number]
			}
			return
		}
	}
}

func isNumberedName(inputs map[string]*formfields.Field) bool {
	for number := range inputs {
		if _, known := nameInputs[number]; !known {
			return false
		}
	}
	return inputs["3"] != nil && inputs["6"] != nil && firstValue(*inputs["3"]) != ""
}
