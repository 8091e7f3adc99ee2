package main

import (
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"

	"cortex/internal/platform/pii"
)

// ledger is what Cortex has acknowledged. Read it only once the traffic has ended, but for requests.
type ledger struct {
	requests atomic.Int64

	mu sync.Mutex
	// events has the tenant and the visit of each label.
	events map[string]origin
	// forms are by submission id.
	forms map[string]form
	// changes are "id version".
	changes []string
	// retries are by status.
	retries map[int]int
}

type origin struct {
	tenant string
	visit  int
}

type form struct {
	label  string
	person int
	fields map[pii.Kind]string
}

func newLedger() *ledger {
	return &ledger{events: map[string]origin{}, forms: map[string]form{}, retries: map[int]int{}}
}

func (l *ledger) acknowledge(sent request, got answer) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, isCopy := l.events[sent.labels[0]]; !isCopy {
		l.requests.Add(1)
	}
	for _, label := range sent.labels {
		l.events[label] = origin{sent.tenant.ID.String(), sent.visit}
	}
	if sent.fields != nil {
		l.forms[got.body.Get("submission_id").String()] = form{sent.labels[0], sent.person, sent.fields}
	}
}

func (l *ledger) retry(status int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.retries[status]++
}

func (l *ledger) change(id string, version int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.changes = append(l.changes, fmt.Sprint(id, " ", version))
}

func (l *ledger) people() int {
	people := map[int]bool{}
	for _, f := range l.forms {
		people[f.person] = true
	}
	return len(people)
}

func (l *ledger) String() string {
	others := -l.retries[noAnswer] - l.retries[http.StatusServiceUnavailable]
	for _, count := range l.retries {
		others += count
	}
	return fmt.Sprintf("acknowledged: %d requests, %d events, %d forms of %d people, %d changes of configuration; tried again: %d unanswered, %d after 503, %d after another status",
		l.requests.Load(), len(l.events), len(l.forms), l.people(), len(l.changes), l.retries[noAnswer], l.retries[http.StatusServiceUnavailable], others)
}
