package edge

import (
	"encoding/json"
	"maps"
	"slices"

	"cortex/internal/shared/formfields"
)

const formError = "form_error"

// The closed vocabularies of a [formShape].
var (
	// fieldStates are in rising order of precedence.
	fieldStates   = []string{"empty", "filled", "invalid"}
	lengthBuckets = []string{"1-5", "6-20", "20+"}
	errorCodes    = []string{"network", "validation", "rejected", "timeout"}
)

// formShape says how far a form was filled in. Nothing in it can hold a value,
// whole, masked or hashed, nor an exact length.
type formShape struct {
	Fields    map[string]fieldShape `json:"form_fields,omitempty"`
	ErrorCode string                `json:"error_code,omitempty"`
}

type fieldShape struct {
	State        string `json:"state"`
	LengthBucket string `json:"length_bucket,omitempty"`
}

// readFormShape returns the metadata of an event about a form, or nil if there is none to keep.
func readFormShape(given object, eventType string, rules formfields.Rules) json.RawMessage {
	metadata := given.child("metadata")
	fields := metadata.child("form_fields")
	hints := metadata.child("form_evidence")
	shape := formShape{Fields: readFieldShapes(fields, hints, rules)}
	if eventType == formError && metadata.require("error_code") {
		shape.ErrorCode = metadata.word("error_code", errorCodes)
	}
	metadata.refuseRest()

	if len(shape.Fields) == 0 && shape.ErrorCode == "" {
		return nil
	}
	encoded, _ := json.Marshal(shape) // It holds only strings, so this cannot fail.
	return encoded
}

// readFieldShapes returns each field under a key from the property's vocabulary, never under the name that was sent.
//
// A field that has no such key is refused, unless it came with hints. The sender of that one could not have known,
// and the field is refused by its label when the form is sent.
func readFieldShapes(fields, hints object, rules formfields.Rules) map[string]fieldShape {
	shapes := map[string]fieldShape{}
	for position, name := range slices.Sorted(maps.Keys(fields.members)) {
		_, hasHints := hints.members[name]
		var (
			key   string
			known bool
		)
		if position < maxShapedFields {
			key, known = knownKey(name, hints.child(name), rules)
		}
		if !known {
			if !hasHints {
				fields.refuseUnlisted(name, unknownField)
			}
			continue
		}

		// Two inputs may be one field, such as a given name and a surname.
		shape := readFieldShape(fields.child(name))
		if shape.precedence() > shapes[key].precedence() {
			shapes[key] = shape
		}
	}
	return shapes
}

// readFieldShape returns a shape with no state if the state is missing or refused.
func readFieldShape(field object) fieldShape {
	if !field.require("state") {
		return fieldShape{}
	}
	shape := fieldShape{
		State:        field.word("state", fieldStates),
		LengthBucket: field.word("length_bucket", lengthBuckets),
	}
	field.refuseRest()
	return shape
}

// precedence is lowest for a shape that has no state.
func (s fieldShape) precedence() int { return slices.Index(fieldStates, s.State) }

// knownKey returns the key that the property's vocabulary has for a field, going by its name and its hints.
func knownKey(name string, hints object, rules formfields.Rules) (key string, known bool) {
	field := readFieldHints(hints)
	field.Name = name
	hints.refuseRest()
	return formfields.Known(field, rules)
}
