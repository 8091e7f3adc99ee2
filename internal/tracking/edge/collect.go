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

// collect takes a batch of one browser's events.
func (e *Edge) collect(w http.ResponseWriter, r *http.Request) error {
	request, err := e.open(w, r, e.collectRoom)
	if err != nil {
		return err
	}
	defer request.release()

	request.visit.Events = request.readEvents(time.Now())
	request.body.refuseRest()

	receipt := &ingest.Receipt{}
	request.visit.Tools, request.visit.Refusals = request.source.Tools, request.body.refused.causes()
	if len(request.visit.Events)+len(request.visit.Refusals) > 0 {
		if receipt, err = e.store(r.Context(), &request.visit); err != nil {
			return err
		}
	}
	return e.answer(w, request, receipt, kept{Accepted: new(len(request.visit.Events)), Pseudonyms: receipt.Pseudonyms})
}

func (r *request) readEvents(now time.Time) []ingest.Event {
	if !r.body.require("events") {
		return nil
	}
	list, _ := r.body.take("events")
	if list[0] != '[' {
		r.body.refuse("events", invalid)
		return nil
	}
	var batch []string
	for _, item := range gjson.Parse(list).ForEach {
		if batch = append(batch, item.Raw); len(batch) > maxEvents {
			r.body.refuse("events", tooManyEvents)
			return nil
		}
	}

	events := make([]ingest.Event, 0, len(batch))
	members := map[string]string{}
	for i, raw := range batch {
		given := object{members: members, refused: r.body.refused, index: &i}
		if !given.read(raw) {
			given.refuse("events", invalid)
			continue
		}
		event, ok := r.readEvent(given, now)
		if !given.require("type") || !given.decode("type", &event.Type) {
			ok = false
		} else if !r.source.EventTypes[event.Type] {
			given.refused.add(refusal{Index: &i, Field: "type", Code: unknownEventType, name: words.Key(event.Type)})
			ok = false
		}

		if slices.Contains(
			facts.FormEvents,
			event.Type,
		) { // its metadata could carry what was typed, so it has a closed shape
			event.Metadata = readFormShape(given, event.Type, r.source.Fields)
		} else {
			var redactions int
			event.Metadata, redactions = readMetadata(given)
			event.Redactions += redactions
		}
		if ok && event.Type == facts.PurchaseEvent {
			ok = r.judgePurchase(&event, given)
		}
		given.refuseRest()
		if r.visit.RefusedOn == "" && len(*given.refused) > 0 {
			r.visit.RefusedOn = event.Page.URL
		}
		if ok {
			events = append(events, event)
		}
	}
	return events
}
