package totals

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"cortex/internal/facts"
)

// wholeForm stands in the place of a field, for what happened to the form itself.
const wholeForm = ""

// emptyState is the state of a field that has not been touched. The other states are metrics of the same name.
const emptyState = "empty"

// formOutcome is one thing that happened to a form, or to one of its fields, in a session.
type formOutcome struct {
	Form   string
	Field  string
	Metric Metric
}

// MarshalJSON writes an array of three texts, since sessions store many of them.
func (o formOutcome) MarshalJSON() ([]byte, error) {
	return json.Marshal([3]string{o.Form, o.Field, string(o.Metric)})
}

// UnmarshalJSON reads what [formOutcome.MarshalJSON] wrote.
func (o *formOutcome) UnmarshalJSON(data []byte) error {
	var texts [3]string
	if err := json.Unmarshal(data, &texts); err != nil {
		return err
	}
	*o = formOutcome{Form: texts[0], Field: texts[1], Metric: Metric(texts[2])}
	return nil
}

// formEvent is an event about a form, as the edge stored it.
type formEvent struct {
	Type     string
	Form     string
	Metadata struct {
		Fields    map[string]fieldShape `json:"form_fields"`
		ErrorCode string                `json:"error_code"`
	}
}

type fieldShape struct{ State string }

// outcomesOf reads a session's events about forms, oldest first. Each outcome counts once, however often it happened.
func outcomesOf(events []formEvent) []formOutcome {
	if len(events) == 0 {
		return nil
	}
	history := formHistory{
		outcomes:    map[formOutcome]bool{},
		states:      map[formField]string{},
		lastTouched: map[string]string{},
	}
	for _, event := range events {
		history.addEvent(event)
	}
	for form, field := range history.lastTouched {
		if !history.has(form, Sent) {
			history.add(form, field, LeftAfter)
		}
	}
	return slices.Collect(maps.Keys(history.outcomes))
}

type formField struct{ form, field string }

// formHistory follows the forms of one session from event to event.
type formHistory struct {
	outcomes map[formOutcome]bool
	states   map[formField]string
	// lastTouched is, by form, the field whose state changed last.
	lastTouched map[string]string
	// inProgress is the form that was last being filled in, or nil if that has been sent.
	inProgress *string
}

func (h *formHistory) add(form, field string, metric Metric) {
	h.outcomes[formOutcome{Form: form, Field: field, Metric: metric}] = true
}

func (h *formHistory) has(form string, metric Metric) bool {
	return h.outcomes[formOutcome{Form: form, Field: wholeForm, Metric: metric}]
}

func (h *formHistory) addEvent(event formEvent) {
	form := h.formOf(event)
	h.add(form, wholeForm, Seen)
	if event.Type == "form_view" {
		return
	}

	h.add(form, wholeForm, Started)
	if event.Type == facts.FormSubmitEvent {
		h.add(form, wholeForm, Sent)
		h.inProgress = nil
	} else {
		h.inProgress = &form
	}
	if code := event.Metadata.ErrorCode; code != "" {
		h.add(form, wholeForm, Metric(ErrorPrefix+code))
	}
	for _, field := range slices.Sorted(maps.Keys(event.Metadata.Fields)) {
		h.addFieldState(form, field, event.Metadata.Fields[field].State)
	}
}

// formOf returns the form that an event is about. A webhook that overtakes the page's own report has no fields'
// states, and has the builder's name for the form. It is taken to be about the form in progress.
func (h *formHistory) formOf(event formEvent) string {
	isFromWebhook := event.Type == facts.FormSubmitEvent && event.Metadata.Fields == nil
	if isFromWebhook && h.inProgress != nil && !h.has(event.Form, Seen) {
		return *h.inProgress
	}
	return event.Form
}

func (h *formHistory) addFieldState(form, field, state string) {
	if state != emptyState {
		h.add(form, field, Metric(state))
	}
	key := formField{form: form, field: field}
	previous := cmp.Or(h.states[key], emptyState)
	if state != previous {
		h.states[key] = state
		h.lastTouched[form] = field
	}
}
