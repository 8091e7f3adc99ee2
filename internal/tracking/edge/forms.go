package edge

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"time"

	"cortex/internal/facts"
	"cortex/internal/platform/formfields"
	"cortex/internal/platform/words"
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
	var given map[string]json.RawMessage
	hasFields := body.require("fields") && body.decode("fields", &given)
	body.refuseRest()

	receipt := &ingest.Receipt{}
	if hasID && hasFields {
		if receipt, err = e.submit(r.Context(), request.source, &request.visit, event, readFields(body, given), body); err != nil {
			return err
		}
	}
	return e.answer(w, request, receipt, kept{SubmissionID: receipt.SubmissionID})
}

// readFields takes a text, a number, a boolean or a list of those for each field.
func readFields(body object, given map[string]json.RawMessage) []formfields.Field {
	fields := make([]formfields.Field, 0, len(given))
	for _, name := range slices.Sorted(maps.Keys(given)) {
		var list []json.RawMessage
		if json.Unmarshal(given[name], &list) != nil {
			list = []json.RawMessage{given[name]}
		}
		field := formfields.Field{Name: words.Clean(name)}
		for _, raw := range list {
			var text string
			switch {
			case json.Unmarshal(raw, &text) == nil:
				field.Values = append(field.Values, words.Clean(text))
			case bytes.ContainsAny(raw, "{["):
				body.refuse(field.Name, invalid)
			default:
				field.Values = append(field.Values, string(raw))
			}
		}
		fields = append(fields, field)
	}
	return fields
}
