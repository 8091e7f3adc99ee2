package edge

import (
	"strconv"

	"github.com/tidwall/gjson"

	"cortex/internal/platform/words"
	"cortex/internal/shared/formfields"
)

// readFields reads a form's "fields", in their order. They are an object of values
// by name, or a list in which each field comes with what its page says of it.
func readFields(body object) (fields []formfields.Field, ok bool) {
	if !body.require("fields") {
		return nil, false
	}
	raw, _ := body.take("fields")
	given := gjson.Parse(raw)
	switch {
	case given.IsObject():
		return readNamedFields(body, given), true
	case given.IsArray():
		return readListedFields(body, given), true
	default:
		body.refuse("fields", invalid)
		return nil, false
	}
}

// readNamedFields keeps the last value of a name that is repeated, as JSON's readers do.
func readNamedFields(body object, given gjson.Result) []formfields.Field {
	var fields []formfields.Field
	positions := map[string]int{}
	for key, value := range given.ForEach {
		values, ok := readValues(value)
		field := formfields.Field{Name: words.Clean(key.Str), Values: values}
		if !ok {
			body.refuse(field.Name, invalid)
		}
		if position, repeated := positions[key.Str]; repeated {
			fields[position] = field
			continue
		}
		positions[key.Str] = len(fields)
		fields = append(fields, field)
	}
	return fields
}

// readListedFields reads a list of objects, each with a field's name, values and hints.
func readListedFields(body object, given gjson.Result) []formfields.Field {
	var fields []formfields.Field
	for position, item := range given.Array() {
		if position == maxListedFields {
			body.refuse("fields", formfields.TooManyFields)
			break
		}
		path := "fields." + strconv.Itoa(position)
		listed := object{members: map[string]string{}, refused: body.refused, index: body.index, prefix: path + "."}
		if !listed.read(item.Raw) {
			body.refuse(path, invalid)
			continue
		}

		field := readFieldHints(listed)
		field.Name = readTruncated(listed, "name")
		field.Values = takeValues(listed, "values")
		field.Shown = takeValues(listed, "shown")
		listed.decode("hidden", &field.Hidden)
		listed.decode("withheld", &field.Withheld)
		listed.refuseRest()
		fields = append(fields, field)
	}
	return fields
}

// readFieldHints reads what a page says of a field, apart from its name and its value.
func readFieldHints(given object) formfields.Field {
	return formfields.Field{
		Label:        readTruncated(given, "label"),
		Placeholder:  readTruncated(given, "placeholder"),
		Group:        readTruncated(given, "group"),
		Heading:      readTruncated(given, "heading"),
		Type:         readTruncated(given, "type"),
		Autocomplete: readTruncated(given, "autocomplete"),
	}
}

// readTruncated cuts a long text and does not refuse it, since the label of a consent box may run to paragraphs.
func readTruncated(given object, name string) string {
	return words.Truncate(given.text(name, maxBody), maxLabel)
}

// takeValues returns the values of a member. It refuses the member if that also holds anything else.
func takeValues(given object, name string) []string {
	raw, has := given.take(name)
	if !has {
		return nil
	}
	values, ok := readValues(gjson.Parse(raw))
	if !ok {
		given.refuse(name, invalid)
	}
	return values
}

// readValues takes a text, a number, a boolean or a list of those. It reports whether there was nothing else.
func readValues(given gjson.Result) (values []string, ok bool) {
	ok = true
	for _, value := range given.Array() {
		switch value.Type {
		case gjson.JSON:
			ok = false
		case gjson.String, gjson.Null:
			values = append(values, words.Clean(value.Str))
		default:
			values = append(values, value.Raw)
		}
	}
	return values, ok
}
