package ingest

import (
	"cmp"
	"time"

	"github.com/google/uuid"

	"cortex/internal/tracking/discovery"
)

// sightingWriter tells package discovery what one transaction's payloads have shown.
type sightingWriter struct {
	recorder *discovery.Recorder
	now      time.Time
}

// addEvent records the use of the payload's key, and the names of the event's parameters and fields.
func (s sightingWriter) addEvent(payload *freshPayload, event *Event) {
	from := payload.sender(payload.lead.ID, event.Page.URL)
	if payload.KeyID != uuid.Nil {
		s.recorder.AddKeyUse(from, payload.KeyID, s.now)
	}
	for name := range event.Page.Params {
		s.recorder.AddName(from, discovery.Param, name, event.OccurredAt)
	}
	if event.Form == nil {
		return
	}
	for key := range event.Form.Business {
		s.recorder.AddName(from, discovery.BusinessKey, key, event.OccurredAt)
	}
	s.addRefusedFields(&payload.Payload, payload.lead.ID, event)
}

// addRefusedFields feeds the discovery queue with the fields that an operator could catalogue or map.
func (s sightingWriter) addRefusedFields(payload *Payload, lead uuid.UUID, event *Event) {
	for _, field := range event.Form.Refused {
		if field.NeedsPlace() {
			s.recorder.AddRefusedField(payload.sender(lead, event.Page.URL), payload.PropertyID, field, s.now)
		}
	}
}

// addCauses feeds the install check.
func (s sightingWriter) addCauses(payload *Payload, receipt *Receipt) {
	if receipt.Erased {
		return // A sender's retry of an erased form must not bring its page back.
	}
	if receipt.isPaired {
		return // The report comes again to complete its submission, and is recorded then.
	}
	for _, cause := range payload.Refusals {
		s.recorder.AddCause(payload.sender(receipt.LeadID, payload.RefusedOn), payload.PropertyID, cause, s.now)
	}
}

// sender says whose erasure must remove a sighting. The lead is zero if the payload stored no event.
func (v *Payload) sender(lead uuid.UUID, page string) discovery.Sender {
	browser := cmp.Or(lead, discovery.KeyContributor(v.KeyHash), v.CookieLead)
	return discovery.Sender{Tenant: v.Tenant, Browser: browser, Page: page}
}
