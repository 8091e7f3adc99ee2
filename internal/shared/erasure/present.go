package erasure

import (
	"encoding/json"

	"cortex/internal/platform/graph"
)

// SubjectAccessPart is some of the rows that a service holds on a person.
type SubjectAccessPart struct {
	Tables json.RawMessage
	Next   *string
}

// PresentPart presents what [Places.Read] returned for a part.
func PresentPart(part Part, err error) (*SubjectAccessPart, error) {
	tables, err := PresentWhole(part, err)
	if err != nil {
		return nil, err
	}
	return &SubjectAccessPart{Tables: tables, Next: graph.Optional(part.Next)}, nil
}

// PresentWhole presents what [Places.Read] returned for [Whole].
func PresentWhole(part Part, err error) (json.RawMessage, error) {
	if err != nil {
		return nil, err
	}
	return part.JSON()
}
