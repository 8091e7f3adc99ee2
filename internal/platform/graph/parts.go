package graph

import (
	"encoding/json"

	"cortex/internal/platform/purge"
)

// SubjectAccessPart is some of the rows that a service holds on a person.
type SubjectAccessPart struct {
	Tables json.RawMessage
	Next   *string
}

// PresentPart presents what [purge.Places.Read] returned for a part.
func PresentPart(part purge.Part, err error) (*SubjectAccessPart, error) {
	tables, err := PresentWhole(part, err)
	if err != nil {
		return nil, err
	}
	return &SubjectAccessPart{Tables: tables, Next: Optional(part.Next)}, nil
}

// PresentWhole presents what [purge.Places.Read] returned for [purge.Whole].
func PresentWhole(part purge.Part, err error) (json.RawMessage, error) {
	if err != nil {
		return nil, err
	}
	return part.JSON()
}
