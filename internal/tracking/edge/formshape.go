package edge

import (
	"encoding/json"
	"maps"
	"slices"

	"cortex/internal/shared/formfields"
)

const formError = "form_error"

var (
	fieldStates   = []string{"empty", "filled", "invalid"} // from the least telling to the most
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
	shape := formShape{Fields: readFieldShapes(metadata.child("form_fields"), metadata.child("form_evidence"), rules)}
	if eventType == formError && metadata.require("error_code") {
		shape.ErrorCode = metadata.word("error_code", errorCodes)
	}
	metadata.refuseRest()

	if len(shape.Fields) == 0 && shape.ErrorCode == "" {
		return nil
	}
	stored, _ := json.Marshal(shape) // it holds only strings
	return stored
}

// readFieldShapes stores each field under a key from the property's own vocabulary, never under the name that was sent.
// A field that comes with its evidence is left out in silence if it has no such key: its sender could not have known,
// and the field is refused by its label when the form is sent.
func readFieldShapes(fields, evidence object, rules formfields.Rules) map[string]fieldShape {
	shapes := map[string]fieldShape{}
	names := slices.Sorted(maps.Keys(fields.members))
	for place, name := range names {
		_, isDescribed := evidence.members[name]
		key, known := "", false
		if place < maxShapedFields {
			key, known = knownKey(name, evidence.child(name), rules)
		}
		if !known {
			if !isDescribed {
				fields.refuseUnlisted(name, unknownField)
			}
			continue
		}
		field := fields.child(name)
		if !field.require("state") {
			continue
		}
		shape := fieldShape{
			State:        field.word("state", fieldStates),
			LengthBucket: field.word("length_bucket", lengthBuckets),
		}
		field.refuseRest()
		// Two inputs may be one field, such as a given name and a surname.
		if slices.Index(fieldStates, shape.State) > slices.Index(fieldStates, shapes[key].State) {
			shapes[key] = shape
		}
	}
	return shapes
}

func knownKey(name string, evidence object, rules formfields.Rules) (key string, known bool) {
	field := readEvidence(evidence)
	field.Name = name
	evidence.refuseRest()
	return formfields.Known(field, rules)
}
