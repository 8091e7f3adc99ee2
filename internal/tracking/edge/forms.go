package edge

import (
	"net/http"
	"time"

	"cortex/internal/facts"
	"cortex/internal/tracking/ingest"
)

// forms takes one submission.
func (e *Edge) forms(w http.ResponseWriter, r *http.Request) error {
	request, err := e.open(w, r, e.formsRoom)
	if err != nil {
		return err
	}
	defer request.release()

	body := request.body
	body.index = new(0)

	event, hasID := request.readEvent(body, time.Now())
	event.Metadata = readFormShape(body, facts.FormSubmitEvent, request.source.Fields)
	fields, hasFields := readFields(body)
	body.refuseRest()

	receipt := &ingest.Receipt{}
	if hasID && hasFields {
		if receipt, err = e.submit(r.Context(), request.source, &request.visit, event, fields, body); err != nil {
			return err
		}
	}
	return e.answer(w, request, receipt, kept{SubmissionID: receipt.SubmissionID})
}
