package edge

import (
	"cmp"
	"net/http"

	"github.com/google/uuid"

	"cortex/internal/platform/httpserver"
	"cortex/internal/shared/formfields"
	"cortex/internal/tracking/ingest"
	"cortex/internal/tracking/sightings"
)

// The codes of a refusal, besides those of formfields.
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
	// Index is the event's place in its batch. It is absent for the batch's own members.
	Index *int   `json:"index,omitempty"`
	Field string `json:"field"`
	Code  string `json:"code"`

	// name is what the install check shows instead of Field, if it says more.
	name string
	// unlisted keeps it out of the install check.
	unlisted bool
	// fieldKey is what to catalogue or map, so that a form's field is kept.
	fieldKey string
}

type refusals []refusal

func (r *refusals) add(one refusal) {
	if len(*r) < maxRefusals {
		*r = append(*r, one)
	}
}

// causes returns the first few refusals, for the install check.
func (r *refusals) causes() (causes []sightings.Cause) {
	for _, one := range *r {
		if one.unlisted || len(causes) == maxCauses {
			continue
		}
		cause := sightings.NewCause(one.Code, cmp.Or(one.name, one.Field))
		cause.FieldKey = one.fieldKey
		causes = append(causes, cause)
	}
	return causes
}

// kept is what a request stored.
type kept struct {
	Accepted     *int              `json:"accepted,omitempty"`
	SubmissionID uuid.UUID         `json:"submission_id,omitzero"`
	Pseudonyms   map[string]string `json:"pseudonyms,omitempty"`
}

// answer is 200 if nothing was refused, and otherwise 422 with the same members.
func (e *Edge) answer(w http.ResponseWriter, request *request, receipt *ingest.Receipt, stored kept) error {
	if err := e.setCookie(w, &request.visit, receipt.LeadID); err != nil {
		return err
	}
	refused := *request.body.refused
	if len(refused) == 0 {
		httpserver.WriteJSON(w, http.StatusOK, stored)
		return nil
	}
	httpserver.WriteJSON(w, http.StatusUnprocessableEntity, struct {
		httpserver.Problem
		kept

		Refused refusals `json:"refused"`
	}{httpserver.NewProblem(http.StatusUnprocessableEntity, "what is listed in refused was not stored"), stored, refused})
	return nil
}
