package edge

import (
	"net/http"
	"time"

	"cortex/internal/facts"
	"cortex/internal/shared/browserdetails"
	"cortex/internal/shared/pii"
	"cortex/internal/tracking/ingest"
)

// forms handles POST /forms, which is one submission from a page.
func (e *Edge) forms(w http.ResponseWriter, r *http.Request) error {
	request, err := e.admit(w, r, e.formsCapacity)
	if err != nil {
		return err
	}
	defer request.release()

	// From here on, refusals carry an index, as if the form were the first event of a batch.
	body := request.body
	body.index = new(0)

	event, hasID := request.readEvent(body, time.Now())
	event.Metadata = readFormShape(body, facts.FormSubmitEvent, request.source.Fields)
	fields, hasFields := readFields(body)
	browser := readBrowser(r, body, request.source.BrowserParts)
	browser[browserdetails.EventID] = pii.Text(event.ClientID.String())
	body.refuseRest()

	receipt := &ingest.Receipt{}
	if hasID && hasFields {
		receipt, err = e.submit(r.Context(), request.source, &request.payload, event, fields, browser, body)
		if err != nil {
			return err
		}
	}
	return e.answer(w, request, receipt, stored{SubmissionID: receipt.SubmissionID})
}
