package demo

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"net/http"
	"time"

	"github.com/google/uuid"
)

// formFields are in the order of the page.
var formFields = []string{"name", "email", "phone", "curso"}

// visitor is one browser. Like the SDK, it queues its events and sends them together.
type visitor struct {
	*Tenant

	edge    string
	key     string
	consent object
	at      time.Time
	form    string
	queue   []object
}

// land begins a visit.
func (v *visitor) land(from origin) {
	v.view(from.landingPath(rand.Text()))
	if from.referrer != "" {
		v.queue[len(v.queue)-1]["referrer"] = from.referrer
	}
}

func (v *visitor) view(path string) {
	event := v.event(path, 95*time.Second)
	event["type"] = "page_view"
	v.queue = append(v.queue, event)
}

// fill sees the form, and fills in its first fields.
func (v *visitor) fill(fields int) {
	v.track("form_view", object{})
	for filled := range fields {
		v.track("form_progress", object{"form_fields": filledFields(filled + 1)})
	}
}

// mistype has validation stop the form at a field.
func (v *visitor) mistype(field int) {
	fields := filledFields(field)
	fields[formFields[field]] = object{"state": "invalid"}
	v.track("form_error", object{"form_fields": fields, "error_code": "validation"})
}

// fail fills in the whole form, which then cannot be sent.
func (v *visitor) fail(code string) {
	v.fill(len(formFields))
	v.track("form_error", object{"form_fields": filledFields(len(formFields)), "error_code": code})
}

// filledFields returns the states of a form whose first fields have been filled in.
func filledFields(filled int) object {
	fields := object{}
	for _, field := range formFields[:filled] {
		fields[field] = object{"state": "filled"}
	}
	return fields
}

func (v *visitor) track(kind string, metadata object) {
	event := v.event("/", 10*time.Second)
	maps.Copy(event, object{"type": kind, "source_ref": v.form, "metadata": metadata})
	v.queue = append(v.queue, event)
}

func (v *visitor) flush(ctx context.Context) error {
	events := v.queue
	v.queue = nil
	if len(events) == 0 {
		return nil
	}
	return v.send(ctx, "/collect", object{"events": events})
}

func (v *visitor) apply(ctx context.Context, fields object) error {
	if err := v.flush(ctx); err != nil {
		return err
	}
	form := v.event("/", 20*time.Second)
	form["source_ref"] = v.form
	form["fields"] = fields
	return v.send(ctx, "/forms", form)
}

// event moves the visitor's clock forward, and returns the fields that every event has.
func (v *visitor) event(path string, after time.Duration) object {
	v.at = v.at.Add(after)
	return object{"client_event_id": uuid.New(), "occurred_at": v.at, "url": v.Origin + path}
}

func (v *visitor) send(ctx context.Context, route string, body object) error {
	body["visitor_key"] = v.key
	body["consent"] = v.consent
	status, answer, err := v.post(ctx, v.edge+route, body)
	if err != nil {
		return fmt.Errorf("send a sample lead: %w", err)
	}
	if status != http.StatusOK {
		return fmt.Errorf("the edge refused a sample lead: %s", answer)
	}
	return nil
}
