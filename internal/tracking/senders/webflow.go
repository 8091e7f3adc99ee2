package senders

import (
	"github.com/tidwall/gjson"

	"cortex/internal/platform/fault"
)

func readWebflow(body gjson.Result) (Submission, error) {
	if text(body.Get("triggerType")) != "form_submission" {
		return Submission{}, fault.BadInput.Errorf("the Webflow trigger is not form_submission")
	}
	return readWebflowForm(body.Get("payload"), "id", "submittedAt"), nil
}

func readWebflowV1(body gjson.Result) Submission { return readWebflowForm(body, "_id", "d") }

// readWebflowForm reads what both versions send, under their own keys for the id and the time.
func readWebflowForm(form gjson.Result, idKey, timeKey string) Submission {
	s := Submission{
		Identity:   identify(form, "webflow", text(form.Get(idKey))),
		FormName:   text(form.Get("name")),
		PageURL:    text(form.Get("pageUrl")),
		OccurredAt: Instant(text(form.Get(timeKey))),
	}
	types := map[string]string{}
	for _, field := range form.Get("schema").ForEach {
		types[text(field.Get("fieldName"))] = text(field.Get("fieldType"))
	}
	for _, field := range flatten("", form.Get("data")).fields() {
		s.addTyped(field, types[field.Name])
	}
	return s
}
