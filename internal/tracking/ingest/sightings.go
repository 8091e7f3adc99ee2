package ingest

import (
	"cmp"
	"time"

	"github.com/google/uuid"

	"cortex/internal/tracking/discovery"
)

// sightingWriter tells package discovery what one transaction's visits have shown.
type sightingWriter struct {
	recorder *discovery.Recorder
	now      time.Time
}

// addEvent records the use of the visit's key, and the names of the event's parameters and fields.
func (s sightingWriter) addEvent(visit *freshVisit, event *Event) {
	from := visit.sender(visit.lead.ID, event.Page.URL)
	if visit.KeyID != uuid.Nil {
		s.recorder.AddKeyUse(from, visit.KeyID, s.now)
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
	s.addRefusedFields(&visit.Visit, visit.lead.ID, event)
}

// addRefusedFields feeds the discovery queue with the fields that an operator could catalogue or map.
func (s sightingWriter) addRefusedFields(visit *Visit, lead uuid.UUID, event *Event) {
	for _, field := range event.Form.Refused {
		if field.NeedsPlace() {
			s.recorder.AddRefusedField(visit.sender(lead, event.Page.URL), visit.PropertyID, field, s.now)
		}
	}
}

// addCauses feeds the install check.
func (s sightingWriter) addCauses(visit *Visit, receipt *Receipt) {
	if receipt.Erased {
		return // A sender's retry of an erased form must not bring its page back.
	}
	if receipt.isPaired {
		return // The report comes again to complete its submission, and is recorded then.
	}
	for _, cause := range visit.Refusals {
		s.recorder.AddCause(visit.sender(receipt.LeadID, visit.RefusedOn), visit.PropertyID, cause, s.now)
	}
}

// sender says whose erasure must remove a sighting. The lead is zero if the visit stored no event.
func (v *Visit) sender(lead uuid.UUID, page string) discovery.Sender {
	browser := cmp.Or(lead, discovery.KeyContributor(v.KeyHash), v.CookieLead)
	return discovery.Sender{Tenant: v.Tenant, Browser: browser, Page: page}
}
