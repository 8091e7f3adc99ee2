package main

import (
	"context"
	"errors"
	"fmt"
	"index/suffixarray"
	"strings"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/pii"
)

// audit compares what Cortex holds, once it has caught up, with what it acknowledged.
func (r *run) audit(ctx context.Context) error {
	return errors.Join(r.auditEvents(ctx), r.auditPeople(ctx), r.auditChanges(ctx), r.auditLogs(),
		r.queued(ctx, "dead letters", func(d broker.Depth) int { return d.Dead }))
}

// auditEvents wants every event once, in its tenant, and a lead for each browser. Every request was
// sent until it was acknowledged, so there must be nothing else.
func (r *run) auditEvents(ctx context.Context) error {
	rows, err := r.query(ctx, facts.Tracking, `SELECT source_ref, tenant_id, lead_id FROM events WHERE event_type <> 'session_start'`)
	if err != nil {
		return err
	}
	var want, got []string
	for label, from := range r.ledger.events {
		want = append(want, label+" "+from.tenant)
	}
	leads := pairing{}
	for _, row := range rows {
		column := strings.Split(row, " ")
		got = append(got, column[0]+" "+column[1])
		leads[pair{r.ledger.events[column[0]].visit, column[2]}] = true
	}
	return errors.Join(same("events", want, got), leads.oneToOne("browsers"))
}

// auditPeople reads every form through the graph, and wants its sender's name on it, and a person for each sender.
func (r *run) auditPeople(ctx context.Context) error {
	var want, got, linked []string
	for id, f := range r.ledger.forms {
		want = append(want, id+" "+f.label+" "+f.fields[pii.Name])
	}
	people := pairing{}
	for _, o := range r.operators {
		submissions, err := o.submissions(ctx)
		if err != nil {
			return err
		}
		for _, s := range submissions {
			id, person := s.Get("id").String(), s.Get("person.id").String()
			got, linked = append(got, fmt.Sprint(id, " ", s.Get("sourceRef"), " ", s.Get("person.displayName"))), append(linked, id+" "+person)
			people[pair{r.ledger.forms[id].person, person}] = true
		}
	}

	decided, err := r.query(ctx, facts.Identity, `SELECT id, person_id FROM submissions`)
	if err != nil {
		return err
	}
	spare, err := r.query(ctx, facts.Identity, `SELECT id FROM people p WHERE alias_of IS NULL AND NOT EXISTS (SELECT FROM submissions WHERE person_id = p.id)`)
	return errors.Join(err, same("forms with their person", want, got), people.oneToOne("people"),
		same("identity's decisions in tracking", decided, linked), finding("people without a form", spare))
}

func (r *run) auditChanges(ctx context.Context) error {
	made, err := r.query(ctx, facts.Institutional, `SELECT entity_id, version FROM revisions`)
	return errors.Join(err, finding("changes of configuration missing", without(r.ledger.changes, made)))
}

// auditLogs looks for what a failure is most likely to spill: a form's values, or a stack.
func (r *run) auditLogs() error {
	logs, err := r.logs()
	index := suffixarray.New(logs)
	isLogged := func(text string) bool { return len(index.Lookup([]byte(text), 1)) > 0 }
	var spilt []string
	for _, f := range r.ledger.forms {
		for _, value := range f.fields {
			if isLogged(value) {
				spilt = append(spilt, value)
			}
		}
	}
	if isLogged(" [running]:") {
		err = errors.Join(err, errors.New("a panic in the logs"))
	}
	return errors.Join(err, finding("personal data in the logs", spilt))
}
