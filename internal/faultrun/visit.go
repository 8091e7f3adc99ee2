package main

import (
	"fmt"
	"time"

	"github.com/google/uuid"

	"cortex/internal/bench/labelled"
	"cortex/internal/bench/rig"
	"cortex/internal/demo"
	"cortex/internal/platform/pii"
)

// request is what a page sends, and what must be stored once it is acknowledged.
type request struct {
	tenant demo.Tenant
	route  string
	body   rig.Object
	// copies are sent at once, as when a try that has timed out is still at work.
	copies int

	// labels are its events' source_ref, each unique in the run.
	labels []string
	// visit numbers the browser. A form also has its sender's number and fields.
	visit, person int
	fields        map[pii.Kind]string
}

// nextVisit returns a new browser's requests. One in four is somebody who comes back in a new browser,
// often while their first form is still on its way. One in five sends no form, so
// identity hears of it only through tracking's outbox.
func (r *run) nextVisit() []request {
	n := int(r.visits.Add(1))
	random, person := source(r.seed, "visit", n), n
	if random.IntN(4) == 0 {
		person = max(0, n-1-random.IntN(2*r.browsers))
	}
	tenant, visitor := r.Tenants[person%len(r.Tenants)], uuid.New()
	requests, formAt := make([]request, r.visitLength), random.IntN(r.visitLength)
	if n%5 == 0 {
		formAt = -1
	}
	for step := range requests {
		sent := request{tenant: tenant, copies: 1, visit: n, person: person}
		if random.IntN(20) == 0 {
			sent.copies = 2
		}
		occurrence := func() rig.Object {
			sent.labels = append(sent.labels, fmt.Sprintf("v%ds%de%d", n, step, len(sent.labels)))
			return rig.Object{"client_event_id": uuid.New(), "occurred_at": time.Now(), "url": tenant.DemoPage, "source_ref": sent.labels[len(sent.labels)-1]}
		}
		if step == formAt {
			sent.route, sent.fields = "/forms", r.fieldsOf(person)
			sent.body = occurrence()
			sent.body["fields"] = sent.fields
		} else {
			events := make([]rig.Object, 1+random.IntN(3))
			for i := range events {
				events[i] = occurrence()
				events[i]["type"] = "page_view"
			}
			sent.route, sent.body = "/collect", rig.Object{"events": events}
		}
		sent.body["write_key"], sent.body["visitor_key"] = tenant.WriteKey, visitor
		requests[step] = sent
	}
	return requests
}

// fieldsOf gives one person in seven the phone of the tenant's next, which must not join them.
func (r *run) fieldsOf(person int) map[pii.Kind]string {
	fields := labelled.Stranger(person)
	if person%7 == 0 {
		fields[pii.Phone] = labelled.Stranger(person + len(r.Tenants))[pii.Phone]
	}
	return fields
}
