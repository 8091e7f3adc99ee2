package edge

import (
	"net/http"

	"github.com/google/uuid"

	"cortex/internal/platform/httpserver"
	"cortex/internal/tracking/ingest"
)

// stored is what a request stored.
type stored struct {
	// Accepted is how many events of a batch were kept.
	Accepted     *int              `json:"accepted,omitempty"`
	SubmissionID uuid.UUID         `json:"submission_id,omitzero"`
	Pseudonyms   map[string]string `json:"pseudonyms,omitempty"`
}

// partlyStored is the answer to a request of which something was refused.
type partlyStored struct {
	httpserver.Problem
	stored

	Refused refusals `json:"refused"`
}

// answer writes 200 if nothing was refused. Otherwise it writes 422, with the same members and the refusals.
func (e *Edge) answer(w http.ResponseWriter, request *request, receipt *ingest.Receipt, result stored) error {
	if err := e.setCookie(w, &request.payload, receipt.LeadID); err != nil {
		return err
	}
	refused := *request.body.refused
	if len(refused) == 0 {
		httpserver.WriteJSON(w, http.StatusOK, result)
		return nil
	}
	httpserver.WriteJSON(w, http.StatusUnprocessableEntity, partlyStored{
		Problem: httpserver.NewProblem(http.StatusUnprocessableEntity, "what is listed in refused was not stored"),
		stored:  result,
		Refused: refused,
	})
	return nil
}
