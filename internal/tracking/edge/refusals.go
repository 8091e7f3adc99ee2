package edge

import (
	"cmp"

	"cortex/internal/shared/formfields"
	"cortex/internal/tracking/discovery"
)

// The codes of a refusal, besides those of package formfields.
const (
	required         = "required"
	invalid          = "invalid"
	tooLong          = formfields.TooLong
	tooDeep          = "too_deep"
	tooManyEvents    = "too_many_events"
	nothingKept      = "nothing_kept"
	unknownField     = "unknown_field"
	unknownEventType = "unknown_event_type"

	// These refuse a whole request, and appear only in the install check.
	wrongOrigin    = "wrong_origin"
	retiredKey     = "retired_key"
	unreadableBody = "unreadable_body"

	// noContact refuses nothing, and appears only in the install check.
	noContact = "no_contact"
)

// refusal names something that was not kept. It never holds a value.
type refusal struct {
	// Index is the event's position in its batch. It is absent for the batch's own members.
	Index *int   `json:"index,omitempty"`
	Field string `json:"field"`
	Code  string `json:"code"`

	// name is what the install check shows instead of Field, if it says more.
	name string
	// unlisted keeps the refusal out of the install check.
	unlisted bool
	// fieldKey is what an operator must catalogue or map so that a form's field is kept.
	fieldKey string
}

// refusals are those of one request. Any past [maxRefusals] are dropped.
type refusals []refusal

func (r *refusals) add(one refusal) {
	if len(*r) < maxRefusals {
		*r = append(*r, one)
	}
}

// causes returns the first few refusals, for the install check.
func (r *refusals) causes() []discovery.Cause {
	var causes []discovery.Cause
	for _, one := range *r {
		if one.unlisted || len(causes) == maxCauses {
			continue
		}
		cause := discovery.NewCause(one.Code, cmp.Or(one.name, one.Field))
		cause.FieldKey = one.fieldKey
		causes = append(causes, cause)
	}
	return causes
}
