package bitrix24test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/tidwall/gjson"
)

// Add makes an item by hand, and returns its id.
func (p *Portal) Add(entity int, fields Object) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	if _, failed := p.addItem(Object{"entityTypeId": entity, "fields": fields}); failed != nil {
		panic("the portal refuses the item: " + failed.Code)
	}
	return len(p.items[entity])
}

// Multifields is the fm of an item that has one value, such as a PHONE or an EMAIL.
func Multifields(kind, value string) Object {
	return Object{"n0": Object{"typeId": kind, "valueType": "WORK", "value": value}}
}

// Edit changes an item by hand.
func (p *Portal) Edit(entity, id int, fields Object) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if _, failed := p.updateItem(Object{"entityTypeId": entity, "id": id, "fields": fields}); failed != nil {
		panic("the portal refuses the change: " + failed.Code)
	}
}

// MoveDeal drags a deal to a stage, and reports whether the event about it was taken.
// An event has only the deal's id, and one that fails is never sent again.
func (p *Portal) MoveDeal(id int, stage string) (wasTaken bool) {
	p.Edit(Deal, id, Object{"stageId": stage})
	p.mu.Lock()
	address := p.eventURL
	p.mu.Unlock()
	if address == "" {
		return false
	}
	response, err := http.PostForm(address, url.Values{ //nolint:gosec,noctx // it is the test's own address
		"event":                   {"ONCRMDEALUPDATE"},
		"data[FIELDS][ID]":        {strconv.Itoa(id)},
		"ts":                      {strconv.FormatInt(time.Now().Unix(), 10)},
		"auth[application_token]": {EventToken},
	})
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}

// SendEventsTo sets up the outgoing webhook.
func (p *Portal) SendEventsTo(address string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.eventURL = address
}

// Convert turns a lead into a contact and a deal, and returns the deal's id.
func (p *Portal) Convert(lead int) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.convert(p.item(Lead, lead))
	return len(p.items[Deal])
}

// convert copies no origin, since the documentation does not promise that.
func (p *Portal) convert(lead Object) {
	multifields := Object{}
	values, _ := lead["fm"].([]Object)
	for i, value := range values {
		multifields["n"+strconv.Itoa(i)] = value
	}
	contact := Object{"name": lead["name"], "lastName": lead["lastName"], "fm": multifields}
	_ = p.assign(lead, Object{"stageId": "CONVERTED"}, 2) // None of these can be refused.
	_, _ = p.addItem(Object{"entityTypeId": Contact, "fields": contact})
	deal := Object{"leadId": lead["id"], "contactId": len(p.items[Contact])}
	_, _ = p.addItem(Object{"entityTypeId": Deal, "fields": deal})
}

// Items returns all the items of a type, oldest first.
func (p *Portal) Items(entity int) []gjson.Result {
	p.mu.Lock()
	defer p.mu.Unlock()
	encoded, err := json.Marshal(append([]Object{}, p.items[entity]...))
	if err != nil {
		panic(err)
	}
	return gjson.ParseBytes(encoded).Array()
}

// Comments returns an item's timeline, oldest first.
func (p *Portal) Comments(entity, id int) (all []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, comment := range p.comments {
		if entityNames[text(comment["ENTITY_TYPE"])] == entity && number(comment["ENTITY_ID"]) == id {
			all = append(all, text(comment["COMMENT"]))
		}
	}
	return all
}
