package edge

import (
	"net/http"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"cortex/internal/facts"
	"cortex/internal/platform/words"
	"cortex/internal/tracking/ingest"
)

// collect handles POST /collect, which is a batch of one browser's events.
func (e *Edge) collect(w http.ResponseWriter, r *http.Request) error {
	request, err := e.admit(w, r, e.collectCapacity)
	if err != nil {
		return err
	}
	defer request.release()

	payload := &request.payload
	payload.Events = request.readEvents(time.Now())
	request.body.refuseRest()
	payload.Tools = request.source.Tools
	payload.Refusals = request.body.refused.causes()

	receipt := &ingest.Receipt{}
	if len(payload.Events) > 0 || len(payload.Refusals) > 0 {
		receipt, err = e.store(r.Context(), payload)
		if err != nil {
			return err
		}
	}
	return e.answer(w, request, receipt, stored{Accepted: new(len(payload.Events)), Pseudonyms: receipt.Pseudonyms})
}

// readEvents returns the events that are to be stored. A bad event costs only itself.
func (r *request) readEvents(now time.Time) []ingest.Event {
	batch := splitBatch(r.body)
	events := make([]ingest.Event, 0, len(batch))
	members := map[string]string{} // One map serves every event in turn.
	for i, raw := range batch {
		given := object{members: members, refused: r.body.refused, index: &i}
		if !given.read(raw) {
			given.refuse("events", invalid)
			continue
		}
		event, keep := r.readBatchedEvent(given, now)
		if r.payload.RefusedOn == "" && len(*given.refused) > 0 {
			r.payload.RefusedOn = event.Page.URL
		}
		if keep {
			events = append(events, event)
		}
	}
	return events
}

// splitBatch returns the JSON of each event, or nothing if the list as a whole is refused.
func splitBatch(body object) []string {
	if !body.require("events") {
		return nil
	}
	list, _ := body.take("events")
	if list[0] != '[' {
		body.refuse("events", invalid)
		return nil
	}
	var batch []string
	for _, item := range gjson.Parse(list).ForEach {
		if len(batch) == maxEvents {
			body.refuse("events", tooManyEvents)
			return nil
		}
		batch = append(batch, item.Raw)
	}
	return batch
}

// readBatchedEvent reads all of an event even if it cannot be kept, so that the sender learns of every fault at once.
func (r *request) readBatchedEvent(given object, now time.Time) (event ingest.Event, keep bool) {
	event, hasID := r.readEvent(given, now)
	hasKnownType := r.readType(given, &event.Type)
	keep = hasID && hasKnownType

	if slices.Contains(facts.FormEvents, event.Type) {
		// Free metadata could carry what the visitor typed, so an event about a form has a closed shape.
		event.Metadata = readFormShape(given, event.Type, r.source.Fields)
	} else {
		metadata, redactions := readMetadata(given)
		event.Metadata = metadata
		event.Redactions += redactions
	}
	if keep && event.Type == facts.PurchaseEvent {
		keep = r.readPurchase(&event, given)
	}
	given.refuseRest()
	return event, keep
}

// readType reads an event's type, and reports whether the tenant's catalogue has it.
func (r *request) readType(given object, eventType *string) bool {
	if !given.decodeRequired("type", eventType) {
		return false
	}
	if !r.source.EventTypes[*eventType] {
		name := words.Key(*eventType)
		given.refused.add(refusal{Index: given.index, Field: "type", Code: unknownEventType, name: name})
		return false
	}
	return true
}
